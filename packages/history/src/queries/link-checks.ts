import { rowKey } from '@webtable/engine/web';
import { PERIODS } from '../schema/counters.ts';
import type { LinkCheck } from '../schema/link-checks.ts';
import { ALL_HOSTS, type Tables } from '../schema/tables.ts';

const minuteOf = (time: number): number => Math.floor(time / PERIODS.minute);

/** What came of trying links that crawls do not follow. They are no pages of the history, and make no changes. */
export class LinkChecks {
  readonly #tables: Tables;

  /** @internal */
  constructor(tables: Tables) {
    this.#tables = tables;
  }

  async record(url: string, time: number, check: LinkCheck): Promise<void> {
    const { db, linkChecks } = this.#tables;
    const batch = db.batch();
    batch.put(linkChecks.table, rowKey(url), { check: { '': check } }, { timestamp: time });
    batch.increment(linkChecks.table, ALL_HOSTS, 'minute', minuteOf(time));
    await batch.commit();
  }

  /** The latest by then, unless the URL has been visited since. */
  async get(url: string, at?: number): Promise<LinkCheck | undefined> {
    return (await this.latest(url, at))?.value;
  }

  /** As `get`, with the time of the check. */
  async latest(url: string, at?: number): Promise<{ timestamp: number; value: LinkCheck } | undefined> {
    const { linkChecks, pages } = this.#tables;
    const key = rowKey(url);
    const cell = await (await linkChecks.find())?.version(key, 'check', '', { at });
    return cell && !(await pages.version(key, 'visit', '', { since: cell.timestamp, at })) ? cell : undefined;
  }

  /** The start of the last minute up to `at` in which any was stored, and how many were. */
  async lastMinute(at?: number): Promise<{ time: number; count: number } | undefined> {
    const from = at === undefined ? undefined : minuteOf(at);
    const table = await this.#tables.linkChecks.find();
    const [last] = (await table?.columns(ALL_HOSTS, 'minute', { from, limit: 1 }).toArray()) ?? [];
    return last && { time: last.qualifier * PERIODS.minute, count: last.value };
  }
}
