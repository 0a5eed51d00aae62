import { expect, test } from 'vitest';
import { Job } from '../frontier/job.ts';
import { openCrawlTables } from '../frontier/tables.ts';
import { HOME, world } from '../testing/web.ts';
import { SharedBudget } from './shared-budget.ts';

test("a killed worker's pages stay with their URLs, and only those that were taken are counted", async () => {
  const tables = await openCrawlTables((await world({})).history.db);
  const job = await Job.open(tables, 'name', 1000);
  const worker = async () => {
    const budget = new SharedBudget(tables, job, await job.state(), new AbortController().signal);
    return (path) => budget.claim({ maxPages: 2 }, HOME + path);
  };
  const [killed, other] = [await worker(), await worker()];
  const take = async (claim) => (await claim).take();
  expect([await take(killed('a')), await take(killed('b')), await take(other('c'))]).toEqual([true, true, false]);
  expect((await job.state()).get('pages ')).toBe(2);

  const heir = await worker();
  expect([(await heir('a')).isSpent(), (await heir('c')).isSpent()]).toEqual([false, true]);
  expect(await take(heir('a'))).toBe(true);
  await (await heir('b')).close(false);
  expect([await take(heir('c')), await take(heir('b'))]).toEqual([true, false]);
});
