// A page that is stored for the first time may have been there all along. The links that led to it show whether it was.
import { isOutdated, type Outlinks } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { pageKey } from '@webtable/engine/web';
import { unlessLost } from '../record/bodies.ts';
import { asServed } from '../record/drawing-switch.ts';
import { analyseVersion } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import { type Version, withTime } from '../schema/model.ts';
import type { Site } from '../schema/site.ts';
import { limits } from './limits.ts';
import { endOfRedirects, type Redirects } from './redirects.ts';
import type { WatchedSettings } from './watchers.ts';

/**
 * Why an old page was not stored before.
 * - `unread`: its link was not read, by an earlier release or without a browser.
 * - `unreached`: the first versions of pages lead to it from a seed, but a fault or a limit kept the first crawl from it.
 */
export type Missed = 'unread' | 'unreached';

const keysOf = (outlinks: Outlinks | undefined): string[] =>
  outlinks
    ? [...outlinks.links.map(({ to }) => to), ...outlinks.resources.map(({ url }) => url)].map((url) => pageKey(url))
    : [];

/** Whether no earlier crawl of a site has got as far as its first page. */
export async function isFirstCrawl(
  store: Store,
  { seed, settings }: Site<WatchedSettings | undefined>,
): Promise<boolean> {
  if (settings?.crawledAt === undefined) return true;
  const { pages } = store.tables;
  const key = pageKey((await endOfRedirects(store, pageKey(seed))) ?? seed);
  const since = settings.crawledAt;
  const [last, next] = await pages.versions(key, 'visit', '', { since, reverse: true, limit: 2 }).toArray();
  // A seed that goes on failing must not silence the pages that a sitemap lists.
  if (!last || last.value.state || (next && !next.value.state)) return false;
  return !(await pages.version(key, 'version', '', { at: last.timestamp }));
}

/** It keeps what it has read, so one of these serves for one crawl. When in doubt, a page is new. */
export class OldPages {
  readonly #store: Store;
  readonly #redirects: Redirects;
  readonly #known = new Map<string, Missed>();
  readonly #unreadBySeed = new Map<string, Promise<Set<string>>>();
  /** The links of the versions that were read last, since one page often leads to many new ones. */
  readonly #links = new Map<string, Promise<Set<string>>>();

  constructor(store: Store, redirects: Redirects) {
    this.#store = store;
    this.#redirects = redirects;
  }

  /** For a page whose first version is being stored. Undefined if it is news. */
  async whyMissed(key: string): Promise<Missed | undefined> {
    const visits = await this.#store.tables.pages
      .versions(key, 'visit', '', { limit: limits.missedVisits + 1 })
      .toArray();
    // It is news that a page answers at last, if it was gone, closed to us, or down for long.
    const isOpening = visits.some(({ value: { state, status } }) => state || status === 401 || status === 403);
    if (isOpening || visits.length > limits.missedVisits) return undefined;
    const why = await this.#trace(key);
    if (why) this.#known.set(key, why);
    return why;
  }

  /** Goes back from a page through those that have led to it since their own first versions. */
  async #trace(start: string): Promise<Missed | undefined> {
    const { tables, sites } = this.#store;
    const keys = new Set([start]);
    let found: Missed | undefined;
    for (const key of keys) {
      const known = this.#known.get(key);
      if (known === 'unread') return known;
      const covering = await sites.covering(key);
      if (known || covering.some(({ seed }) => pageKey(seed) === key)) {
        found = 'unreached';
        continue;
      }
      const anchors = await tables.pages.columns(key, 'anchor', { limit: limits.tracedLinks }).toArray();
      const sources = anchors.flatMap(({ qualifier, timestamp, value }) =>
        value ? [{ from: qualifier, at: timestamp }] : [],
      );
      if (sources.length === 0) {
        for (const site of covering) if ((await this.#unreadIn(site)).has(key)) return 'unread';
        for (const from of await this.#redirects.to(key)) sources.push({ from, at: Number.MAX_SAFE_INTEGER });
      }
      for (const { from, at } of sources.slice(0, limits.tracedLinks)) {
        const [version, before] = await tables.pages
          .versions(from, 'version', '', { at, limit: 2 })
          .map(withTime)
          .toArray();
        if (version && (await this.#wasUnread(key, from, version, before))) return 'unread';
        if (version?.change === 'new' && !before && keys.size < limits.tracedPages) keys.add(from);
      }
    }
    return found;
  }

  /** Whether the link to `key` that is stored with a version of `from` was there before it could be read. */
  async #wasUnread(key: string, from: string, version: Version, before: Version | undefined): Promise<boolean> {
    const { pages } = this.#store.tables;
    // A reindex dates a feed's links back. Had they been read at the time, the page would have been tried since.
    if (version.kind === 'text' && (await pages.version(from, 'visit', '', { since: version.time + 1 })))
      return !(await pages.version(key, 'visit', '', {
        at: ((await pages.value(from, 'summary', ''))?.lastVisit ?? 0) - 1,
      }));
    if (!before || !isSuccess(before.status)) return false;
    if (isOutdated(before) && (await this.#linksOf(from, before)).has(key)) return true;
    if (!version.drawn || before.drawn) return false;
    for await (const { value } of pages.versions(from, 'version', '', { at: before.time }))
      if (value.drawn) return false;
    return !(await this.#linksOf(from, asServed(version))).has(key);
  }

  #linksOf(key: string, version: Version): Promise<Set<string>> {
    const name = `${key} ${version.time}`;
    const links =
      this.#links.get(name) ??
      unlessLost(analyseVersion(this.#store, key, version)).then((read) => new Set(keysOf(read?.outlinks)));
    if (this.#links.size >= limits.tracedPages) this.#links.clear();
    this.#links.set(name, links);
    return links;
  }

  /** Where a site's pages lead that an earlier release stored. The links that it missed are followed, but not stored. */
  #unreadIn(site: Site): Promise<Set<string>> {
    const unread = this.#unreadBySeed.get(site.seed) ?? this.#readOutdated(site);
    this.#unreadBySeed.set(site.seed, unread);
    return unread;
  }

  async #readOutdated({ areas }: Site): Promise<Set<string>> {
    const { pages } = this.#store.tables;
    const unread = new Set<string>();
    for await (const row of pages.scan({ ranges: areas, families: ['version'] })) {
      const [version] = row.columns('version').map(withTime);
      if (!version || !isOutdated(version) || !isSuccess(version.status)) continue;
      if (version.kind !== 'html' && version.kind !== 'text') continue;
      const stored = new Set(keysOf(await pages.value(row.key, 'outlinks', '')));
      for (const key of await this.#linksOf(row.key, version)) if (!stored.has(key)) unread.add(key);
    }
    return unread;
  }
}
