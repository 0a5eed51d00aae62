import { rowKey } from '@webtable/engine/web';
import type { Capture } from '@webtable/warc';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { History } from '../history.ts';
import type { Site } from '../schema/site.ts';
import { cellsOf, day, failure, HOME, newHistory, response } from '../testing/histories.ts';

const DAY_MS = 86_400_000;

const site = (more: Partial<Site> = {}, seed = HOME): Site => ({
  seed,
  areas: [{ prefix: rowKey(seed) }],
  rules: {},
  settings: {},
  addedAt: 0,
  ...more,
});

const times = async (history: History, path: string) =>
  (await history.pages.versions(HOME + path).toArray()).map(({ time }) => time);

async function editions(history: History, path: string, days: number[]) {
  for (const n of days) await history.record(response(path, day(n), `edition${n} <a href="/t">link${n}</a>`));
}

test('a new ignore rule applies to past versions, their feed and their search, until it is taken back', async () => {
  const history = await newHistory();
  for (const n of [1, 2, 3])
    await history.record(response('a', day(n), `<p>Terms ${n < 3 ? 'old' : 'new'}</p><p id="clock">tick${n}</p>`));
  await history.updateDerived();
  const before = await cellsOf(history);
  await history.sites.save([site({ rules: { ignore: ['#clock'] } })]);
  expect((await history.search('tick3')).pending).toBe(true);
  await history.updateDerived();
  const { items } = await history.feed();
  expect(items.map(({ time }) => time)).toEqual([day(3), day(1)]);
  expect(JSON.stringify(items)).not.toContain('tick');
  expect(await history.search('tick3')).toMatchObject({ total: 0, pending: false });

  await history.sites.remove(HOME);
  await history.updateDerived();
  expect(await cellsOf(history)).toEqual(before);
  expect((await history.search('tick3')).total).toBe(1);
});

test('retention by age keeps the version in force at the cutoff, with its body and links', async () => {
  const history = await newHistory();
  await editions(history, 'a', [1, 2, 5, 9]);
  await history.record(response('t', day(1), 'target'));
  await history.sites.save([site()]);
  await history.updateDerived();
  const limited = site({ retention: { maxAgeMs: 4 * DAY_MS } });
  const removed = { pages: 1, versions: 2 };
  expect(await history.retain(limited, { now: day(10), dryRun: true })).toMatchObject(removed);
  expect(await times(history, 'a')).toHaveLength(4);
  expect(await history.retain(limited, { now: day(10) })).toMatchObject(removed);

  expect(await times(history, 'a')).toEqual([day(9), day(5)]);
  expect(String(await history.pages.body(`${HOME}a`, { time: day(6) }))).toContain('edition5');
  expect(await history.links.to(`${HOME}t`, { at: day(6) }).toArray()).toMatchObject([{ text: 'link5' }]);
  expect(JSON.stringify(await cellsOf(history, ['webtable', 'webtable.feed']))).not.toMatch(/(edition|link)[12]/);
  expect((await history.search('link2', { at: day(3) })).total).toBe(0);
  expect((await history.search('link5', { at: day(6) })).total).toBe(2);
  expect((await history.feed()).items.map(({ difference }) => difference?.part)).toEqual([
    'text',
    'unknown',
    undefined,
  ]);
});

test('an update applies the number of versions to a site, and spares a narrower site within it', async () => {
  const history = await newHistory();
  for (const path of ['a', 'kept/b']) await editions(history, path, [1, 2, 3]);
  await history.sites.save([site({ retention: { maxVersions: 2 } }), site({}, `${HOME}kept/`)]);
  await history.updateDerived();
  expect([await times(history, 'a'), await times(history, 'kept/b')]).toEqual([[3, 2].map(day), [3, 2, 1].map(day)]);
  expect((await history.hosts().next()).value).toMatchObject({ pages: 2, versions: 5, visits: 5 });
});

test('a retention that would keep nothing is refused', async () => {
  await expect((await newHistory()).sites.save([site({ retention: { maxVersions: 0 } })])).rejects.toThrow(
    /maxVersions/,
  );
});

test('reindexing restores lost anchors, changes and index entries', async () => {
  const history = await newHistory();
  await editions(history, 'a', [1, 2]);
  await history.updateDerived();
  const before = await cellsOf(history);
  await (await history.db.table('webtable')).delete(rowKey(`${HOME}t`));
  for (const name of ['changes', 'feed']) await (await history.db.table(`webtable.${name}`)).deleteRows({ prefix: '' });
  await (await history.db.table('webtable.search')).deleteRows({ prefix: '*' });
  expect(await history.reindex()).toEqual({ pages: 1, versions: 2 });
  expect(await cellsOf(history)).toEqual(before);
  expect([(await history.search('edition2')).total, (await history.feed()).items.length]).toEqual([1, 2]);
});

