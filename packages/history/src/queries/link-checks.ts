import { rowKey } from '@webtable/engine/web';
import type { LinkCheck } from '../schema/link-checks.ts';
import { ALL_HOSTS, type Tables } from '../schema/tables.ts';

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
    batch.increment(linkChecks.table, ALL_HOSTS, 'written', '');
    await batch.commit();
  }

  /** The latest by then. */
  async get(url: string, at?: number): Promise<(LinkCheck & { time: number }) | undefined> {
    const cell = await (await this.#tables.linkChecks.find())?.version(rowKey(url), 'check', '', { at });
    return cell && { ...cell.value, time: cell.timestamp };
  }

  /** How many have been recorded. */
  async count(): Promise<number> {
    return (await (await this.#tables.linkChecks.find())?.value(ALL_HOSTS, 'written', '')) ?? 0;
  }
}
