// A document holds 16 MB and a transaction must fit in the cache, so large values go ahead of theirs, in parts that
// nothing refers to until it commits.
import { randomUUID } from 'node:crypto';
import type { Mutation } from '@webtable/engine/backend';
import type { Connection } from '../connection.ts';
import { among, digestOf, idOf, partIdsOf, type Stored, splitIds, statements } from '../documents.ts';
import { limits } from '../limits.ts';
import { packQuickly } from '../packed-value.ts';

/** The cell's document. If the value is too large for it, its parts are added to `parts`. */
export function cellFor(
  { store, key, value }: Mutation & { kind: 'put' },
  { r, crowded, compressed }: { r: string; crowded: boolean; compressed: boolean },
  parts: Stored[],
): Stored {
  const named = { _id: idOf(store, 'cell', key), r };
  const n = value.length;
  if (n <= limits.smallValueBytes) return { ...named, v: value };
  const large = { ...named, n, h: digestOf(value) };
  const packed = compressed && n <= limits.partBytes ? packQuickly(value) : undefined;
  if ((packed?.s ?? n) <= (crowded ? limits.crowdedValueBytes : limits.partBytes))
    return { ...large, ...(packed ?? { b: value }) };
  const cell = { ...large, p: randomUUID() };
  for (const [index, _id] of partIdsOf(cell).entries()) {
    const b = value.subarray(index * limits.partBytes, (index + 1) * limits.partBytes);
    parts.push({ _id, r: cell.r, b, cell: cell._id, at: new Date() });
  }
  return cell;
}

export async function storeParts(connection: Connection, parts: readonly Stored[]): Promise<void> {
  for (const slice of statements(parts, limits.statementKeys, ({ b }) => b?.length ?? 0)) {
    const upserts = slice.map(({ _id, ...part }) => ({
      replaceOne: { filter: { r: part.r, _id }, replacement: part, upsert: true },
    }));
    await connection.inSession('write to', (session) =>
      connection.cells.bulkWrite(upserts, { session, ordered: false }),
    );
  }
}

/** Removes documents that no read can reach, and that therefore need no transaction. */
export async function discard(connection: Connection, documents: readonly Stored[]): Promise<void> {
  for (const slice of splitIds(documents))
    await connection.persist('clear up in', () => connection.cells.deleteMany(among(slice), { hint: '_id_' }));
}
