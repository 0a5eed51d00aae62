import { rowKey } from '@webtable/engine/web';
import { expect, test, vi } from 'vitest';
import { day, HOME, newHistory, response } from '../../testing/histories.ts';

const LOGO = `${HOME}logo.png`;
const image = (n, picture, url = LOGO, after = 5) =>
  response(url, day(n) + after, picture, 200, { 'content-type': 'image/png' });
const page = (path, n, html = '<img src=/logo.png>', after = 0) => response(path, day(n) + after, `<p>Text</p>${html}`);
/** A crawl on each day, with one page before the image and one after. */
const crawls = (pictures) =>
  [...pictures].flatMap((picture, n) => [page('a', n + 1), image(n + 1, picture), page('b', n + 1, undefined, 9)]);
const site = (more) => ({ seed: HOME, areas: [{ prefix: rowKey(HOME) }], rules: {}, settings: {}, ...more });

async function recordAll(history, captures) {
  for (const capture of captures) {
    await history.record(capture);
    await history.updateDerived();
  }
  return history;
}

/** Each as its page and day. */
async function replaced(history) {
  const changes = await history.changes({ kinds: ['changed'] }).toArray();
  return changes
    .filter(({ reason }) => / replaced/.test(reason))
    .map(({ url, time }) => `${url.slice(HOME.length)}${Math.round((time - day(0)) / (day(1) - day(0)))}`)
    .sort();
}

test('a replaced image is a minor change of each page that showed it, and one entry in the feed', async () => {
  const others = [
    page('linked', 1, '<a href=/logo.png>Logo</a>'),
    page('dropped', 1),
    page('dropped', 2, ''),
    page('added', 1, ''),
    page('added', 2),
  ];
  const history = await recordAll(await newHistory(), [...others, ...crawls('AB')]);
  expect(await replaced(history)).toEqual(['a2', 'b2']);
  const time = day(2) + 5;
  expect(await history.changes({ since: time }).toArray()).toMatchObject(
    Array(2).fill({ time, kind: 'changed', weight: 'minor', reason: `the image ${LOGO} was replaced` }),
  );
  const difference = { part: 'images', replacedImages: [{ url: LOGO, from: day(1) + 5, to: time }] };
  expect(await history.difference(`${HOME}a`, time)).toMatchObject(difference);
  expect((await history.feed({ since: time })).items).toMatchObject([{ count: 2, difference }]);
});

test('several images of a page in one crawl are one change', async () => {
  const both = (n, picture) => [
    page('a', n, '<img src=1><img src=2>'),
    image(n, picture, '1', 5),
    image(n, picture, '2', 6),
  ];
  const history = await recordAll(await newHistory(), [...both(1, 'A'), ...both(2, 'B')]);
  expect(await history.changes({ kinds: ['changed'] }).toArray()).toMatchObject([
    { reason: `the image ${HOME}1 and 1 more were replaced` },
  ]);
});

test.each([
  ['ABCDEFG', ['a2', 'a3']],
  ['ABCDDE', ['a2', 'a3', 'a6']],
  ['AABBAABBAABB', ['a3', 'a5', 'a7']],
])('the pictures %s are reported on %j', async (pictures, expected) => {
  const history = await recordAll(await newHistory(), crawls(pictures));
  expect((await replaced(history)).filter((each) => each.startsWith('a'))).toEqual(expected);
});

test('a picture whose metadata differs is not replaced', async () => {
  const png = (time, pixels) =>
    Buffer.from(`\x89PNG\r\n\x1a\n\0\0\0\x01tIME${time}crc${time}\0\0\0\x01IDAT${pixels}crc.`, 'latin1');
  const history = await recordAll(await newHistory(), crawls([png(1, 'a'), png(2, 'a'), png(3, 'b')]));
  expect(await replaced(history)).toEqual(['a3', 'b3']);
});

test.each([1, 2, 3, 4, 5, 6])('the order of the captures does not matter, with seed %i', async (seed) => {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state % 1000;
  };
  const shuffled = crawls('AABCDDE')
    .map((capture) => [random(), capture])
    .sort((a, b) => a[0] - b[0]);
  const history = await recordAll(
    await newHistory(),
    shuffled.map(([, capture]) => capture),
  );
  expect(await replaced(history)).toEqual(['a3', 'a4', 'a7', 'b3', 'b4', 'b7']);
});

test('rules take the change away and bring it back, and reindex keeps it', async () => {
  const history = await recordAll(await newHistory(), crawls('AB'));
  await history.sites.save([site({ rules: { ignore: ['img'] } })]);
  await history.updateDerived();
  expect(await replaced(history)).toEqual([]);
  await history.sites.save([site({})]);
  await history.updateDerived();
  const counts = async () => (await history.hosts().next()).value;
  const before = await counts();
  await history.reindex();
  expect([await replaced(history), await counts()]).toEqual([['a2', 'b2'], before]);
});

test('erasing a page or the image leaves nothing of its changes', async () => {
  const history = await recordAll(await newHistory(), crawls('AB'));
  await history.erase(`${HOME}a`);
  await history.updateDerived();
  expect(await replaced(history)).toEqual(['b2']);
  await history.erase(LOGO);
  await history.updateDerived();
  expect(await replaced(history)).toEqual([]);
  expect(await (await history.db.table('webtable.images')).keys().toArray()).toEqual([]);
});

test.each([
  ['AAB', ['a3', 'b3']],
  ['ABCDE', []],
])('with one version kept, the pictures %s leave %j', async (pictures, expected) => {
  const history = await newHistory();
  await history.sites.save([site({ retention: { maxVersions: 1 } })]);
  expect(await replaced(await recordAll(history, crawls(pictures)))).toEqual(expected);
});

test('work that is cut off at any write is finished by the next call', async () => {
  for (let allowed = 0, finished = false; !finished; allowed++) {
    const history = await newHistory();
    for (const capture of crawls('AB')) await history.record(capture);
    const batch = history.db.batch.bind(history.db);
    let left = allowed;
    const spy = vi.spyOn(history.db, 'batch').mockImplementation(() => {
      const made = batch();
      const commit = made.commit.bind(made);
      return Object.assign(made, { commit: () => (left-- > 0 ? commit() : Promise.reject(new Error('Cut off'))) });
    });
    finished = await history.updateDerived({ index: false }).then(
      () => true,
      () => false,
    );
    spy.mockRestore();
    await history.updateDerived();
    expect(await replaced(history)).toEqual(['a2', 'b2']);
  }
});
