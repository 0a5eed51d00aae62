import type { Analysis, Source } from '@webtable/content';
import { candidates, formatTime, notFound, parseAddress, spellings } from '@webtable/content/input';
import {
  type Version as Cell,
  type Listing,
  type Page,
  type PagingOptions,
  type TimeOptions,
  WebtableError,
} from '@webtable/engine';
import { normaliseUrl, pageKey, routeOf, urlOf } from '@webtable/engine/web';
import { readAhead } from '../cluster.ts';
import { bodyWith, LostBody, readBody, requireBody } from '../record/bodies.ts';
import { readPng, screenshotOf } from '../record/screenshots.ts';
import { analyseVersion, requireDrawn, requireSource } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import { Timeline } from '../record/timeline.ts';
import type { Screenshot } from '../schema/drawings.ts';
import {
  type PageSummary,
  type StoredVersion,
  sameState,
  type Version,
  type Visit,
  withTime,
} from '../schema/model.ts';
import { areasOf, type Under } from '../schema/site.ts';
import type { Tables } from '../schema/tables.ts';
import { type Family, hasFamily, PageKeys, routesMeant } from './page-keys.ts';

/** A fetched URL, with its version in force. */
export interface PageInfo extends Version {
  readonly url: string;
  readonly key: string;
  /** How many it had by then. */
  readonly versions: number;
}

export interface ListOptions extends PagingOptions {
  readonly under?: Under;
  readonly at?: number;
}

export interface TimedVisit extends Visit {
  readonly time: number;
}

export async function lastSeenBefore(pages: Tables['pages'], key: string, time: number): Promise<number | undefined> {
  // Nearly always the visit just before, so the first read asks for no more.
  for (const limit of [1, undefined])
    for await (const { timestamp, value } of pages.versions(key, 'visit', '', { at: time - 1, limit }))
      if (value.state) return timestamp;
  return undefined;
}

function findsOther({ timestamp, value }: Cell<Visit>, version: Version | undefined): boolean {
  if (!value.state || value.dropped) return false;
  return !version || (version.time < timestamp && !sameState(value.state, version));
}

/** Reads pages and their versions. `at` is in microseconds since 1970, and means now when it is left out. A URL whose route is not stored means the page without it. */
export class Pages {
  readonly #tables: Tables;
  readonly #store: Store;
  readonly #keys: PageKeys;

  /** The same calls, for which a route that is not stored never stands for the page without it. */
  readonly exact: Pages;

  /** @internal */
  constructor(store: Store, exact = false) {
    this.exact = exact ? this : new Pages(store, true);
    this.#tables = store.tables;
    this.#store = store;
    this.#keys = new PageKeys(store.tables.pages, exact ? 'exact' : ['summary']);
  }

