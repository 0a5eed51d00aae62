import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { limits } from '../../limits.ts';
import { newStore } from '../../record/store.ts';
import { readManifest } from '../../schema/search.ts';
import { openTables } from '../../schema/tables.ts';
import { day, HOME, newHistory, response } from '../../testing/histories.ts';
import { Failures } from '../failures.ts';
import { helpIndex } from './builders.ts';
import { updateIndex } from './update.ts';

const PAGES = 18;
const body = (n, edition) =>
  `<title>Page ${n}</title><p>common own${n} said${edition} ${'filler '.repeat(n)}</p><a href="/${(n + 1) % PAGES}">via${edition}</a>`;

/** A first crawl that is indexed, and a second that is not, which adds, changes and erases pages. */
async function historyWithWork() {
  const history = await newHistory();
  for (let n = 0; n < PAGES - 6; n++) await history.record(response(`/${n}`, day(1), body(n, 1)));
  await history.updateDerived();
  for (let n = 4; n < PAGES; n++) await history.record(response(`/${n}`, day(2), body(n, 2)));
  await history.record(response('/7', day(0), body(7, 0)));
  await history.record(response('/8', day(0), body(8, 1)));
  return history;
}

/** Without `scores`, which count the numbers that a builder took and never used. */
async function answersOf(history, { scores = true } = {}) {
  const answers = {};
  for (const query of ['common', 'said0', 'said1', 'said2', 'via1', 'via2', '"own7 said2"', 'own8'])
    for (const options of [{}, { ever: true }, { at: day(1) }]) {
      const { items, total } = await history.search(query, { ...options, limit: 100 });
      const hits = items.map((hit) => ({ ...hit, score: scores && hit.score.toFixed(9) }));
      answers[`${query} ${Object.keys(options)}`] = [total, hits.sort((a, b) => (a.url < b.url ? -1 : 1))];
    }
  return answers;
}

/** Another process's view of the history, which stalls before its commit with this number until `wake`. */
async function processOf({ db }, stallAt = Infinity) {
  const process = { commits: 0 };
  const woken = new Promise((resolve) => Object.assign(process, { wake: resolve }));
  process.stalled = new Promise((resolve) => Object.assign(process, { stall: resolve }));
  onTestFinished(() => process.wake());
  const batch = () => {
    const made = db.batch();
    const commit = made.commit.bind(made);
    made.commit = async () => {
      if (++process.commits >= stallAt) await Promise.all([process.stall('stalled'), woken]);
      return commit();
    };
    return made;
  };
  const tables = await openTables(db);
  const get = (_, name) => (name === 'batch' ? batch : (db[name]?.bind?.(db) ?? db[name]));
  return Object.assign(process, { store: newStore({ ...tables, batch, db: new Proxy({}, { get }) }) });
}

const lead = ({ store }, taskPages, options = {}) =>
  Failures.during(options, (failures) => updateIndex(store, failures, taskPages));

async function helpUntil(work, { store }) {
  let [over, tasks] = [false, 0];
  const end = () => (over = true);
  work.then(end, end);
  while (!over) (await helpIndex(store, undefined)) ? tasks++ : await sleep(1);
  return tasks;
}

async function expectNothingLeftOver(history) {
  const { pending, search } = await openTables(history.db);
  expect(await pending.keys({ families: ['settler', 'page'] }).toArray()).toEqual([]);
  const { segments } = await readManifest(search);
  const rows = await search.keys({ families: ['postings'] }).toArray();
  expect(rows.sort()).toEqual(segments.map(({ id }) => `*${id}`).sort());
}

async function expectedAnswers(options) {
  const history = await historyWithWork();
  await history.updateDerived();
  return answersOf(history, options);
}

test('three builders at once give the answers that one does', async () => {
  const history = await historyWithWork();
  const [leader, ...helpers] = await Promise.all([1, 2, 3].map(() => processOf(history)));
  const work = lead(leader, 1);
  const tasks = await Promise.all(helpers.map((helper) => helpUntil(work, helper)));
  await work;
  expect(Math.min(...tasks)).toBeGreaterThan(0);
  expect(await answersOf(history)).toEqual(await expectedAnswers());
  await expectNothingLeftOver(history);
});

