import type { Metadata, Weighed } from '@webtable/content';
import { notFound } from '@webtable/content/input';
import { type Database, type Listing, WebtableError } from '@webtable/engine';
import { pageKey, rowKey, urlOf } from '@webtable/engine/web';
import type { Capture } from '@webtable/warc';
import { Alerts } from './alerts/alerts.ts';
import { Failures, type WorkOptions } from './derived/failures.ts';
import { readDifference } from './derived/feed/difference.ts';
import type { Trimmed } from './derived/retention.ts';
import { helpIndex } from './derived/search/builders.ts';
import { KeptDocuments } from './derived/search/documents.ts';
import {
  type ReindexOptions,
  type Retained,
  type RetainOptions,
  type UpdateOptions,
  Updater,
} from './derived/updater.ts';
import { Erasures } from './erase/erasures.ts';
import { keysToPurge } from './erase/purge.ts';
import { removePage } from './erase/remove-page.ts';
import type { FieldValue, ValueOptions } from './fields/values.ts';
import {
  type Change,
  type ChangeOptions,
  type DescribedChange,
  describeChange,
  listChanges,
} from './queries/changes.ts';
import { Clock } from './queries/clock.ts';
import { type ComparedPage, comparePages, type PartDifference } from './queries/compare.ts';
import { type DamagedPage, damagedPages } from './queries/damage.ts';
import { type DiffOptions, diffText, type TextDiff } from './queries/diff.ts';
import { valuesAcrossSwitches } from './queries/drawn-values.ts';
import { type Feed, type FeedOptions, type FeedPages, readFeed, readFeedPages } from './queries/feed/feed.ts';
import { type HostInfo, listHosts } from './queries/hosts.ts';
import { LinkChecks } from './queries/link-checks.ts';
import { Links } from './queries/links.ts';
import { metadataOf } from './queries/metadata.ts';
import { PageKeys } from './queries/page-keys.ts';
import { Pages } from './queries/pages.ts';
import { Reports } from './queries/reports/reports.ts';
import { type SearchOptions, type SearchResults, searchPages } from './queries/search/search.ts';
import { type Recorded, type RecordOptions, record } from './record/record.ts';
import { addScreenshot } from './record/screenshots.ts';
import { wasEverDrawn } from './record/sources.ts';
import { newStore, type Store } from './record/store.ts';
import { type Redated, type RedateOptions, redate } from './redate.ts';
import type { Difference } from './schema/feed.ts';
import type { Version } from './schema/model.ts';
import type { Site } from './schema/site.ts';
import { openTables, type Tables } from './schema/tables.ts';
import type { Sites } from './sites/sites.ts';

/**
 * Pages over time, in a database. Times are microseconds since 1970. Open one for each database that you write.
 *
 * @example
 * const history = await History.open(await open('webtable-data'));
 * const version = await history.pages.requireVersion('https://example.org/', parseTime('2024-06-30', 'end'));
 */
export class History {
  readonly db: Database;
  readonly pages: Pages;
  readonly links: Links;
  readonly linkChecks: LinkChecks;
  readonly sites: Sites;
  readonly clock: Clock;
  readonly reports: Reports;
  readonly alerts: Alerts;
  readonly erasures: Erasures;
  readonly #store: Store;
  readonly #updater: Updater;
  readonly #documents = new KeptDocuments();

