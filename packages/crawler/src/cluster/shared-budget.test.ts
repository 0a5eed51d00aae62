import { expect, test } from 'vitest';
import { Job } from '../frontier/job.ts';
import { openCrawlTables } from '../frontier/tables.ts';
import { HOME, world } from '../testing/web.ts';
import { SharedBudget } from './shared-budget.ts';

async function crawlOf(usualLimit) {
  const tables = await openCrawlTables((await world({})).history.db);
  const job = await Job.open(tables, 'name', 1000);
  const worker = (maxPages = usualLimit) => {
    const budget = new SharedBudget(tables, job, new AbortController().signal);
    const claim = (path) => budget.claim({ maxPages }, HOME + path);
    const take = async (path) => (await claim(path)).take();
    const takeAll = async (name) => {
      let taken = 0;
      while (await take(`${name}${taken}`)) taken++;
      return taken;
    };
    return { budget, claim, take, takeAll };
  };
  return { tables, job, worker, given: async () => (await job.state()).get('pages ') };
}

test("a killed worker's pages stay with their URLs, and a page that is not used can be taken again", async () => {
  const { worker, given } = await crawlOf(2);
  const [killed, other, heir] = [worker(), worker(), worker()];
  expect([await killed.take('a'), await killed.take('b'), await other.take('c')]).toEqual([true, true, false]);
  expect(await given()).toBe(2);

  expect(await heir.take('c')).toBe(false);
  expect([(await heir.claim('a')).isSpent(), (await heir.claim('c')).isSpent()]).toEqual([false, true]);
  expect(await heir.take('a')).toBe(true);
  await (await heir.claim('b')).close(false);
  expect([await heir.take('c'), await heir.take('b')]).toEqual([true, false]);
});

test("workers at once take exactly the limit, with a killed worker's share, and seldom write the crawl's row", async () => {
  const { tables, job, worker } = await crawlOf(1000);
  await worker().take('killed');
  const watcher = tables.frontier.watch();
  const workers = [worker(), worker(), worker()];
  const taken = await Promise.all(
    workers.flatMap(({ takeAll }, n) => ['a', 'b', 'c'].map((lane) => takeAll(`${n}${lane}`))),
  );
  expect(taken.reduce((sum, pages) => sum + pages)).toBe(999);
  await tables.frontier.delete('last');
  let writes = 0;
  for await (const { row } of watcher) {
    if (row === 'last') break;
    if (row === job.row) writes++;
  }
  expect([writes > 0, writes < 40]).toEqual([true, true]);
});

test('a worker whose share was taken does not spend it too', async () => {
  const { worker } = await crawlOf(100);
  const slow = worker();
  await slow.take('first');
  expect([await worker().takeAll('a'), await slow.takeAll('b')]).toEqual([99, 0]);
});

test.each([10, 150])('a crawl that was killed goes on under a limit of %i in place of 100', async (limit) => {
  const { worker } = await crawlOf(100);
  for (const name of ['a', 'b', 'c']) await worker().take(name);
  expect(await worker(limit).takeAll('d')).toBe(limit - 3);
});

test('a worker that leaves has counted only its pages, and none is taken once the crawl has ended', async () => {
  const { job, worker, given } = await crawlOf(100);
  const [leaving, late] = [worker(), worker()];
  await leaving.take('a');
  await leaving.budget.handBack();
  expect(await given()).toBe(1);
  await late.take('b');
  await job.end();
  expect(await late.take('c')).toBe(false);
});

test('sites that share a counter each keep to their own limit, as in a directory', async () => {
  const { budget } = (await crawlOf()).worker();
  const taken = { 3: 0, 200: 0 };
  for (let n = 0; n < 250; n++)
    for (const maxPages of [200, 3])
      if (await (await budget.claim({ maxPages }, `${HOME}${maxPages}/${n}`)).take()) taken[maxPages]++;
  expect([taken[3] > 0, taken[3] < 3, taken[3] + taken[200]]).toEqual([true, true, 200]);
});
