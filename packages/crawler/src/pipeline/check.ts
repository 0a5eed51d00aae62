// The first step of a visit: whether to ask for the URL at all.
import { pageKey } from '@webtable/engine/web';
import { isToCome, type PageSummary, type Pages } from '@webtable/history';
import type { SkipReason } from '../events.ts';
import { Fault } from '../fetch/faults.ts';
import type { Item } from '../frontier/item.ts';
import type { PageClaim } from '../frontier/page-budget.ts';
import { limits } from '../limits.ts';
import type { Schedule } from '../sites/settings.ts';
import type { Context, Target } from './context.ts';

export type Decision = {
  /** Those that a seed's robots.txt names. They are followed, whatever becomes of the seed. */
  readonly sitemaps?: readonly string[];
} & (
  | { readonly action: 'fetch' | 'skip' | 'use-stored'; readonly reason?: SkipReason }
  /** Its robots.txt or the state of its host keeps the crawl from it. */
  | { readonly action: 'refuse'; readonly fault: Fault }
);

/** Versions that are no change are looked through only this far for the last that was one. */
const VERSIONS_READ = 50;

/** `claim` is the URL's share of the limit on pages, if it has one. It is taken only if the URL is to be fetched. */
export async function check(context: Context, target: Target, claim: PageClaim | undefined): Promise<Decision> {
  const { history } = context;
  const { item, site, summary } = target;
  const isSitemap = item.role === 'sitemap';
  if (await history.sites.isErased(pageKey(item.url))) return { action: 'skip', reason: 'erased' };
  if (item.again) return { action: 'use-stored' };
  const reason = reasonToSkip(context, target);
  if (reason) return { action: 'skip', reason };
  if (claim?.isSpent()) return { action: 'skip', reason: isSitemap ? undefined : 'max-pages' };

  // A page that was drawn in this crawl has loaded it.
  if (context.rendering && item.role === 'asset' && (summary?.lastSeen ?? -Infinity) >= context.job.began)
    return { action: 'use-stored' };

  const { fault, sitemaps } = await checkRobots(context, target);
  if (fault) return { action: 'refuse', fault, sitemaps };
  if (
    item.role !== 'seed' &&
    !(await isDue(history.pages.exact, item.url, summary, site.settings, history.clock.now()))
  )
    return { action: 'use-stored', reason: 'not-due' };
  if (claim && !isSitemap && !(await claim.take())) return { action: 'skip', reason: 'max-pages', sitemaps };
  return { action: 'fetch', sitemaps };
}

function reasonToSkip({ admission, traps }: Context, { item, summary }: Target): SkipReason | undefined {
  const { url, role, site, hops, suspect } = item;
  // The settings may have been narrowed since a crawl that was cut off queued it.
  const { refused, item: admitted } = admission.admit({ url, role, site, hops, depth: 0 });
  if (admitted.url !== url) return 'out-of-scope';
  if (refused || summary) return refused;
  if (suspect && traps.isSpent(url)) return suspect;
  return item.barren !== undefined && traps.probes.isEndless(url) ? 'endless-numbers' : undefined;
}

/** A seed's robots.txt is read for its sitemaps even when its rules are ignored. */
export async function checkRobots(
  context: Context,
  {
    item: { url, role },
    host,
    site: { settings },
  }: Pick<Target, 'host' | 'site'> & { item: Pick<Item, 'url' | 'role'> },
): Promise<{ fault?: Fault; sitemaps?: readonly string[] }> {
  if (host.dead) return { fault: new Fault('dead-host', host.dead) };
  if (settings.ignoreRobots && role !== 'seed') return {};
  const origin = url.slice(0, url.indexOf('/', 'https://'.length));
  const robots = await context.robots.get(host, origin, settings);
  if (robots instanceof Fault) return settings.ignoreRobots ? {} : { fault: robots };
  // A sitemap lists pages at any depth, so it is not read under a limit on depth.
  const wantsSitemaps = role === 'seed' && settings.scope !== 'page' && settings.maxDepth === undefined;
  const sitemaps = wantsSitemaps ? robots.sitemaps : undefined;
  if (settings.ignoreRobots) return { sitemaps };
  host.keepCrawlDelay(Math.min(robots.crawlDelayMs ?? 0, limits.crawlDelayMs));
  if (role === 'sitemap' || robots.allows(url.slice(origin.length).split('#', 1)[0] as string)) return { sitemaps };
  return { fault: new Fault('robots', 'Its robots.txt forbids it.'), sitemaps };
}

/**
 * Whether a page must be visited now. Under `adaptiveMs` it may rest for half as long as it has been seen unchanged, up
 * to that limit, and it is visited in the last crawl before its rest would be over.
 */
async function isDue(
  pages: Pages,
  url: string,
  summary: PageSummary | undefined,
  { everyMs = 0, adaptiveMs }: Schedule,
  now: number,
): Promise<boolean> {
  if (adaptiveMs === undefined || summary?.lastSeen === undefined || summary.failures > 0) return true;
  if (isToCome(summary.lastSeen, now)) return true;
  let changedAt = summary.lastSeen;
  for await (const { time, change, loaded } of pages.versions(url, { limit: VERSIONS_READ })) {
    // What is known only as a drawn page's resource has yet to be read as a page.
    if (loaded) return true;
    changedAt = time;
    if (change) break;
  }
  const rest = Math.min(adaptiveMs * 1000, (summary.lastSeen - changedAt) / 2);
  return now + everyMs * 1000 > summary.lastSeen + rest;
}