  /** A page of the fetched URLs in row order, 1000 unless `limit` says otherwise. */
  async list({ under, at, limit = 1000, ...paging }: ListOptions = {}): Promise<Page<PageInfo>> {
    const { pages } = this.#tables;
    const { items: rows, cursor } = await pages
      .scan({ ranges: areasOf(under), families: ['version'], at, limit, ...paging })
      .page();
    const items: PageInfo[] = [];
    const summaryOf = ({ key }: { key: string }) => pages.value(key, 'summary', '');
    for await (const [row, summary] of readAhead(this.#tables.db, rows, summaryOf)) {
      const [{ timestamp: time, value }] = row.versions('version', '') as [{ timestamp: number; value: StoredVersion }];
      let versions = summary?.versions ?? 1;
      if (at !== undefined && versions > 1)
        for await (const _ of pages.versions(row.key, 'version', '', { since: time + 1 })) versions--;
      items.push({ url: urlOf(row.key), key: row.key, ...value, time, versions });
    }
    return { items, cursor };
  }

  /** Every URL that has been visited, failed ones too. */
  visited(under?: Under, paging: PagingOptions = {}): Listing<PageSummary & { url: string; key: string }> {
    return this.#tables.pages
      .scan({ ranges: areasOf(under), families: ['summary'], ...paging })
      .map((row) => ({ url: urlOf(row.key), key: row.key, ...(row.value('summary', '') as PageSummary) }));
  }

  async summary(url: string): Promise<PageSummary | undefined> {
    return this.#tables.pages.value(await this.#keys.of(url), 'summary', '');
  }

  /** Newest first. */
  versions(url: string, options?: TimeOptions & PagingOptions): Listing<Version> {
    return this.#keys.listing(url, (key) => this.#tables.pages.versions(key, 'version', '', options).map(withTime));
  }

  /** Newest first. */
  visits(url: string, options?: TimeOptions & PagingOptions): Listing<TimedVisit> {
    return this.#keys.listing(url, (key) => this.#tables.pages.versions(key, 'visit', '', options).map(withTime));
  }

  /** The time of the last visit before `time` that did not fail. */
  async lastSeen(url: string, time: number): Promise<number | undefined> {
    return lastSeenBefore(this.#tables.pages, await this.#keys.of(url), time);
  }

  async version(url: string, at?: number): Promise<Version | undefined> {
    const version = await this.#tables.pages.version(await this.#keys.of(url), 'version', '', { at });
    return version && withTime(version);
  }

  /** The newest version within the times that is a change or, with `reverse`, the oldest. */
  async change(url: string, options: TimeOptions & Pick<PagingOptions, 'reverse'>): Promise<Version | undefined> {
    for await (const version of this.versions(url, options)) if (version.change) return version;
    return undefined;
  }

  /** As `version`, but throws `NOT_FOUND` with the reason why there is none, and `CORRUPT` if damage has taken it. */
  async requireVersion(url: string, at?: number): Promise<Version> {
    const seen = await this.#tables.pages.version(await this.#keys.of(url), 'visit', '', { at });
    const version = await this.version(url, at);
    if (
      seen &&
      findsOther(seen, version) &&
      (await this.visits(url, { at, limit: 1 }).toArray())[0]?.time === seen.timestamp
    )
      throw new WebtableError(
        'CORRUPT',
        `The version of ${url} that was seen at ${formatTime(seen.timestamp)} is missing. "webtable reindex" makes it again.`,
      );
    if (version) return version;
    const [first] = await this.versions(url, { reverse: true, limit: 1 }).toArray();
    if (first)
      throw notFound(
        `${url} was first stored at ${formatTime(first.time)}, which is after ${formatTime(at as number)}.`,
      );
    const [visit] = await this.visits(url, { limit: 1 }).toArray();
    throw notFound(
      visit ? `${url} is not stored, because no visit has succeeded. ${visit.message}` : `${url} is not stored.`,
    );
  }

  /** The bytes of the version in force at a time. Throws an error that `isLostBody` knows rather than give any others. */
  async body(url: string, wanted: Pick<Version, 'time'> & Partial<Version>): Promise<Buffer> {
    return requireBody(this.#tables, await this.#keys.of(url), wanted);
  }

  /** Whether a version's bytes are no longer stored. */
  async isLost(url: string, version: Version): Promise<boolean> {
    return !(await readBody(this.#tables, await this.#keys.of(url), version));
  }

  /** A version's title, text and links, under the rules that its site has now. */
  async read(url: string, version: Pick<Version, 'time' | 'type'>): Promise<Analysis> {
    return analyseVersion(this.#store, await this.#keys.of(url), version);
  }

  /** What a version's text and links are read from: its drawn page if it has one, and otherwise its body. */
  async source(url: string, version: Version): Promise<Source> {
    return requireSource(this.#tables, await this.#keys.of(url), version);
  }

  /**
   * Two versions as they are to be given to `read` for a comparison. At a change where the page starts or stops being
   * drawn, they are both as served, or the earlier is the last that was drawn. Otherwise they are the very ones given.
   */
  async comparable(url: string, from: Version, to: Version): Promise<readonly [from: Version, to: Version]> {
    const key = await this.#keys.of(url);
    return new Timeline(this.#tables, key, await this.#store.sites.rulesFor(key)).comparable(from, to);
  }

  /** A version's drawn page, as UTF-8. Throws `NOT_FOUND` if it has none, or an error that `isLostBody` knows. */
  async drawn(url: string, version: Pick<Version, 'time' | 'drawn'>): Promise<Buffer> {
    return requireDrawn(this.#tables, await this.#keys.of(url), version);
  }

  /** The screenshot that shows a version, if one is kept. Versions with no change between them share one. */
  async screenshot(url: string, version: Pick<Version, 'time'>): Promise<Screenshot | undefined> {
    return screenshotOf(this.#tables, await this.#keys.of(url), version);
  }

  /** All that are kept of a page, newest first. */
  async screenshots(url: string, options?: TimeOptions): Promise<Screenshot[]> {
    const drawings = await this.#tables.drawings.find();
    return (
      drawings
        ?.versions(await this.#keys.of(url), 'screenshot', '', options)
        .map(withTime)
        .toArray() ?? []
    );
  }

  /** A screenshot's bytes. Throws an error that `isLostBody` knows if they are gone. */
  async png(url: string, screenshot: Screenshot): Promise<Buffer> {
    const key = await this.#keys.of(url);
    const png = await readPng(this.#tables, key, screenshot);
    if (!png) throw new LostBody(key, screenshot.time, 'screenshot');
    return png;
  }

  /** Any stored body with this SHA-1 in base 32. */
  bodyWith(sha1: string): Promise<Buffer | undefined> {
    return bodyWith(this.#tables, sha1);
  }

  /** The visited URLs that differ from this one only by scheme or `www.`. */
  async twins(url: string): Promise<string[]> {
    const [own, route] = [normaliseUrl(url), routeOf(urlOf(await this.#keys.of(url)))];
    return this.#having(
      spellings(own)
        .flat()
        .filter((each) => each !== own)
        .map((each) => each + route),
      'summary',
    );
  }

  /**
   * The URL that a person means by `cnn.com/a`: the one visited URL that fits or, failing that, the one that is linked
   * to. Throws `NOT_FOUND`, naming the choices if there are several.
   */
  async resolve(typed: string): Promise<string> {
    const groups = candidates(typed);
    for (const route of [...routesMeant(routeOf(parseAddress(typed).url)), ''])
      for (const family of ['version', 'summary', 'anchor'] as const)
        for (const urls of groups) {
          const found = await this.#having(
            urls.map((url) => url + route),
            family,
          );
          if (found.length > 1) throw notFound(`${typed} could be ${found.join(' or ')}; name one.`);
          if (found[0]) return found[0];
        }
    const near = await this.twins(groups[0]?.[0] as string);
    throw notFound(
      `${typed.trim()} is not stored${near.length > 0 ? `, but ${near.join(' and ')} ${near.length > 1 ? 'are' : 'is'}` : ''}.`,
    );
  }

  async #having(urls: readonly string[], family: Family): Promise<string[]> {
    const found: string[] = [];
    for (const url of urls) if (await hasFamily(this.#tables.pages, pageKey(url), family)) found.push(url);
    return found;
  }
}
