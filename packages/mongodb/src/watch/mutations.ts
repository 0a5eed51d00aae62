// A transaction deletes only the cells that its snapshot has, and adds only to its own share of a counter. What others
// wrote meanwhile is in no list of changes, so a watcher reads it at the time of the commit, and writers pay nothing.
import { type Mutation, rowOf } from '@webtable/engine/backend';
import type { Timestamp } from 'mongodb';
import { byColumn, sumOf } from '../columns.ts';
import type { Connection } from '../connection.ts';
import { columnIn, keyOf, type Stored } from '../documents.ts';
import { limits } from '../limits.ts';
import { unpack } from '../packed-value.ts';
import { Finder } from '../reads/finder.ts';
import { readValues } from '../reads/read-values.ts';
import { type Change, counterName, type HeardTransaction } from './change-list.ts';

const putOf = (store: number, cell: Stored, value: Buffer): Mutation => ({
  kind: 'put',
  store,
  key: keyOf(cell),
  value,
});

/** What the counter of an `add`, or the span of a delete, held once the transaction had committed. */
async function documentsAfter(committed: Finder, change: Change): Promise<Stored[]> {
  if (change.kind === 'put') return [];
  const { placement } = committed;
  const range =
    'cell' in change
      ? placement.columnRange(change.store, columnIn(change.cell))
      : placement.range(change.store, change, change.kind === 'delete' ? rowOf(change.start) : undefined);
  // Only queries with a limit are shared.
  const first = await committed.range(range, limits.queryDocuments);
  return (first.whole ? first : await committed.range(range, Infinity)).documents;
}

/** For each change that is a delete, the cells that outlived it, oldest first, unless a later change tells of them. */
function survivorsOf(changes: readonly Change[], found: readonly Stored[][]): Stored[][] {
  const toldCells = new Set<string>();
  const toldCounters = new Set<string>();
  const survivors = changes.map((): Stored[] => []);
  for (const [at, change] of [...changes.entries()].reverse()) {
    const { store } = change;
    if ('cell' in change) {
      toldCells.add(change.cell._id);
      if (change.kind === 'add') toldCounters.add(counterName(store, change.cell));
      continue;
    }
    const cells = [...byColumn(found[at] as Stored[]).values()]
      .flatMap((column) =>
        column.some(({ t }) => t !== undefined) ? (sumOf(store, column) as Stored) : column.reverse(),
      )
      .filter((cell) => !toldCells.has(cell._id) && !toldCounters.has(counterName(store, cell)));
    for (const { _id } of cells) toldCells.add(_id);
    survivors[at] = cells;
  }
  return survivors;
}

/** What a transaction's deletes and counters left. */
export interface Aftermath {
  /** For each of its changes. */
  readonly found: readonly Stored[][];
  /**
   * Set if cells outlived a delete. They may be of a transaction that committed earlier and is announced later. The
   * stream has had their events once it has reached this time.
   */
  readonly heardBy: Timestamp | undefined;
}

export async function readAftermath(connection: Connection, transaction: HeardTransaction): Promise<Aftermath> {
  const committed = new Finder(connection, true, transaction.time);
  const changes = transaction.changes();
  const found = await Promise.all(changes.map((change) => documentsAfter(committed, change)));
  return {
    found,
    heardBy: survivorsOf(changes, found).some((cells) => cells.length > 0) ? connection.time : undefined,
  };
}

/**
 * What a listener is told of a transaction. Each delete is followed by puts of the cells that outlived it, but for those
 * that one of the `later` transactions will tell of, with the rest of its batch.
 */
export async function mutationsOf(
  connection: Connection,
  transaction: HeardTransaction,
  { found, heardBy }: Aftermath,
  later: Iterable<HeardTransaction>,
): Promise<Mutation[]> {
  const committed = new Finder(connection, true, transaction.time);
  const parts = new Finder(connection, true, transaction.partsTime);
  const changes = transaction.changes();
  const nameOf = ({ _id, v, h }: Stored): string => `${h ?? v?.toString('base64')} ${_id}`;
  const untold = new Set(heardBy && [...later].flatMap(({ cells }) => cells.map(nameOf)));
  const survivors = heardBy
    ? survivorsOf(
        changes,
        found.map((cells) => cells.filter((cell) => !untold.has(nameOf(cell)))),
      )
    : [];
  const complete = async (change: Change, at: number): Promise<Mutation[]> => {
    const { store } = change;
    if (!('cell' in change)) {
      const cells = survivors[at] ?? [];
      const values = await readValues(committed, cells, found[at]);
      return [change, ...cells.map((cell, index) => putOf(store, cell, values[index] as Buffer))];
    }
    const cell = sumOf(store, found[at] as Stored[]) ?? change.cell;
    const value = cell.v ?? cell.b ?? (cell.z && unpack(cell.z)) ?? ((await readValues(parts, [cell]))[0] as Buffer);
    return [putOf(store, cell, value)];
  };
  return (await Promise.all(changes.map(complete))).flat();
}
