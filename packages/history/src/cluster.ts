// All that differs when the database is a cluster. No other code above the engine reads `db.shared`.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Batch, type Database, WebtableError } from '@webtable/engine';
import { inGroups } from './groups.ts';
import { limits } from './limits.ts';
import { GLOBAL_ROW, type Pending } from './schema/pending.ts';
import type { Tables } from './schema/tables.ts';

/** Whether other processes may write at the same time, so that work needs leases and writes need checks. */
export const hasOtherWriters = (db: Database): boolean => db.shared;

/** Whether the data is on other machines. Every call is then a round trip, and it pays to have several under way. */
export const isRemote = (db: Database): boolean => db.shared;

/** Each item with what `read` gives for it, in order. On a cluster several are read at once, and share round trips. */
export async function* readAhead<T, R>(
  db: Database,
  items: Iterable<T> | AsyncIterable<T>,
  read: (item: T) => Promise<R>,
  most: number = limits.pagesAtOnce,
): AsyncGenerator<[T, R]> {
  if (!isRemote(db)) {
    for await (const item of items) yield [item, await read(item)];
    return;
  }
  for await (const group of inGroups(items, most))
    yield* await Promise.all(group.map(async (item) => [item, await read(item)] as [T, R]));
}

/** Does `work` for each item, and on a cluster for a few at once, so that their writes share transactions. */
export async function forEachPage<T>(
  db: Database,
  items: AsyncIterable<T>,
  work: (item: T) => Promise<void>,
  most: number = limits.bodiesAtOnce,
): Promise<void> {
  for await (const _ of readAhead(db, items, work, most));
}

export const isConflict = (error: unknown): boolean => error instanceof WebtableError && error.code === 'CONFLICT';

/** Commits a batch, and resolves to false if something that it expects has changed. */
export async function commits(batch: Batch): Promise<boolean> {
  try {
    await batch.commit();
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}

const HEARTBEATS_PER_LEASE = 10;

const leaseCell = (qualifier: 'holder' | 'beat', value: string) => ({ family: 'settler', qualifier, value }) as const;

/** Times how long a lease's holder has sent no heartbeat, by this process's clock alone. */
export class Silence {
  #last = { beat: '', seenMs: 0 };

  /** Takes the beat that a read which began at `askedMs` found. True once it has been the same for the length of a lease. */
  hasLasted(beat: string, askedMs: number): boolean {
    if (beat !== this.#last.beat) this.#last = { beat, seenMs: performance.now() };
    return askedMs - this.#last.seenMs >= limits.leaseMs;
  }
}

/** Waits until nobody holds the lease, or until its holder has sent no heartbeat for the length of a lease. */
async function takeLease(
  pending: Pending,
  id: string,
  signal: AbortSignal | undefined,
  meanwhile: (() => Promise<boolean>) | undefined,
): Promise<void> {
  const mine = { delete: { family: 'settler' }, put: { settler: { holder: id, beat: id } } } as const;
  for (const silence = new Silence(); ; ) {
    signal?.throwIfAborted();
    const askedMs = performance.now();
    const beat = await pending.value(GLOBAL_ROW, 'settler', 'beat');
    if (beat === undefined) {
      if (!(await pending.checkAndMutate(GLOBAL_ROW, { when: { family: 'settler' }, otherwise: mine }))) return;
    } else if (silence.hasLasted(beat, askedMs)) {
      if (await pending.checkAndMutate(GLOBAL_ROW, { when: leaseCell('beat', beat), matched: mine })) return;
    }
    if (!(await meanwhile?.())) await sleep(limits.leasePollMs);
  }
}

/**
 * Keeps up the lease in a row while `work` runs, and then releases it. Each `batch` of the tables given to `work` checks
 * that `id` still holds it, so a process that stalls and is replaced writes nothing, and gets `CONFLICT`.
 */
export async function whileHolding<T>(
  tables: Tables,
  row: string,
  id: string,
  work: (leased: Tables) => Promise<T>,
): Promise<T> {
  const { db, pending } = tables;
  const batch = () => db.batch().expect(pending, row, 'settler', 'holder', id);
  const heartbeat = async () =>
    batch()
      .put(pending, row, { settler: { beat: randomUUID() } })
      .commit();
  // The lease outlasts a few failed heartbeats.
  const timer = setInterval(() => heartbeat().catch(() => {}), limits.leaseMs / HEARTBEATS_PER_LEASE);
  try {
    return await work({ ...tables, batch });
  } finally {
    clearInterval(timer);
    const release = batch();
    for (const qualifier of ['holder', 'beat']) release.delete(pending, row, { family: 'settler', qualifier });
    await commits(release);
  }
}

/**
 * Runs work on derived data while no other process does, and again if it loses the lease. While it waits it calls
 * `meanwhile`, which resolves to whether it found something to do.
 */
export async function withLease<T>(
  tables: Tables,
  signal: AbortSignal | undefined,
  work: (leased: Tables) => Promise<T>,
  meanwhile?: () => Promise<boolean>,
): Promise<T> {
  if (!hasOtherWriters(tables.db)) return work(tables);
  for (;;) {
    const id = randomUUID();
    await takeLease(tables.pending, id, signal, meanwhile);
    try {
      return await whileHolding(tables, GLOBAL_ROW, id, work);
    } catch (error) {
      if (!isConflict(error)) throw error;
    }
  }
}
