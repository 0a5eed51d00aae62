// Work on whole stores, a bounded piece at a time.
import {
  type Binary,
  columnSpan,
  END,
  type Mutation,
  rowOf,
  rowSpan,
  type Span,
  type Store,
  type StoreStats,
} from '@webtable/engine/backend';
import type { Filter } from 'mongodb';
import { byColumn, keptOf } from './columns.ts';
import type { Connection } from './connection.ts';
import {
  everyId,
  isSummed,
  keyOf,
  STORE_DIGITS,
  type Stored,
  storeOf,
  WITHOUT_LARGE_VALUES,
  within,
} from './documents.ts';
import { limits } from './limits.ts';
import { hasUnpacked, isPacked, packColumns } from './packing/pack-column.ts';
import { discard } from './writes/values.ts';
import type { Edit } from './writes/write.ts';

function first(connection: Connection, filter: Filter<Stored>, limit: number, skip = 0): Promise<Stored[]> {
  const options = {
    hint: '_id_',
    sort: { _id: 1 },
    projection: { ...WITHOUT_LARGE_VALUES, v: 0 },
    limit,
    skip,
  } as const;
  return connection.persist('read from', () => connection.cells.find(filter, options).toArray());
}

/** Cuts the deletion of a range of rows into pieces that each fit a transaction, and take whole rows. */
export async function* rowDeletions(
  connection: Connection,
  deletions: readonly (Mutation & Span)[],
): AsyncGenerator<Edit[]> {
  for (let from: Binary = ''; from < END; ) {
    const left = deletions.map((each) => ({ ...each, start: each.start > from ? each.start : from }));
    from = END;
    for (const span of left) {
      const [last] = await first(
        connection,
        within([connection.placement.range(span.store, span)]),
        1,
        limits.deletedCells,
      );
      const end = last ? rowSpan(rowOf(keyOf(last))).end : END;
      if (end < from) from = end;
    }
    yield left.map(({ store, start, end }) => ({ kind: 'delete-rows', store, start, end: end < from ? end : from }));
  }
}

/** The columns that pass a test of their versions, a page at a time. One whose versions overflow the page always does. */
async function* columnsWhere(
  connection: Connection,
  store: Store,
  test: (versions: Stored[]) => boolean,
): AsyncGenerator<Binary[]> {
  for (let start: Binary = ''; ; ) {
    const found = await first(
      connection,
      within([connection.placement.range(store.id, { start, end: END })]),
      limits.queryDocuments,
    );
    const columns = [...byColumn(found)];
    const [lastColumn] = columns.at(-1) ?? [];
    if (lastColumn === undefined) return;
    yield columns
      .filter(([column, cells]) => test(cells) || (column === lastColumn && found.length === limits.queryDocuments))
      .map(([column]) => column);
    start = columnSpan(lastColumn).end;
  }
}

/** The trims for the columns that have versions which the rule drops, or shares. */
export async function* trims(connection: Connection, store: Store, now: number): AsyncGenerator<Edit[]> {
  if (!store.keep) return;
  const hasExcess = (cells: Stored[]): boolean =>
    isSummed(store) ? cells.length > 1 || cells[0]?.t !== undefined : keptOf(store, cells, now).length < cells.length;
  for await (const columns of columnsWhere(connection, store, hasExcess))
    yield columns.map((column) => ({ kind: 'trim', store: store.id, column, fold: true }));
}

export async function packStore(connection: Connection, store: Store, signal: AbortSignal | undefined): Promise<void> {
  if (!isPacked(store)) return;
  for await (const columns of columnsWhere(connection, store, hasUnpacked))
    for (const column of columns) {
      signal?.throwIfAborted();
      await packColumns(connection, [{ store: store.id, column, versions: Infinity }]);
    }
}

async function* everyDocument(
  connection: Connection,
  ids: { $gte: string; $lt: string },
  filter: Filter<Stored> = {},
): AsyncGenerator<Stored[]> {
  for (let { $gte } = ids; ; ) {
    const found = await first(connection, { ...filter, _id: { ...ids, $gte } }, limits.statementKeys);
    if (found.length === 0) return;
    yield found;
    $gte = `${found.at(-1)?._id}\x00`;
  }
}

export async function removeStore(connection: Connection, store: number): Promise<void> {
  for await (const found of everyDocument(connection, everyId(store))) await discard(connection, found);
  await connection.persist('clear up in', () =>
    connection.schema.updateOne({ _id: 'schema' }, { $pull: { dropped: store, guarded: store } }),
  );
}

/** No write that read a lock before `epoch` can commit any more, so the locks of earlier epochs say nothing. */
export async function removeLocks(connection: Connection, store: number, epoch: number): Promise<void> {
  const old = { _id: everyId(store, 'lock'), epoch: { $lt: epoch } };
  await connection.persist('clear up in', () => connection.cells.deleteMany(old, { hint: '_id_' }));
}

export async function removeAbandonedParts(connection: Connection, store: number): Promise<void> {
  const old = { at: { $lt: new Date(Date.now() - limits.abandonedPartsMs) } };
  for await (const parts of everyDocument(connection, everyId(store, 'part'), old)) {
    let owner: Stored | undefined;
    for (const part of parts) {
      if (owner?._id !== part.cell) [owner] = await first(connection, { r: part.r, _id: part.cell }, 1);
      if (!owner?.p || !keyOf(part).startsWith(owner.p)) await discard(connection, [part]);
    }
  }
}

/** Divides the collection's size among the stores as a sample of its documents does. */
export function measureStores(connection: Connection): Promise<Map<number, StoreStats>> {
  const { cells } = connection;
  return connection.persist('measure', async () => {
    const shards = await cells.aggregate([{ $collStats: { storageStats: {} } }]).toArray();
    const total = (field: string): number =>
      shards.reduce((sum, { storageStats }) => sum + (storageStats[field] ?? 0), 0);
    const $group = {
      _id: { $substrBytes: ['$_id', 0, STORE_DIGITS] },
      bytes: { $sum: '$bytes' },
      saved: { $sum: '$saved' },
    };
    const sample = await cells
      .aggregate<{ _id: string; bytes: number; saved: number }>([
        { $sample: { size: limits.sampledDocuments } },
        { $project: { bytes: { $bsonSize: '$$ROOT' }, saved: { $subtract: ['$n', '$s'] } } },
        { $group },
      ])
      .toArray();
    const sampled = sample.reduce((sum, { bytes }) => sum + bytes, 0);
    return new Map(
      sample.map(({ _id, bytes, saved }) => {
        const storedBytes = Math.round(((total('totalSize') - total('freeStorageSize')) * bytes) / sampled);
        return [
          storeOf(_id),
          { files: 0, storedBytes, rawBytes: Math.round((total('size') * (bytes + saved)) / sampled) },
        ];
      }),
    );
  });
}
