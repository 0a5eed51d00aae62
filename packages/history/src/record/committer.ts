import { randomInt } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Batch, type CellsToPut, type Deletion, type Schema, type Table, WebtableError } from '@webtable/engine';
import { hasOtherWriters } from '../cluster.ts';
import { limits } from '../limits.ts';
import { ActivitySums, HOST_COUNTS, type HostCounts, noHostCounts } from '../schema/counters.ts';
import type { PageSummary } from '../schema/model.ts';
import { NewerTable } from '../schema/newer-table.ts';
import { GLOBAL_ROW, MINUTE, minuteOf } from '../schema/pending.ts';
import { ALL_HOSTS, hostKey, type Tables } from '../schema/tables.ts';
import { WriteConflict } from './locks.ts';
import type { Mutation, PageWrite } from './page-write.ts';

interface Waiting {
  readonly write: PageWrite;
  readonly beforeCommit: (() => void) | undefined;
  resolve(): void;
  reject(error: unknown): void;
}

function apply(batch: Batch, tables: Tables, mutation: Mutation): void {
  // `Mutation` has already matched the cells to their table's schema.
  const named = tables[mutation.table];
  const table = (named instanceof NewerTable ? named.table : named) as unknown as Table<Schema>;
  if ('put' in mutation)
    batch.put(table, mutation.row, mutation.put as CellsToPut<Schema>, { timestamp: mutation.timestamp });
  else batch.delete(table, mutation.row, mutation.delete as Deletion<Schema>);
}

/** Adds up the counters of all the pages in a batch, so that each counter is written once. */
function applyCounters(batch: Batch, tables: Tables, writes: readonly PageWrite[]): void {
  const rows = new Map<string, { counts: HostCounts; sums: ActivitySums; visited: number }>();
  for (const { key, counts, activity, visitedAt = -Infinity } of writes)
    for (const row of [hostKey(key), ALL_HOSTS]) {
      const total = rows.get(row) ?? { counts: noHostCounts(), sums: new ActivitySums(), visited: -Infinity };
      rows.set(row, total);
      for (const [name, time, by] of activity) total.sums.add(name, time, by);
      if (row === ALL_HOSTS) continue;
      for (const name of HOST_COUNTS) total.counts[name] += counts[name];
      total.visited = Math.max(total.visited, visitedAt);
    }
  for (const [row, { counts, sums, visited }] of rows) {
    for (const name of HOST_COUNTS)
      if (counts[name] !== 0) batch.increment(tables.hosts, row, 'count', name, counts[name]);
    if (visited > -Infinity) batch.put(tables.hosts, row, { visited: { '': '' } }, { timestamp: visited });
    for (const [family, qualifier, by] of sums.columns()) batch.increment(tables.activity, row, family, qualifier, by);
  }
}

/** Stores pages' writes. Those that arrive together share one batch, and a write that is refused fails alone. */
export class Committer {
  readonly #tables: Tables;
  /** With other writers, a write commits only if the page's summary is still the one that it was planned from. */
  readonly #checksSummary: boolean;
  /** Each writer notes minutes in columns of its own, because only its own notes are sure to commit in order of time. */
  readonly #noteOffset: number;
  readonly #waiting: Waiting[] = [];
  #running = false;

  constructor(tables: Tables) {
    this.#tables = tables;
    this.#checksSummary = hasOtherWriters(tables.db);
    this.#noteOffset = this.#checksSummary ? randomInt(MINUTE) : 0;
  }

  /**
   * Resolves to the page's summary as stored. Throws `WriteConflict` if another process has written the page since it was
   * read. `beforeCommit` is called at the last moment, and if it throws, this write is not made.
   */
  async commit(planned: PageWrite, beforeCommit?: () => void): Promise<PageSummary | undefined> {
    const { before, after } = planned;
    // A late capture may leave the summary as it was, and other writers would then miss the conflict.
    const looksSame = this.#checksSummary && before && after?.lastVisit === before.lastVisit;
    const write = looksSame ? { ...planned, after: { ...after, edits: (before.edits ?? 0) + 1 } } : planned;
    try {
      await new Promise<void>((resolve, reject) => {
        this.#waiting.push({ write, beforeCommit, resolve, reject });
        if (!this.#running) void this.#run();
      });
    } catch (error) {
      throw error instanceof WebtableError && error.code === 'CONFLICT' ? new WriteConflict() : error;
    }
    return write.after;
  }

  async #run(): Promise<void> {
    this.#running = true;
    await this.#gather();
    while (this.#waiting.length > 0) {
      const group: Waiting[] = [];
      try {
        const batch = this.#fill(group);
        await batch?.commit();
        for (const { resolve } of group) resolve();
      } catch (error) {
        for (const { reject } of group) reject(error);
      }
    }
    this.#running = false;
  }

  /** Each batch has a fixed cost, so it waits a few turns of the event loop for more writes. Idle turns take no time. */
  async #gather(): Promise<void> {
    for (let turns = 0; turns < limits.groupTurns && this.#waiting.length < limits.groupPages; turns++)
      await nextTurn();
  }

  /** Moves waiting writes into `group`. If one throws, the batch is discarded and the others go back to wait. */
  #fill(group: Waiting[]): Batch | undefined {
    let batch: Batch | undefined;
    while (this.#waiting.length > 0 && (batch?.bytes ?? 0) < limits.groupBytes) {
      const next = this.#waiting.shift() as Waiting;
      try {
        next.beforeCommit?.();
        batch ??= this.#tables.db.batch();
        this.#add(batch, next.write);
      } catch (error) {
        // The batch may be too large only because of the others, so this write gets one more try as the first.
        if (group.length === 0) next.reject(error);
        else this.#waiting.unshift(next, ...group.splice(0));
        return undefined;
      }
      group.push(next);
    }
    if (!batch) return undefined;
    const writes = group.map(({ write }) => write);
    applyCounters(batch, this.#tables, writes);
    for (const minute of new Set(writes.flatMap(({ changeTimes }) => changeTimes.map(minuteOf))))
      batch.put(this.#tables.pending, GLOBAL_ROW, { minute: [[minute + this.#noteOffset, '']] });
    return batch;
  }

  #add(batch: Batch, { key, mutations, before, after }: PageWrite): void {
    const { pages } = this.#tables;
    if (this.#checksSummary) batch.expect(pages, key, 'summary', '', before);
    for (const mutation of mutations) apply(batch, this.#tables, mutation);
    // A summary's timestamp is its last visit, so an older one would stay hidden behind the one that it replaces.
    if (!after || (before && after.lastVisit < before.lastVisit)) batch.delete(pages, key, { family: 'summary' });
    if (after) batch.put(pages, key, { summary: { '': after } }, { timestamp: after.lastVisit });
  }
}
