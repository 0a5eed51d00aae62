import { expect, test } from 'vitest';
import { world } from '../testing/web.ts';
import { Job } from './job.ts';
import { openCrawlTables } from './tables.ts';

test('a worker that wakes after its crawl has ended can neither end the next one nor count in it', async () => {
  const { db } = (await world({})).history;
  const tables = await openCrawlTables(db);
  const late = await Job.open(tables, 'name', 1000);
  await late.end();
  await late.count('known pages');
  expect(await tables.frontier.keys().toArray()).toEqual([]);

  const next = await Job.open(tables, 'name', 2000);
  await tables.frontier.put(`${next.prefix}page`, { seen: { '': { depth: 0 } } });
  await late.count('known pages');
  await late.end();
  expect(await next.state()).toEqual(new Map([['began', 2000]]));
  expect(await tables.frontier.keys().toArray()).toEqual([next.row, `${next.prefix}page`]);
});
