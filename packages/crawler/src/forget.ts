import type { History, WorkOptions } from '@webtable/history';
import { listWorkers, workerName } from './cluster/worker-registry.ts';
import { Job } from './frontier/job.ts';
import { type CrawlTables, openCrawlTables } from './frontier/tables.ts';
import { RunningCrawls } from './running.ts';
import { editSites } from './sites/edit.ts';
import type { StoredSettings } from './sites/settings.ts';

/**
 * Removes the site that a person means, so that it is crawled no more. The crawls that are under way on this `History`
 * go on without it. With `purge`, the pages that it owns go too. Resolves to its seed and the number of pages removed.
 * If one of them cannot be, the rest go, the site stays, and it throws. `onFailure` hears of other sites' pages that
 * fail meanwhile.
 */
export async function forget(
  history: History,
  typed: string,
  { purge = false, onFailure, signal }: { purge?: boolean } & WorkOptions = {},
): Promise<{ seed: string; purged: number }> {
  const site = await history.sites.resolve<StoredSettings>(typed);
  const { seed } = site;
  const tables = await openCrawlTables(history.db);
  const running = RunningCrawls.of(history);
  running.forgetting.add(seed);
  try {
    const crawls = [...running.crawls].filter(({ seeds }) => seeds.includes(seed));
    for (const { forgotten } of crawls) forgotten.add(seed);
    await Promise.all(crawls.map(({ restart }) => restart?.()));
    // The site goes last, so that a purge that is cut off can be run again.
    const purged = purge ? await history.purge(site, { onFailure, signal }) : 0;
    if (purge)
      for (const area of site.areas)
        await Promise.all([tables.verdicts.deleteRows(area), tables.rendering.deleteRows(area)]);
    await dropJobsWith(tables, running, seed);
    await editSites(history, () => history.sites.remove(seed));
    return { seed, purged };
  } finally {
    running.forgetting.delete(seed);
  }
}

/** A job that only this process works on is spared, since its crawl has left the site out and goes on with the others. */
async function dropJobsWith(tables: CrawlTables, running: RunningCrawls, seed: string): Promise<void> {
  const spared = running.names();
  for (const { name, crawl } of await listWorkers(tables.db)) if (name !== workerName()) spared.delete(crawl);
  for await (const job of Job.unfinished(tables))
    if (!spared.has(job.name) && (await job.hasQueued(seed))) await job.end();
}