test('wherever a builder stops, each hit is as it was or as it will be, and the next builder loses nothing', async () => {
  const expected = await expectedAnswers({ scores: false });
  const hitsIn = (answers) =>
    Object.entries(answers).flatMap(([query, [, hits]]) => hits.map((hit) => JSON.stringify([query, hit])));
  for (let stallAt = 1; ; stallAt++) {
    const history = await historyWithWork();
    const allowed = new Set([...hitsIn(await answersOf(history, { scores: false })), ...hitsIn(expected)]);
    const first = await processOf(history, stallAt);
    if ((await Promise.race([first.stalled, lead(first, 6).catch(() => {})])) !== 'stalled')
      return expect(stallAt).toBeGreaterThan(15);
    expect(hitsIn(await answersOf(history, { scores: false })).filter((hit) => !allowed.has(hit))).toEqual([]);
    await history.updateDerived();
    expect(await answersOf(history, { scores: false }), `commit ${stallAt}`).toEqual(expected);
    await expectNothingLeftOver(history);
  }
});

test.each([2, 3, 4, 5])(
  'a helper that stalls at its commit %i is replaced, and then writes nothing',
  async (stallAt) => {
    const history = await historyWithWork();
    const [leader, helper] = [await processOf(history, 2), await processOf(history, stallAt)];
    const work = lead(leader, 6);
    await leader.stalled;
    const helping = helpIndex(helper.store, undefined);
    await helper.stalled;
    let now = performance.now();
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += limits.leaseMs / 4));
    leader.wake();
    await work.finally(() => clock.mockRestore());
    helper.wake();
    await helping;
    expect(await answersOf(history, { scores: false })).toEqual(await expectedAnswers({ scores: false }));
    await expectNothingLeftOver(history);
  },
);

test("a page that fails in a helper's task is reported by the process that asked", async () => {
  const history = await historyWithWork();
  const [leader, helper] = [await processOf(history, 2), await processOf(history)];
  await helper.store.tables.pages.delete('test.site:http/17', { family: 'contents' });
  const failed = [];
  const work = lead(leader, 6, { onFailure: ({ url }) => failed.push(url) });
  await leader.stalled;
  while (await helpIndex(helper.store, undefined));
  leader.wake();
  await work;
  expect(failed).toEqual([`${HOME}17`]);
});

test('a page whose text cannot be read the first time is found once by its links afterwards', async () => {
  const history = await historyWithWork();
  const { store } = await processOf(history);
  const rulesFor = store.sites.rulesFor.bind(store.sites);
  store.sites.rulesFor = (key) =>
    key.endsWith('/17') ? Promise.reject(new Error('It is unreadable.')) : rulesFor(key);
  const failed = [];
  await lead({ store }, Infinity, { onFailure: ({ url }) => failed.push(url) });
  expect(failed).toEqual([`${HOME}17`]);
  await history.updateDerived();
  expect(await answersOf(history, { scores: false })).toEqual(await expectedAnswers({ scores: false }));
});

test('a helper reads pages under the rules that have just been saved', async () => {
  const history = await historyWithWork();
  const [leader, helper] = [await processOf(history, 2), await processOf(history)];
  await helper.store.sites.rulesFor('test.site:http/17');
  await history.sites.save([
    { seed: HOME, areas: [{ prefix: 'test.site:http/' }], rules: { ignore: ['p'] }, settings: {} },
  ]);
  await history.updateDerived({ index: false });
  const work = lead(leader, 6);
  await leader.stalled;
  while (await helpIndex(helper.store, undefined));
  leader.wake();
  await work;
  expect([(await history.search('common')).total, (await history.search('page')).total]).toEqual([0, PAGES]);
});

test('the blocks of a merge that was cut off go when a page without words takes their id', async () => {
  const history = await historyWithWork();
  await history.updateDerived();
  const { search } = await openTables(history.db);
  await search.put(`*${(await readManifest(search)).used.segments}`, { postings: { secret: Buffer.from('secret') } });
  await history.record(response('/empty', day(3), '<div id="app"></div>'));
  await history.updateDerived();
  await expectNothingLeftOver(history);
});
