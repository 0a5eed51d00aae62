import { routeOf } from '@webtable/engine/web';
import { isAsset } from '@webtable/history';
import { readAhead } from '@webtable/history/cluster';
import type { CrawledSite } from '../frontier/admission.ts';
import type { Offer } from '../frontier/item.ts';
import { limits } from '../limits.ts';
import type { Context } from './context.ts';

/** Queues a site's stored pages that no link led to this time, which is how a page that was unlinked is found gone. */
export async function offerKnownPages(
  { history, frontier, admission, signal }: Context,
  { seed, areas, settings }: CrawledSite,
): Promise<void> {
  const { scope, maxDepth, depthSince = 0, assets } = settings;
  let offers: Offer[] = [];
  const known = history.pages.visited(scope === 'any' ? undefined : areas);
  for await (const [{ url, key, versions, lastVisit }, queued] of readAhead(history.db, known, (page) =>
    frontier.has(page.url),
  )) {
    signal.throwIfAborted();
    // A page last visited under another limit on depth may lie beyond this one.
    if (versions === 0 || (maxDepth !== undefined && lastVisit < depthSince) || queued) continue;
    if (scope === 'any' && ((await history.sites.ownerOf(key))?.seed ?? seed) !== seed) continue;
    const version = await history.pages.exact.version(url);
    // Only a browser knows what a route shows, and what a page still loads.
    if (version?.loaded || (!settings.render && routeOf(url))) continue;
    const asset = version !== undefined && isAsset(version);
    if (asset && assets === false) continue;
    // The way to it is unknown, so if it has no new content it counts as the end of a long line of such pages.
    offers.push(
      admission.admit({
        url,
        site: seed,
        role: asset ? 'asset' : 'page',
        depth: maxDepth ?? 1,
        barren: limits.suspectChain,
        suspect: 'endless-chain',
      }),
    );
    if (offers.length < limits.offersPerBatch) continue;
    await frontier.offer(offers);
    offers = [];
  }
  await frontier.offer(offers);
}
