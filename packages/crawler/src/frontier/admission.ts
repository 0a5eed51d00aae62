import { urlCleaner } from '@webtable/content';
import { anyGlob } from '@webtable/content/input';
import { normaliseUrl, pageKey, routeOf } from '@webtable/engine/web';
import type { Area } from '@webtable/history';
import { AreaIndex } from '@webtable/history/sites';
import type { SkipReason } from '../events.ts';
import { limits } from '../limits.ts';
import { isDocument, newAreas } from '../sites/scope.ts';
import type { StoredSite } from '../sites/settings.ts';
import { repeatsItself } from '../traps/traps.ts';
import type { Item, Offer } from './item.ts';

/** A site in a crawl. Its areas grow as its seed redirects. */
export interface CrawledSite extends StoredSite {
  areas: readonly Area[];
  /** Its URLs that are still in the queue are dropped. */
  readonly forgotten: boolean;
  readonly included: (url: string) => boolean;
  readonly excluded: (url: string) => boolean;
  readonly clean: (url: string) => string;
}

/** The one gate that each URL passes, or is refused at by name. */
export class Admission {
  /** All but those that were forgotten. */
  readonly sites: CrawledSite[] = [];
  readonly #bySeed = new Map<string, CrawledSite>();
  readonly #owners = new AreaIndex<CrawledSite | 'locked'>();

  /** `locked` sites need credentials that are absent, so their pages are kept from wider sites too. */
  constructor(sites: readonly StoredSite[], locked: readonly StoredSite[], forgotten: ReadonlySet<string>) {
    for (const site of sites) {
      const { include = [], exclude = [] } = site.settings;
      const crawled = {
        ...site,
        forgotten: forgotten.has(site.seed),
        included: include.length > 0 ? anyGlob(include) : () => true,
        excluded: anyGlob(exclude),
        clean: urlCleaner(site.rules),
      };
      this.#bySeed.set(site.seed, crawled);
      if (crawled.forgotten) continue;
      this.sites.push(crawled);
      for (const area of site.areas) this.#owners.add(area, crawled);
    }
    for (const { areas } of locked) for (const area of areas) this.#owners.add(area, 'locked');
  }

  siteOf({ site }: Pick<Item, 'site'>): CrawledSite {
    return this.#bySeed.get(site) as CrawledSite;
  }

  /** Returns whether the site is in this crawl, and any of the areas was new to it. */
  widen(seed: string, areas: readonly Area[]): boolean {
    const site = this.#bySeed.get(seed);
    if (!site || site.forgotten) return false;
    const added = newAreas(site.areas, areas);
    site.areas = [...site.areas, ...added];
    for (const area of added) this.#owners.add(area, site);
    return added.length > 0;
  }

  /** Whether what this URL leads to is wanted, as it is not for another site's asset or document. */
  isPage(item: Item): boolean {
    return (
      (item.role !== 'asset' && item.role !== 'document') ||
      this.#owner(pageKey(item.url), this.siteOf(item)) !== undefined
    );
  }

  /** A page passes to the narrowest site that holds it. A link out of scope may still be a document. */
  admit(item: Item): Offer {
    const key = pageKey(item.url);
    const from = this.siteOf(item);
    const owner = this.#owner(key, from);
    const site = item.role === 'page' && owner !== 'locked' ? (owner ?? from) : from;
    // A route is a page only where it can be drawn.
    if (
      routeOf(item.url) &&
      !(
        site.settings.render &&
        item.role !== 'asset' &&
        (owner || item.role !== 'page') &&
        !isDocument(normaliseUrl(item.url))
      )
    )
      return this.admit({ ...item, url: normaliseUrl(item.url) });
    if (item.role === 'seed')
      return { item, key, refused: (item.hops ?? 0) > limits.redirects ? 'redirect-loop' : undefined };
    if (owner === 'locked') return { item, key, refused: 'needs-credentials' };
    const refused = this.#refusal(item, site, owner !== undefined);
    const asDocument =
      (refused === 'out-of-scope' || refused === 'max-depth') &&
      from.settings.assets !== false &&
      isDocument(item.url) &&
      !routeOf(item.url);
    if (asDocument) return { item: { ...item, role: 'document' }, key, refused: undefined };
    return { item: site === from ? item : { ...item, site: site.seed }, key, refused };
  }

  #owner(key: string, from: CrawledSite): CrawledSite | 'locked' | undefined {
    const owners = this.#owners.find(key);
    return owners.includes(from) ? from : (owners[0] ?? (from.settings.scope === 'any' ? from : undefined));
  }

  #refusal(
    { url, role, depth, hops = 0 }: Item,
    { settings, included, excluded }: CrawledSite,
    inScope: boolean,
  ): SkipReason | undefined {
    const isPage = role === 'page' || role === 'listed';
    if (excluded(url)) return 'excluded';
    if (role === 'page' && !inScope) return 'out-of-scope';
    if (isPage && !included(url)) return 'excluded';
    if (hops > (role === 'sitemap' ? limits.sitemapDepth : limits.redirects)) return 'redirect-loop';
    if (settings.trapLimits !== false && repeatsItself(url)) return 'repeating-path';
    return isPage && depth > (settings.maxDepth ?? Infinity) ? 'max-depth' : undefined;
  }
}
