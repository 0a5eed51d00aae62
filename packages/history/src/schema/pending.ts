// Notes of the work that `record` and `save` leave for `updateDerived`. A note is written in the batch that causes the
// work, and deleted only once the result is stored, so a crash may repeat work but never loses any.
import { json, type Schema, type Table } from '@webtable/engine';
import type { Area } from './site.ts';

export interface PageNote {
  /** The row keys of the pages whose links from this one may differ. */
  readonly targets: readonly string[];
  /** Set if the page must be indexed again from scratch. */
  readonly afresh?: true;
}

export const PENDING = {
  /** A row for each page whose versions differ from what the index has, with a cell for each write. */
  page: { value: json<PageNote>(), compression: 'deflate', blockBytes: 128 * 1024 },
  /** In the row `GLOBAL_ROW`, a column for each minute in which changes were added or removed. */
  minute: { value: 'text', qualifier: 'integer', keep: { versions: 1 } },
  /**
   * In the row `GLOBAL_ROW` of a cluster: the `holder` of the lease on derived data, and its latest `beat`. Other rows have
   * the tasks that it has shared out.
   */
  settler: { value: 'text', keep: { versions: 1 } },
  /** A row for each seed whose pages may now be under different rules. */
  rules: { value: json<readonly Area[]>() },
} as const satisfies Schema;

export type Pending = Table<typeof PENDING>;

export const GLOBAL_ROW = '*';
export const MINUTE = 60_000_000;

export function minuteOf(time: number): number {
  return Math.floor(time / MINUTE) * MINUTE;
}

export async function hasPending(pending: Pending, ...families: (keyof typeof PENDING)[]): Promise<boolean> {
  return (await pending.keys({ families, limit: 1 }).toArray()).length > 0;
}
