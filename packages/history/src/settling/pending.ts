// What `record` and `save` leave for `settle`. A note is written in the batch that makes it necessary, and deleted only
// after its work is stored, so a crash repeats work and never loses any.
import { randomInt } from 'node:crypto';
import { type Batch, type Database, json, type Schema, type Table } from '@webtable/engine';
import type { Area } from '../sites/site.ts';
import type { Tables } from '../tables.ts';

export interface PageNote {
  /** The row keys of the pages whose links from this one may differ. */
  readonly targets: readonly string[];
  /** Set if what the index has of the page is not to be trusted. */
  readonly afresh?: true;
}

export const PENDING = {
  /** A row for each page whose versions differ from what the index has, with a cell for each write. */
  page: { value: json<PageNote>(), compression: 'deflate', blockBytes: 128 * 1024 },
  /** In the row `SHARED`, a column for each minute in which changes were added or removed. */
  minute: { value: 'text', qualifier: 'integer', keep: { versions: 1 } },
  /** In the row `SHARED` of a shared database: the `holder` of the turn to settle, and its latest `beat`. */
  settler: { value: 'text', keep: { versions: 1 } },
  /** A row for each seed whose pages may have come under other rules. */
  rules: { value: json<readonly Area[]>() },
} as const satisfies Schema;

export type Pending = Table<typeof PENDING>;

export const SHARED = '*';
const MINUTE = 60_000_000;

export function minuteOf(time: number): number {
  return Math.floor(time / MINUTE) * MINUTE;
}

/** Each opener of a shared database has columns of its own, since only its own notes are sure to commit in order of time. */
export function noteOffset({ shared }: Database): number {
  return shared ? randomInt(MINUTE) : 0;
}

export function noteMinutes(
  batch: Batch,
  { pending, noteOffset }: Pick<Tables, 'pending' | 'noteOffset'>,
  minutes: Iterable<number>,
): void {
  for (const minute of minutes) batch.put(pending, SHARED, { minute: [[minute + noteOffset, '']] });
}

export async function hasPending(pending: Pending, ...families: (keyof typeof PENDING)[]): Promise<boolean> {
  return (await pending.keys({ families, limit: 1 }).toArray()).length > 0;
}
