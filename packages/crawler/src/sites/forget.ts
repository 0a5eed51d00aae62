import type { History, WorkOptions } from '@webtable/history';
import { Job } from '../frontier/job.ts';
import { openCrawlTables } from '../tables.ts';
import type { StoredSettings } from './settings.ts';

/**
 * Removes the site that a person means, so that it is crawled no more. With `purge`, the pages that it owns go too.
 * Resolves to its seed and the number of pages removed. If one of them cannot be, the rest go, the site stays, and it
 * throws. `onFailure` hears of other sites' pages that fail meanwhile.
 */
export async function forget(
  history: History,
  typed: string,
  { purge = false, onFailure }: { purge?: boolean } & Pick<WorkOptions, 'onFailure'> = {},
): Promise<{ seed: string; purged: number }> {
  const site = await history.sites.resolve<StoredSettings>(typed);
  const tables = await openCrawlTables(history.db);
  // The site goes last, so that a purge that is cut off can be run again.
  const purged = purge ? await history.purge(site, { onFailure }) : 0;
  if (purge) for (const area of site.areas) await tables.barren.deleteRows(area);
  await Job.dropWith(tables, site.seed);
  await history.sites.remove(site.seed);
  return { seed: site.seed, purged };
}
