import type { Page, PagingOptions } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import type { History } from '../history.ts';
import type { Version } from '../model.ts';
import { hostKey, openTables, type Tables } from '../tables.ts';
import { type Activity, type ActivityOptions, daysUntil, listActivity, sumCounts } from './activity.ts';
import { Background, type Standing } from './background.ts';
import { type BacklinkHistory, backlinkHistory, type CarrierOptions, carriers } from './backlink-history.ts';
import { type BlamedLine, blame } from './blame.ts';
import { type PageState, readState } from './page-state.ts';
import { type SiteReport, surveySite } from './site-report.ts';
import { PERIODS, type Period } from './tally.ts';
import { type TimelineMarks, timelineMarks } from './timeline-marks.ts';

/**
 * Questions about whole sites, and about a page's whole life. Those that read a great deal run in the background and
 * are kept; they wait up to `waitMs`, and then answer with what they have. Close it before the database.
 *
 * @example
 * const { value } = await (await Reports.open(history)).site('example.org');
 */
export class Reports {
  readonly #history: History;
  readonly #tables: Tables;
  readonly #sites = new Background<SiteReport>(({ rows }) => rows.length);
  readonly #blames = new Background<BlamedLine[]>((lines) => lines.length);

  private constructor(history: History, tables: Tables) {
    this.#history = history;
    this.#tables = tables;
  }

  static async open(history: History): Promise<Reports> {
    return new Reports(history, await openTables(history.db));
  }

  /** The whole days or minutes that had any activity and overlap the times given, oldest first. */
  activity(period: Period, options?: ActivityOptions): Promise<Activity[]> {
    return listActivity(this.#tables, period, options);
  }

  /** The days of one reversed host name, or of all, up to the end of the minute that holds `at`. */
  days(key?: string, at?: number): Promise<Activity[]> {
    return daysUntil(this.#tables, key, at);
  }

  /** What a URL's latest visit found, if it had one by then. */
  state(url: string, at?: number): Promise<PageState | undefined> {
    return readState(this.#tables, rowKey(url), at);
  }

  timeline(url: string): Promise<TimelineMarks | undefined> {
    return timelineMarks(this.#history.pages, url);
  }

  backlinks(url: string, options: PagingOptions & { at?: number } = {}): Promise<Page<BacklinkHistory>> {
    return backlinkHistory(this.#tables, url, options);
  }

  /** The other pages that link to a URL, in row order. */
  carriers(url: string, options: CarrierOptions): Promise<{ from: string; text: string }[]> {
    return carriers(this.#tables, url, options);
  }

  async site(host: string, at?: number, waitMs = Infinity): Promise<Standing<SiteReport>> {
    const key = hostKey(rowKey(`https://${host}/`));
    const days = await this.days(undefined, at);
    const moment = at === undefined ? at : await this.#earliestLike(at, days.at(-1));
    const revision = JSON.stringify([sumCounts(days), this.#history.db.timesReplaced()]);
    return this.#sites.get(`${key} ${moment}`, revision, waitMs, (pace) => surveySite(this.#tables, key, moment, pace));
  }

  async blame(url: string, version: Version, waitMs = Infinity): Promise<Standing<BlamedLine[]>> {
    const { db, pages, sites } = this.#history;
    const revision = JSON.stringify([
      (await pages.summary(url))?.versions,
      await sites.rulesFor(rowKey(url)),
      db.timesReplaced(),
    ]);
    return this.#blames.get(`${url} ${version.time}`, revision, waitMs, (pace) => blame(pages, url, version, pace));
  }

  async close(): Promise<void> {
    await Promise.all([this.#sites.close(), this.#blames.close()]);
  }

  /** Times with nothing recorded between them share one report, as "7d" does from one request to the next. */
  async #earliestLike(at: number, lastDay: Activity | undefined): Promise<number> {
    const minute = lastDay && (await this.activity('minute', { since: lastDay.time, until: at })).at(-1);
    return minute ? Math.min(at, minute.time + PERIODS.minute - 1) : Number.MIN_SAFE_INTEGER;
  }
}
