import type { StoredSite } from '@webtable/crawler';
import { pageKey } from '@webtable/engine/web';
import type { History } from '@webtable/history';

/** Why a site's seed led to no page in its last finished crawl, if it did not and has not since. */
export async function seedProblem(
  { pages, sites }: History,
  { seed, settings }: StoredSite,
): Promise<string | undefined> {
  const since = settings.crawledAt;
  if (since === undefined) return undefined;
  for (let url: string | undefined = seed, met = new Set<string>(); url !== undefined; ) {
    if (met.has(url)) return 'Its redirects never reach a page.';
    met.add(url);
    if (await sites.isErased(pageKey(url))) return 'It has been erased.';
    const [visit] = await pages.visits(url, { since, limit: 1 }).toArray();
    const status = visit?.state?.status ?? 0;
    const problem = status >= 400 ? `It answered ${status}.` : visit?.message;
    if (problem) return url === seed ? problem : `It redirects to ${url}. ${problem}`;
    url = visit?.state?.location?.startsWith('http') ? visit.state.location : undefined;
  }
  return undefined;
}
