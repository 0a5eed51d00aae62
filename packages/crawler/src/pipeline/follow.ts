// Where a visit leads.
import { type Headers, isSuccess, type Recorded, refreshTarget, resolveUrl } from '@webtable/history';
import { agentNames } from '../fetch/agent.ts';
import type { Item, Offer } from '../frontier/item.ts';
import { headerSaysNofollow } from '../robots/header.ts';
import type { Verdict } from '../traps/novelty.ts';
import type { Context } from './context.ts';
import type { Sitemap } from './sitemaps.ts';

/** A page as it stands after its visit, or without one. */
export interface Found extends Pick<Recorded, 'version' | 'outlinks'> {
  readonly headers: Headers | undefined;
  /** The value of its `Refresh` header. */
  readonly refresh: string | undefined;
  /** The pages that it lists, if it is a seed and a feed. */
  readonly entries?: readonly string[];
  readonly verdict: Verdict;
}

/** robots.txt is read for its rules, and is no page even where one links to it. */
const isRobotsFile = (url: string): boolean => url.endsWith('/robots.txt') && new URL(url).pathname === '/robots.txt';

export function* linksOf(
  { admission, frontier, traps }: Context,
  item: Item,
  { version, outlinks, headers, refresh, entries = [], verdict }: Found,
): Generator<Offer> {
  const { settings, clean } = admission.siteOf(item);
  const { site, depth, hops = 0, suspect } = item;
  const via = item.role === 'seed' ? [...(item.via ?? []), item.url] : undefined;
  if (version?.location)
    yield admission.admit({
      site,
      depth,
      url: version.location,
      role: item.role,
      hops: hops + 1,
      via,
      barren: item.barren,
      suspect,
    });
  const refreshed = version && isSuccess(version.status) && admission.isPage(item) && refreshTarget(refresh, item.url);
  if (refreshed && clean(refreshed) !== item.url)
    yield admission.admit({
      site,
      depth,
      url: clean(refreshed),
      role: 'page',
      hops: hops + 1,
      barren: item.barren,
      suspect,
    });
  // A feed lists pages from all over its host, whichever folder it lies in.
  for (const url of settings.scope === 'page' ? [] : entries) {
    const role = new URL(url).host === new URL(item.url).host ? 'listed' : 'page';
    yield admission.admit({ site, url: clean(url), role, depth: depth + 1 });
  }
  const isPage = admission.isPage(item) && version?.kind === 'html';
  if (!isPage && version?.kind !== 'stylesheet') return;

  const nofollow =
    !settings.ignoreRobots && (outlinks.nofollow || headerSaysNofollow(headers, agentNames(settings.userAgent)));
  const barren = verdict === 'fertile' || settings.trapLimits === false ? undefined : (item.barren ?? 0) + 1;
  const ahead = barren ? traps.probes.next(item, outlinks.links) : undefined;
  const page = (url: string, step: Pick<Item, 'depth' | 'hops'>): Offer => {
    const offer = admission.admit({ site, url: clean(url), role: 'page', barren, depth: step.depth, hops: step.hops });
    if (offer.refused) return offer;
    if (nofollow && !step.hops) return { ...offer, refused: 'nofollow' };
    if (!barren) return offer;
    const scout = url === ahead?.to ? ahead.scout : undefined;
    return { ...offer, item: { ...offer.item, scout, suspect: traps.suspicion(offer.item.url, verdict, barren) } };
  };
  for (const { url, role } of outlinks.resources) {
    if (role !== 'asset') yield page(url, { depth, hops: hops + 1 });
    else if (settings.assets !== false)
      yield admission.admit({ site, url: clean(url), role, depth: depth + 1, hops: isPage ? undefined : hops + 1 });
  }
  for (const { to } of outlinks.links)
    if (!frontier.isQueued(to) && !isRobotsFile(to)) yield page(to, { depth: depth + 1 });
}

/** The sitemaps that a robots.txt names. */
export function* namedSitemaps(
  { admission }: Context,
  { site, url: page }: Item,
  named: readonly string[],
): Generator<Offer> {
  for (const each of named) {
    const url = resolveUrl(each, new URL(page).origin);
    if (url) yield admission.admit({ site, url, role: 'sitemap', depth: 1 });
  }
}

/** The pages of a sitemap that is a seed are at depth 0, and under the scope `page` they are all that is fetched. */
export function* listedIn({ admission }: Context, item: Item, { isIndex, urls }: Sitemap): Generator<Offer> {
  const { site, depth, hops = 0 } = item;
  const { settings, clean } = admission.siteOf(item);
  const { origin } = new URL(item.url);
  for (const url of urls) {
    if (isIndex) yield admission.admit({ site, url, role: 'sitemap', depth, hops: hops + 1 });
    else
      yield admission.admit({
        site,
        url: clean(url),
        role: settings.scope === 'page' && url.startsWith(`${origin}/`) ? 'listed' : 'page',
        depth,
      });
  }
}