  private constructor(tables: Tables) {
    this.#store = newStore(tables);
    this.#updater = new Updater(this.#store);
    this.db = tables.db;
    this.sites = this.#store.sites;
    this.clock = new Clock(tables);
    this.pages = new Pages(this.#store);
    this.links = new Links(tables);
    this.linkChecks = new LinkChecks(tables);
    this.reports = new Reports(this.#store);
    this.alerts = new Alerts(this.#store, this.clock);
    this.erasures = new Erasures(this.#store, this.#updater);
  }

  /** Creates the tables if `db` may be written, and otherwise throws `NOT_FOUND` if it has none. */
  static async open(db: Database): Promise<History> {
    try {
      return new History(await openTables(db));
    } catch (error) {
      throw error instanceof WebtableError && error.code === 'NOT_FOUND'
        ? notFound('Nothing has been crawled or imported into this database.')
        : error;
    }
  }

  /** Stores a capture from any time, atomically. Recording it again changes nothing. */
  record(capture: Capture, options?: RecordOptions): Promise<Recorded> {
    return record(this.#store, capture, options, (crawl, novelty) => this.alerts.notesFor(crawl, novelty));
  }

  /**
   * Adds a PNG to the stored visit at a time. Resolves to false, and stores nothing, if no visit found content at that time
   * or the page has a screenshot since its last change.
   */
  addScreenshot(url: string, time: number, png: Uint8Array): Promise<boolean> {
    return addScreenshot(this.#store, pageKey(url), time, png);
  }

  /**
   * Applies retention and changed rules, and brings the feed and the search index up to date. Call it after a series of calls to
   * `record`, `erase` or `sites.save`. Work that a crash or the signal cuts off is done by the next call.
   */
  updateDerived(options: UpdateOptions = {}): Promise<void> {
    return this.#updater.update(options);
  }

  /**
   * On a cluster, does one piece of the search index for whichever process is updating it, and resolves to whether there
   * was one. A call of `updateDerived` that waits for another process does so by itself.
   */
  helpIndex({ signal }: { readonly signal?: AbortSignal } = {}): Promise<boolean> {
    return helpIndex(this.#store, signal);
  }

  /** @deprecated Use `updateDerived`. */
  settle(options: UpdateOptions = {}): Promise<void> {
    return this.updateDerived(options);
  }

  /** Rebuilds all that comes from the stored visits and bodies, under today's analyser and rules. */
  reindex(options: ReindexOptions = {}): Promise<{ pages: number; versions: number }> {
    return this.#updater.reindex(options);
  }

  /** Removes the versions of a stored site's pages that are past the `retention` given with it. */
  retain(site: Retained, options: RetainOptions = {}): Promise<Trimmed> {
    return this.#updater.retain(site, options);
  }

  /** Removes all that was stored of one page, and resolves to whether there was anything. Links to it stay. */
  async erase(url: string): Promise<boolean> {
    const { tables } = this.#store;
    const [route, page] = [pageKey(url), rowKey(url)];
    // Where pages are drawn, a route that is not stored must not erase the page without it.
    const hasRoutes = route !== page && ((await this.pages.exact.summary(url)) || (await wasEverDrawn(tables, page)));
    const key = hasRoutes ? route : page;
    return removePage(this.#store, key);
  }

  /**
   * Erases the pages that a site owns, with the assets that no other page uses, and resolves to their number. Those that
   * another site owns too, or instead, stay.
   * If some cannot be erased, it throws after the rest have been. `onFailure` is for the `updateDerived` that follows.
   */
  purge(site: Site, options: WorkOptions = {}): Promise<number> {
    return Failures.during({ signal: options.signal }, async (failures) => {
      let erased = 0;
      for (const key of await keysToPurge(this.#store, site, options.signal))
        if (await failures.attempt(key, 'remove', () => this.erase(urlOf(key)))) erased++;
      await this.updateDerived({ ...options, now: -Infinity });
      return erased;
    });
  }

  /** The pages with a lost body or a missing version. It reads every body, and works on a read-only database. */
  damaged(): AsyncGenerator<DamagedPage> {
    return damagedPages(this.#store.tables);
  }

  /** Moves the visits that `clock.check` finds in the future to the times that their servers gave. */
  redate(options: RedateOptions = {}): Promise<Redated> {
    return redate(this.#store, this.clock, this.#updater, options);
  }

  /** The visited hosts with their counts, in row order, from the first after the key `after`. */
  hosts(after?: string): AsyncGenerator<HostInfo> {
    return listHosts(this.#store.tables, after);
  }

  /** Newest first, one for each page. */
  changes(options?: ChangeOptions): Listing<Change & Weighed> {
    return listChanges(this.#store.tables, options);
  }

  /** Adds the page's title, and the last time that it was seen as it was. */
  describe(change: Change): Promise<DescribedChange> {
    return describeChange(this.#store.tables, change);
  }

  /** What went and came in a page's change of the kind `changed` at a time, with the edits that made it major first. */
  async difference(url: string, time: number): Promise<Difference> {
    return readDifference(this.#store, await new PageKeys(this.#store.tables.pages, ['summary']).of(url), time);
  }

  /** Newest first, with one entry for a site's first crawl, one edit on many pages, or a host that is down. */
  feed(options: FeedOptions = {}): Promise<Feed> {
    return readFeed(this.#store, options);
  }

  /** The pages of one entry of the feed. Throws `NOT_FOUND` if there is no such entry. */
  feedPages(id: string, options: Omit<FeedOptions, 'kinds'> = {}): Promise<FeedPages> {
    return readFeedPages(this.#store.tables, id, options);
  }

  /**
   * The pages that have all of the words and `"phrases"`, best first. It also reads `-word` and `site:example.org`.
   *
   * @example
   * const { items } = await history.search('"never sell" site:example.org', { at: parseTime('2021', 'end') });
   */
  search(query: string, options: SearchOptions = {}): Promise<SearchResults> {
    return searchPages(this.#store.tables, this.#documents, query, options);
  }

  /** Each value that a field has taken, newest first. */
  values(options?: ValueOptions): Promise<FieldValue[]> {
    return valuesAcrossSwitches(this.#store, options);
  }

  /** A version's indexability, canonical, description and hreflang. Undefined for a redirect or an error. */
  metadata(url: string, version: Version, at?: number): Promise<Metadata | undefined> {
    return metadataOf(this.#store, pageKey(url), version, at);
  }

  /** The parts in which two pages differ. A URL on either one's host counts only by its path. */
  compare(first: ComparedPage, second: ComparedPage): Promise<PartDifference[]> {
    return comparePages(this.#store, first, second);
  }

  /** How the visible text differs between two times, or by default in the last change. */
  diff(url: string, times: DiffOptions = {}): Promise<TextDiff> {
    return diffText(this.pages, url, times);
  }
}
