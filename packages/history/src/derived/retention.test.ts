import { rowKey } from '@webtable/engine/web';
import { expect, test } from 'vitest';
import { importArchives } from '../import/import.ts';
import { capturesOf } from '../replay/captures.ts';
import { day, HOME, newHistory, response } from '../testing/histories.ts';

const RULES = { ignore: ['#clock'] };
const site = (more, seed = HOME) => ({
  ...{ seed, areas: [{ prefix: rowKey(HOME) }], rules: {}, settings: {}, addedAt: 0 },
  ...more,
});

/** A page that says each of the words for a day, beside a clock. */
async function ticking(words, sites) {
  const history = await newHistory();
  await history.sites.save(sites);
  for (const [n, word] of words.split(' ').entries())
    await history.record(response('/', day(n), `<p>${word}<p id=clock>${n}`));
  return history;
}

const days = async ({ pages }, url = HOME) =>
  (await pages.versions(url).toArray()).map(({ time }) => (time - day(0)) / 86_400e6).reverse();

test.each([
  [{ maxChanges: 3 }, [0, 2, 6]],
  [{ maxChanges: 1 }, [2, 6]],
  [{ maxChanges: 3, maxVersions: 2 }, [2, 6]],
  [{ maxChanges: 3, maxAgeMs: 2 * 86_400_000 }, [2, 6]],
  [{ maxVersions: 3 }, [4, 5, 6]],
])('of two changes among noise, %j keeps the days %j', async (retention, kept) => {
  const history = await ticking('old old new new new new new', [site({ rules: RULES, retention })]);
  await history.updateDerived({ now: day(6) });
  expect(await days(history)).toEqual(kept);
});

test('a change still says when the old text was last seen, and no capture is left without its bytes', async () => {
  const history = await ticking('old old old new', [site({ rules: RULES, retention: { maxChanges: 5 } })]);
  await history.updateDerived();
  const [{ pages, difference }] = (await history.feed()).items;
  expect([pages[0].lastSeen, difference.part]).toEqual([day(2), 'text']);
  const times = [];
  for await (const { time } of capturesOf(history.pages, HOME)) times.push(time);
  expect(times).toEqual([day(3), day(0)]);
});

test("each of an image's versions counts as a change", async () => {
  const history = await ticking('a', [site({ retention: { maxChanges: 2 } })]);
  for (const n of [0, 1, 2]) await history.record(response('/i', day(n), `${n}`, 200, { 'content-type': 'image/png' }));
  await history.updateDerived();
  expect(await days(history, `${HOME}i`)).toEqual([1, 2]);
});

test('a rule that is set by mistake removes nothing by itself, and one that is lifted counts at once', async () => {
  const retention = { maxChanges: 9 };
  const history = await ticking('a b c d', [site({ retention })]);
  for (const rules of [{ only: ['#nothing'] }, {}]) {
    await history.sites.save([site({ rules, retention })]);
    await history.updateDerived();
    expect(await days(history)).toEqual([0, 1, 2, 3]);
  }
  await history.sites.save([site({ rules: { ignore: ['p'] }, retention })]);
  await history.retain(site({ retention }));
  expect(await days(history)).toEqual([0, 3]);
});

test('a limit on versions says when noise has pushed changes out', async () => {
  const limited = site({ rules: RULES, retention: { maxVersions: 3 } });
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  await (await ticking('a b c d e', [limited])).updateDerived({ onWarning });
  expect(warnings).toEqual([]);
  const noisy = await ticking('a b c c c c', [limited]);
  expect(await noisy.retain(limited, { dryRun: true })).toMatchObject({ versions: 3, changes: 3, displaced: 3 });
  await noisy.updateDerived({ onWarning });
  expect(warnings).toEqual([expect.stringContaining('removed 3 of its changes')]);
});

test('a dry run counts the pages that a site will own once it is saved', async () => {
  const history = await ticking('a b c', []);
  expect((await history.retain(site({ retention: { maxVersions: 1 } }), { dryRun: true })).versions).toBe(2);
});

test.each([`${HOME}index.html`, 'https://site.test/'])(
  'the rules and limits of %s apply to the pages that it shares with another seed, which is told',
  async (seed) => {
    const history = await ticking('a a b b', [site({})]);
    await history.sites.save([site({ rules: RULES, retention: { maxChanges: 5 } }, seed)]);
    await history.retain(await history.sites.get(seed));
    expect(await days(history)).toEqual([0, 2, 3]);
    expect(await history.sites.overlaps([site({})])).toEqual([
      `${HOME} shares its pages with ${seed}, whose rules and limits apply to them too.`,
    ]);
  },
);

test('a site is told where its rules do not reach', async () => {
  const wide = site({ rules: RULES, settings: { scope: 'any' } });
  const narrow = (path, more) => site({ areas: [{ prefix: rowKey(HOME + path) }], ...more }, HOME + path);
  const history = await ticking('a', [wide, narrow('docs/'), narrow('alike/', { rules: RULES })]);
  expect(await history.sites.overlaps([wide])).toEqual([
    expect.stringContaining('apply to its own host, and not to the others'),
    expect.stringContaining(`The rules of ${HOME} do not apply to the pages of ${HOME}docs/`),
  ]);
  expect(await history.sites.overlaps([narrow('docs/')])).toEqual([]);
});

test('a version that is dated in the future pushes out no present one', async () => {
  const history = await ticking('a b', [site({ retention: { maxVersions: 1 } })]);
  await history.record(response('/', day(36_500), 'ahead'));
  await history.updateDerived();
  expect(await days(history)).toEqual([1, 36_500]);
});

test('with both limits, the one on versions still says when it pushes a change out', async () => {
  const limited = site({ rules: RULES, retention: { maxChanges: 9, maxVersions: 1 } });
  expect(await (await ticking('a b b', [limited])).retain(limited, { dryRun: true })).toMatchObject({ displaced: 1 });
});

test('limits that an earlier release never applied to shared pages remove nothing unasked, and say so', async () => {
  const history = await ticking('a b c', [site({})]);
  const second = site({ retention: { maxVersions: 1 } }, `${HOME}index.html`);
  await (await history.db.table('webtable.sites')).put(rowKey(second.seed), { site: { '': second } });
  await history.sites.save([second]);
  const warnings = [];
  await history.updateDerived({ onWarning: (message) => warnings.push(message) });
  expect([await days(history), warnings]).toEqual([[0, 1, 2], [expect.stringContaining('webtable retention')]]);
  await history.sites.save([{ ...second, retention: { maxVersions: 2 } }]);
  await history.updateDerived();
  expect(await days(history)).toEqual([1, 2]);
});

test('a purge leaves the pages that another site shares', async () => {
  const history = await ticking('a', [site({}), site({}, `${HOME}index.html`)]);
  expect(await history.purge(site({}))).toBe(0);
  await history.sites.remove(`${HOME}index.html`);
  expect(await history.purge(site({}))).toBe(1);
});

test('an import removes nothing by age, since no server vouches for the clock', async () => {
  const history = await ticking('a b c', [site({ retention: { maxAgeMs: 1000 } })]);
  await importArchives(history, []);
  expect(await days(history)).toEqual([0, 1, 2]);
});
