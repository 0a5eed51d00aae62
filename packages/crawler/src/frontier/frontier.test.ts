import { rowKey } from '@webtable/engine/web';
import { expect, test } from 'vitest';
import { Tally } from '../tally.ts';
import { HOME, world } from '../testing/web.ts';
import { Frontier } from './frontier.ts';
import { Job } from './job.ts';
import { openCrawlTables } from './tables.ts';

test('a shorter way to a page is followed, though another worker visited it while its host was away', async () => {
  const tables = await openCrawlTables((await world({})).history.db);
  const job = await Job.open(tables, 'name', 1000);
  const options = { tracksDepth: true, shared: true, checkLease: () => {} };
  const [first, second] = [1, 2].map(() => new Frontier(tables, job, new Tally(), options));
  const found = (depth) => [{ key: rowKey(HOME), item: { url: HOME, site: HOME, role: 'page', depth } }];
  const holding = async (frontier, work) => {
    await frontier.adopt('site.test');
    const queue = frontier.queues.get('site.test');
    await work(queue);
    await frontier.drop(queue);
  };
  await holding(first, () => first.offer(found(3)));
  await holding(second, async (queue) => second.finish(await queue.take(), {}));
  await holding(first, async (queue) => {
    await first.offer(found(1));
    expect(queue.waiting).toBe(1);
    expect(await queue.take()).toMatchObject({ depth: 1, again: true });
  });
});
