import type { Page } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import type { Store } from '../../record/store.ts';
import { PERIODS, type Period } from '../../schema/counters.ts';
import type { Version } from '../../schema/model.ts';
import { LinkChecks } from '../link-checks.ts';
import { PageKeys } from '../page-keys.ts';
import { Pages } from '../pages.ts';
import { type Activity, type ActivityOptions, daysUntil, listActivity, sumCounts } from './activity.ts';
import { Background, type ReportStatus } from './background.ts';
import {
  type BacklinkHistory,
  type BacklinkOptions,
  backlinkHistory,
  type LinkedFromOptions,
  linkedFrom,
} from './backlink-history.ts';
import { type BlamedLine, blame } from './blame.ts';
import { siteDays, sitesOf } from './ports.ts';
import { compareSites, type SiteComparison } from './site-comparison.ts';
import { type PageState, readState } from './site-rows.ts';
import { type SiteReport, surveySite } from './site-survey.ts';
import { type TimelineMarks, timelineMarks } from './timeline-marks.ts';
import { listVisited, type VisitedOptions, type VisitedUrl } from './visited-urls.ts';

const siteName = (host: string): string => new URL(`https://${host}/`).host;

/**
 * Questions about whole sites, and about a page's whole life. Those that read a great deal run in the background and
 * are kept; they wait up to `waitMs`, and then answer with what they have. If you have asked for one of
 * those, call `close` before you close the database.
 *
 * @example
 * const { value } = await history.reports.site('example.org');
 */
export class Reports {
  readonly #store: Store;
  readonly #pages: Pages;
  readonly #sites = new Background<SiteReport>(({ rows, broken }) => rows.length + broken.length);
  readonly #comparisons = new Background<SiteComparison>(({ paths }) => paths.length);
  readonly #blames = new Background<BlamedLine[]>((lines) => lines.length);

  /** @internal */
  constructor(store: Store) {
    this.#store = store;
    this.#pages = new Pages(store);
  }

  /** @deprecated Use `history.reports`. This gives a separate one, which is closed separately. */
  static async open(history: { readonly reports: Reports }): Promise<Reports> {
    return new Reports(history.reports.#store);
  }

  /** The whole days or minutes that had any activity and overlap the times given, oldest first. */
  activity(period: Period, options?: ActivityOptions): Promise<Activity[]> {
    return listActivity(this.#store.tables, period, options);
  }

  /** The days of one reversed host name, or of all, up to the end of the minute that holds `at`. */
  days(key?: string, at?: number): Promise<Activity[]> {
    return daysUntil(this.#store.tables, key, at);
  }

  /** The sites that have been visited under a host's name: `name` for the default ports, and `name:port` for each other. */
  ports(host: string): Promise<string[]> {
    return sitesOf(this.#store.tables, host);
  }

  /** As `days`, for one of those sites. A name that was visited on no default port stands for all of its ports. */
  siteDays(host: string, at?: number): Promise<Activity[]> {
    return siteDays(this.#store.tables, host, at);
  }

  /** As `pages.list`, with what each URL's latest visit found, and with the URLs that had only ever failed. */
  visited(options: VisitedOptions = {}): Promise<Page<VisitedUrl>> {
    return listVisited(this.#store.tables, this.#pages, options);
  }

  /** What a URL's latest visit found, if it had one by then. */
  async state(url: string, at?: number): Promise<PageState | undefined> {
    return readState(this.#store.tables, await new PageKeys(this.#store.tables.pages, ['summary']).of(url), at);
  }

  timeline(url: string): Promise<TimelineMarks | undefined> {
    return timelineMarks(this.#pages, url);
  }

  backlinks(url: string, options: BacklinkOptions = {}): Promise<Page<BacklinkHistory>> {
    return backlinkHistory(this.#store.tables, url, options);
  }

  /** The other pages that link to a URL, in row order. */
  linkedFrom(url: string, options: LinkedFromOptions): Promise<{ from: string; text: string }[]> {
    return linkedFrom(this.#store.tables, url, options);
  }

  /** @deprecated Use `linkedFrom`. */
  carriers(url: string, options: LinkedFromOptions): Promise<{ from: string; text: string }[]> {
    return this.linkedFrom(url, options);
  }

  /** `host` is a name, or a name and a port. */
  async site(host: string, at?: number, waitMs = Infinity): Promise<ReportStatus<SiteReport>> {
    const [site, { moment, revision }] = [siteName(host), await this.#stateAt(at)];
    return this.#sites.get(`${site} ${moment}`, revision, waitMs, (pace) =>
      surveySite(this.#store, site, moment, pace),
    );
  }

  /** Compares two sites path by path. A URL on either one's host counts only by its path. */
  async compare(first: string, second: string, at?: number, waitMs = Infinity): Promise<ReportStatus<SiteComparison>> {
    const hosts = [siteName(first), siteName(second)] as const;
    const { moment, revision } = await this.#stateAt(at);
    const { sites } = this.#store;
    const rules = [
      (await sites.list()).map((site) => site.rules),
      await Promise.all(hosts.map((host) => sites.hostRules(host))),
    ];
    return this.#comparisons.get(`${hosts} ${moment}`, revision + JSON.stringify(rules), waitMs, (pace) =>
      compareSites(this.#store, hosts, moment, pace),
    );
  }

  async blame(url: string, version: Version, waitMs = Infinity): Promise<ReportStatus<BlamedLine[]>> {
    const [pages, { sites, tables }] = [this.#pages, this.#store];
    const revision = JSON.stringify([
      (await pages.summary(url))?.versions,
      await sites.rulesFor(pageKey(url)),
      tables.db.timesReplaced(),
    ]);
    return this.#blames.get(`${url} ${version.time}`, revision, waitMs, (pace) => blame(pages, url, version, pace));
  }

  /** Whether any report is being worked out, or waits for its turn. */
  get isWorking(): boolean {
    return this.#sites.isWorking || this.#comparisons.isWorking || this.#blames.isWorking;
  }

  /** Stops the reports that are being worked out. `site`, `compare` and `blame` then start no more. */
  async close(): Promise<void> {
    await Promise.all([this.#sites.close(), this.#comparisons.close(), this.#blames.close()]);
  }

  /**
   * What a report as of a time depends on. Two times with nothing recorded between them have one `moment`, so "7d" does
   * not start a new report at every request.
   */
  async #stateAt(at: number | undefined): Promise<{ moment: number | undefined; revision: string }> {
    const { tables } = this.#store;
    const [days, checked] = [await this.days(undefined, at), await new LinkChecks(tables).lastMinute(at)];
    const revision = JSON.stringify([sumCounts(days), checked, tables.db.timesReplaced()]);
    if (at === undefined) return { moment: at, revision };
    const lastDay = days.at(-1);
    const minute = lastDay && (await this.activity('minute', { since: lastDay.time, until: at })).at(-1);
    if (!minute) return { moment: Number.MIN_SAFE_INTEGER, revision };
    return { moment: Math.min(at, Math.max(minute.time, checked?.time ?? minute.time) + PERIODS.minute - 1), revision };
  }
}