test('captures recorded during an update are indexed by the next', async () => {
  const history = await newHistory();
  await editions(history, 'a', [1]);
  const days = Array.from({ length: 30 }, (_, index) => index + 2);
  const updating = async () => {
    for (const _ of days) await history.updateDerived();
  };
  await Promise.all([updating(), editions(history, 'a', days)]);
  await history.updateDerived();
  for (const n of days) expect((await history.search(`edition${n}`, { at: day(n) })).total).toBe(1);
  expect((await history.feed({ limit: 100 })).items).toHaveLength(31);
});

const PATHS = ['a', 'b', 'c'];
const WORDS = ['red', 'green', 'blue'];
const DAYS = [1, 2, 3, 4, 5];

const anyCapture = fc
  .tuple(
    fc.constantFrom(...PATHS),
    fc.constantFrom(...DAYS),
    fc.constantFrom(200, 200, 200, 200, 404, 0),
    fc.array(fc.constantFrom(...WORDS), { minLength: 4, maxLength: 4 }),
    fc.constantFrom(...PATHS),
  )
  .map(([path, n, status, [first, second, aside, link], to]): Capture => {
    const time = day(n) + PATHS.indexOf(path) * 100e6;
    const body = `<p>${first} ${second}</p><aside>${aside} <a href="${to}">${link}</a></aside>`;
    return status ? response(path, time, body, status) : failure(path, time);
  });

const anyStep = fc.oneof(
  { weight: 8, arbitrary: anyCapture.map((capture) => (history: History) => history.record(capture)) },
  { weight: 3, arbitrary: fc.constant((history: History) => history.updateDerived()) },
  fc.constantFrom(...PATHS).map((path) => (history: History) => history.erase(HOME + path)),
  fc.constantFrom(...PATHS).map((path) => (history: History) => history.reindex({ under: HOME + path })),
  fc
    .record({
      rules: fc.constantFrom({}, { ignore: ['aside'] }),
      retention: fc.constantFrom(undefined, { maxVersions: 2 }),
    })
    .map((more) => (history: History) => history.sites.save([site(more)])),
  // An update that is cut off at one of the places where it can stop.
  fc.nat(12).map((after) => (history: History) => {
    let checks = 0;
    const signal = new AbortController().signal;
    signal.throwIfAborted = () => {
      if (checks++ >= after) throw 'stopped';
    };
    return history.updateDerived({ signal }).catch((error) => expect(error).toBe('stopped'));
  }),
);

/** The pages that have a phrase at a time, found by reading them all and their backlinks. */
async function byReading(history: History, phrase: string, at: number) {
  const urls = [];
  for (const { url, ...version } of (await history.pages.list({ at })).items) {
    if (version.status !== 200) continue;
    const texts = (await history.links.to(url, { at }).toArray()).map(({ text }) => text);
    texts.push((await history.pages.read(url, version)).lines.join(' '));
    if (texts.some((text) => text.includes(phrase))) urls.push(url);
  }
  return urls;
}

/** A change is in an entry for each of its edits that other pages share. */
async function expectAllInFeed(history: History, window) {
  const nameOf = ({ url, time, kind }) => `${url} ${time} ${kind}`;
  const found = new Set();
  for (const { id, count } of (await history.feed({ ...window, limit: 100 })).items) {
    const { items } = await history.feedPages(id, { ...window, limit: 100 });
    expect(items).toHaveLength(count);
    for (const change of items) found.add(nameOf(change));
  }
  expect([...found].sort()).toEqual((await history.changes(window).toArray()).map(nameOf).sort());
}

test('after any run of captures, erasures, rules and cut-off updates, search and the feed equal a fresh look', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyStep, { minLength: 15, maxLength: 40 }), async (steps) => {
      const history = await newHistory();
      await history.sites.save([site()]);
      for (const step of steps) await step(history);
      await history.updateDerived();
      for (const at of DAYS.map((n) => day(n) + 150e6)) {
        for (const phrase of [...WORDS, 'red green']) {
          const { items, total, pending } = await history.search(`"${phrase}"`, { at });
          const expected = await byReading(history, phrase, at);
          expect([items.map(({ url }) => url).sort(), total, pending]).toEqual([expected, expected.length, false]);
        }
        const [red, green] = [await byReading(history, 'red', at), await byReading(history, 'green', at)];
        const both = (await history.search('green red', { at })).items.map(({ url }) => url);
        expect(both.sort()).toEqual(red.filter((url) => green.includes(url)));
        for (const window of [{ until: at }, { since: at }, { under: HOME + PATHS[1], since: at }]) {
          await expectAllInFeed(history, window);
        }
      }
      const [feed, cells] = [await history.feed({ limit: 100 }), await cellsOf(history)];
      await expectAllInFeed(history, {});
      await history.reindex();
      expect(await cellsOf(history)).toEqual(cells);
      expect(await history.feed({ limit: 100 })).toEqual(feed);
    }),
    { seed: 5, numRuns: 25, endOnFailure: true },
  );
});
