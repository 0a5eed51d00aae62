import { rowKey } from '@webtable/engine/web';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cellsOf, day, failure, HOME, newHistory, response } from '../testing/histories.ts';

// So low that every version or two ends a batch, and a page's notes take several rounds of indexing.
vi.mock('../limits.ts', async (original) => ({
  limits: { ...(await original()).limits, pageWriteBytes: 2500, indexRoundPages: 3, notesAtOnce: 2 },
}));

const site = (more) => ({
  seed: HOME,
  areas: [{ prefix: rowKey(HOME) }],
  rules: {},
  settings: {},
  addedAt: 0,
  ...more,
});

async function listed(generator) {
  const items = [];
  for await (const item of generator) items.push(item);
  return items;
}

async function counts(history) {
  const reports = history.reports;
  return [await listed(history.hosts()), await reports.activity('minute'), await reports.days('test.site')];
}

/** A signal that stops the work at one of the places where it can stop. */
function stoppingAfter(checks) {
  const { signal } = new AbortController();
  signal.throwIfAborted = () => {
    if (checks-- <= 0) throw 'stopped';
  };
  return signal;
}

const orStopped = (work) => work.catch((error) => expect(error).toBe('stopped'));

const page = (words, link, clock) => (time) =>
  response('/', time, `<p>${words} <a href=/${link}>${link}</a><p id=clock>${clock}<a href=/t${clock}>t</a>`);
const stories = fc
  .array(
    fc.oneof(
      {
        weight: 6,
        arbitrary: fc
          .tuple(fc.constantFrom('red', 'red', 'blue'), fc.constantFrom('x', 'x', 'y'), fc.nat(2))
          .map((parts) => page(...parts)),
      },
      fc.constantFrom(
        (time) => response('/', time, '', 304),
        (time) => response('/', time, 'none', 404),
        (time) => response('/', time, '', 301, { location: '/x' }),
      ),
      { weight: 3, arbitrary: fc.constant((time) => failure('/', time)) },
    ),
    { minLength: 8, maxLength: 24, size: 'max' },
  )
  .map((steps) => [page('red', 'x', 0), ...steps].map((step, n) => step(day(n))));

async function recorded(story, sites = []) {
  const history = await newHistory();
  await history.sites.save(sites);
  for (const capture of story) await history.record(capture);
  await history.updateDerived();
  return history;
}

/** Nothing is damaged, and all that is derived is what the visits and bodies give. */
async function expectWhole(history) {
  expect(await listed(history.damaged())).toEqual([]);
  await history.updateDerived();
  const look = async () => [await cellsOf(history), await counts(history), (await history.search('red')).total];
  const before = await look();
  await history.reindex();
  expect(await look()).toEqual(before);
}

test('new rules, applied in batches and cut off anywhere, give what they would have from the start', async () => {
  const ruled = [site({ rules: { ignore: ['#clock'], dropParams: ['a'] } })];
  const property = fc.asyncProperty(stories, fc.nat(12), async (story, checks) => {
    const [history, model] = [await recorded(story), await recorded(story, ruled)];
    await history.sites.save(ruled);
    await orStopped(history.updateDerived({ signal: stoppingAfter(checks) }));
    expect(await listed(history.damaged())).toEqual([]);
    await history.updateDerived();
    expect([await cellsOf(history), await counts(history)]).toEqual([await cellsOf(model), await counts(model)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('links that are read anew stay right at every moment, wherever the work is cut off', async () => {
  const bodies = ['1', '2', '2 ', '3', '3 ', '1'].map((n) => `<a href="/t?ref=${n.trim()}">t</a>${n}`);
  for (let checks = 0; checks < 8; checks++) {
    const history = await recorded(bodies.map((body, n) => response('/', day(n), body)));
    await history.sites.save([site({ rules: { dropParams: ['ref'] } })]);
    await orStopped(history.updateDerived({ signal: stoppingAfter(checks) }));
    for (const [n, body] of bodies.entries()) {
      const [{ to }] = await history.links.from(HOME, day(n));
      expect([`${HOME}t`, `${HOME}t?ref=${body[16]}`]).toContain(to);
      for (const target of ['t', 't?ref=1', 't?ref=2', 't?ref=3'].map((path) => HOME + path))
        expect(await history.links.to(target, { at: day(n) }).toArray()).toHaveLength(Number(target === to));
    }
  }
});

test('any limit, applied in batches and cut off anywhere, leaves the page whole and keeps just what it should', async () => {
  const limits = fc.oneof(
    fc.record({ maxVersions: fc.integer({ min: 1, max: 4 }) }),
    fc.record({ maxChanges: fc.integer({ min: 1, max: 8 }) }),
  );
  const property = fc.asyncProperty(stories, limits, fc.nat(10), async (story, retention, checks) => {
    const rules = { ignore: ['#clock'] };
    const history = await recorded(story, [site({ rules })]);
    const { pages, links } = history;
    const all = await pages.versions(HOME).toArray();
    const changes = all.filter(({ change }) => change).slice(0, retention.maxChanges);
    const kept = retention.maxVersions ? all.slice(0, retention.maxVersions) : [...new Set([all[0], ...changes])];
    const look = (versions) =>
      Promise.all(
        versions.map(async (version) => [
          version,
          String(await pages.body(HOME, version)),
          await links.from(HOME, version.time),
          (await links.to(`${HOME}x`, { at: version.time }).toArray()).length,
        ]),
      );
    const expected = await look(kept);

    await orStopped(history.retain(site({ rules, retention }), { signal: stoppingAfter(checks) }));
    await expectWhole(history);
    await history.retain(site({ rules, retention }));
    expect(await look(await pages.versions(HOME).toArray())).toEqual(expected);
    await expectWhole(history);
    await history.erase(HOME);
    expect([await cellsOf(history), await counts(history)]).toEqual([[], [[], [], []]]);
  });
  await fc.assert(property, { seed: 2, numRuns: 30 });
});

test('no batch grows with the length of a history', async () => {
  const largestBatch = async (versions) => {
    const story = Array.from({ length: versions }, (_, n) => response('/', day(n), `<a href=/${1000 + n}>story</a>`));
    const failures = Array.from({ length: versions }, (_, n) => failure('/', day(versions + n)));
    const history = await recorded([...story, ...failures]);
    const { db } = history;
    let largest = 0;
    const batch = db.batch.bind(db);
    const spy = vi.spyOn(db, 'batch').mockImplementation(() => {
      const made = batch();
      const commit = made.commit.bind(made);
      made.commit = () => {
        if (new Error().stack.includes('committer')) largest = Math.max(largest, made.bytes);
        return commit();
      };
      return made;
    });
    onTestFinished(() => spy.mockRestore());
    await history.reindex();
    await history.retain(site({ retention: { maxVersions: versions / 2 } }));
    await history.erase(HOME);
    return largest;
  };
  const small = await largestBatch(10);
  expect(small).toBeGreaterThan(0);
  expect(await largestBatch(100)).toBeLessThan(1.5 * small);
});
