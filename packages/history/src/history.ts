import { contentLimits } from '@webtable/content';
import { invalid, notFound, quote } from '@webtable/content/input';
import { type Database, type Listing, WebtableError } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import type { Capture } from '@webtable/warc';
import { Clock } from './clock/clock.ts';
import { type Redated, type RedateOptions, redate } from './clock/redate.ts';
import { type DiffOptions, diffText, type TextDiff } from './diff/versions.ts';
import { type Feed, type FeedOptions, type FeedPages, readFeed, readFeedPages } from './feed/feed.ts';
import {
  type Change,
  type ChangeOptions,
  type DescribedChange,
  describeChange,
  listChanges,
} from './queries/changes.ts';
import { type DamagedPage, damagedPages } from './queries/damage.ts';
import { type HostInfo, listHosts } from './queries/hosts.ts';
import { Links } from './queries/links.ts';
import { Pages } from './queries/pages.ts';
import { prune } from './recording/prune.ts';
import { type Recorded, type RecordOptions, record } from './recording/record.ts';
import { Turns } from './recording/turns.ts';
import { KeptDocuments } from './search/documents.ts';
import { RecentTexts } from './search/recent-texts.ts';
import { type SearchOptions, type SearchResults, searchPages } from './search/search.ts';
import { Failures, type WorkOptions } from './settling/failures.ts';
import type { Trimmed } from './settling/retention.ts';
import {
  type Parts,
  type ReindexOptions,
  type Retained,
  type RetainOptions,
  type SettleOptions,
  Settler,
} from './settling/settler.ts';
import type { Site } from './sites/site.ts';
import { Sites } from './sites/sites.ts';
import { openTables, type Tables } from './tables.ts';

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
  readonly sites: Sites;
  readonly clock: Clock;
  readonly #tables: Tables;
  readonly #turns = new Turns();
  readonly #documents = new KeptDocuments();
  readonly #parts: Parts;
  readonly #settler: Settler;

  private constructor(tables: Tables) {
    this.db = tables.db;
    this.#tables = tables;
    this.sites = new Sites(tables);
    this.clock = new Clock(tables);
    this.pages = new Pages(tables, this.sites);
    this.links = new Links(tables);
    this.#parts = { tables, sites: this.sites, pages: this.pages, turns: this.#turns, recent: new RecentTexts() };
    this.#settler = new Settler(this.#parts);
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
  async record(capture: Capture, options?: RecordOptions): Promise<Recorded> {
    const key = rowKey(capture.url);
    if (capture.url.length > contentLimits.urlBytes)
      throw invalid(`${quote(capture.url)} is longer than the limit of ${contentLimits.urlBytes} bytes for a URL.`);
    if (!Number.isSafeInteger(capture.time))
      throw invalid(`A capture's time must be whole microseconds since 1970, not ${capture.time}.`);
    const recorded = await this.#turns.take(key, async () =>
      record(this.#tables, key, capture, await this.sites.rulesFor(key), options),
    );
    if (recorded.version && recorded.text && options?.index !== false)
      this.#parts.recent.keep(key, recorded.version, recorded.text);
    return recorded;
  }

  /**
   * Applies retention and changed rules, and brings the feed and the search index up to date. Call it after a run of
   * `record`, `erase` or `sites.save`. Work that a crash or the signal cuts off is done by the next call.
   */
  settle(options: SettleOptions = {}): Promise<void> {
    return this.#settler.settle(options);
  }

  /** Rebuilds all that comes from the stored visits and bodies, under today's analyser and rules. */
  reindex(options: ReindexOptions = {}): Promise<{ pages: number; versions: number }> {
    return this.#settler.reindex(options);
  }

  /** Removes the versions of a stored site's pages that are past the `retention` given with it. */
  retain(site: Retained, options: RetainOptions = {}): Promise<Trimmed> {
    return this.#settler.retain(site, options);
  }

  /** Removes all that was stored of one page, and resolves to whether there was anything. Links to it stay. */
  erase(url: string): Promise<boolean> {
    const key = rowKey(url);
    return this.#turns.take(key, () => prune(this.#tables, key, { before: Infinity }));
  }

  /**
   * Erases the pages that a site owns, and resolves to their number. Those of a narrower site within it stay.
   * If some cannot be erased, it throws after the rest have been. `onFailure` is for the `settle` that follows.
   */
  purge({ seed, areas }: Site, options: WorkOptions = {}): Promise<number> {
    return Failures.during({ signal: options.signal }, async (failures) => {
      let erased = 0;
      for await (const { url, key } of this.pages.visited(areas)) {
        if ((await this.sites.ownerOf(key))?.seed !== seed) continue;
        if (await failures.attempt(key, 'remove', () => this.erase(url))) erased++;
      }
      await this.settle(options);
      return erased;
    });
  }

  /** The pages with a lost body or a missing version. It reads every body, and works on a read-only database. */
  damaged(): AsyncGenerator<DamagedPage> {
    return damagedPages(this.#tables);
  }

  /** Moves the visits that `clock.check` finds in the future to the times that their servers gave. */
  redate(options: RedateOptions = {}): Promise<Redated> {
    return redate(this, this.#settler, options);
  }

  /** The visited hosts with their counts, in row order, from the first after the key `after`. */
  hosts(after?: string): AsyncGenerator<HostInfo> {
    return listHosts(this.#tables, after);
  }

  /** Newest first, one for each page. */
  changes(options?: ChangeOptions): Listing<Change> {
    return listChanges(this.#tables, options);
  }

  /** Adds the page's title, and the last time that it was seen as it was. */
  describe(change: Change): Promise<DescribedChange> {
    return describeChange(this.#tables, change);
  }

  /** Newest first, with one entry for a site's first crawl, one edit on many pages, or a host that is down. */
  feed(options: FeedOptions = {}): Promise<Feed> {
    return readFeed(this.#parts, options);
  }

  /** The pages of one entry of the feed. Throws `NOT_FOUND` if there is no such entry. */
  feedPages(id: string, options: Omit<FeedOptions, 'kinds'> = {}): Promise<FeedPages> {
    return readFeedPages(this.#tables, id, options);
  }

  /**
   * The pages that have all of the words and `"phrases"`, best first. It also reads `-word` and `site:example.org`.
   *
   * @example
   * const { items } = await history.search('"never sell" site:example.org', { at: parseTime('2021', 'end') });
   */
  search(query: string, options: SearchOptions = {}): Promise<SearchResults> {
    return searchPages(this.#tables, this.#documents, query, options);
  }

  /** How the visible text differs between two times, or by default in the last change. */
  diff(url: string, times: DiffOptions = {}): Promise<TextDiff> {
    return diffText(this.pages, url, times);
  }
}
