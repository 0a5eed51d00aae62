// A value is written whole, and packed later as a delta of the next newer version. Since deltas rest only on newer
// versions, a rule never drops a base before them. A write that deletes a base stores them whole again.
//
// Invariant: a delta is stored in one transaction with a write to its base, so it conflicts with any that deletes the base.
// Packing changes no answer, so it passes no gate, and watchers do not hear of it.
import { type Binary, countedVersions, DeltaBase, type Store } from '@webtable/engine/backend';
import type { UpdateFilter } from 'mongodb';
import { timeOf } from '../columns.ts';
import type { Connection } from '../connection.ts';
import { commitConcern } from '../consistency.ts';
import { among, baseIdOf, digestOf, partIdsOf, type Stored, splitValues, statements } from '../documents.ts';
import { limits } from '../limits.ts';
import { pack } from '../packed-value.ts';
import { Finder, type Found } from '../reads/finder.ts';
import { readValues } from '../reads/read-values.ts';

interface Rewrite {
  readonly value: Buffer;
  update: UpdateFilter<Stored>;
}

export const isPacked = ({ compression, keep }: Store): boolean =>
  compression !== 'none' && countedVersions(keep) !== 1;

export const isPackable = ({ n }: Stored): boolean => n !== undefined && n <= limits.packedValueBytes;

/** Of a column's versions, newest first, each that has yet to be packed, with the next newer one. The oldest come first. */
function unpackedIn(versions: readonly Stored[]): [cell: Stored, base: Stored][] {
  const large = versions.filter(isPackable);
  return large
    .flatMap((cell, index): [Stored, Stored][] => {
      const base = large[index - 1];
      return base && cell.d === undefined && !cell.w ? [[cell, base]] : [];
    })
    .reverse();
}

/** Which versions of a column rest on which, so that no chain of deltas grows too long. */
class Chains {
  readonly #bases = new Map<string, string>();
  /** The longest chain that ends at each version. */
  readonly #loads = new Map<string, number>();

  constructor(versions: readonly Stored[]) {
    for (const cell of versions.toReversed()) {
      const base = baseIdOf(cell);
      if (base !== undefined) this.link(cell._id, base);
    }
  }

  allows(cell: string, base: string): boolean {
    let length = (this.#loads.get(cell) ?? 0) + 1;
    for (let id = this.#bases.get(base); id !== undefined; id = this.#bases.get(id)) length++;
    return length <= limits.chainedDeltas;
  }

  link(cell: string, base: string): void {
    this.#bases.set(cell, base);
    let load = this.#loads.get(cell) ?? 0;
    for (let id: string | undefined = base; id !== undefined; id = this.#bases.get(id))
      this.#loads.set(id, Math.max(this.#loads.get(id) ?? 0, ++load));
  }
}

/** False, with nothing written, if a version no longer has the value that was read. */
function commit(connection: Connection, rewrites: ReadonlyMap<Stored, Rewrite>): Promise<boolean> {
  const { cells } = connection;
  const updates = [...rewrites].map(([{ _id, r, n, h }, { value, update }]) => {
    // Only a cell that has not been written since format 1 has no digest.
    const filter = { _id, r, n, h: h ?? { $in: [digestOf(value), null as never] } };
    return { updateOne: { filter, update } };
  });
  // A base that is only marked keeps its value where it is.
  const packed = [...rewrites].filter(([, { update }]) => update.$set);
  const parts = packed.flatMap(([cell]) => partIdsOf(cell).map((_id) => ({ _id, r: cell.r })));
  return connection.inSession('pack values in', async (session) => {
    session.startTransaction({ readConcern: 'snapshot', writeConcern: commitConcern('quorum', false) });
    const { matchedCount } = await cells.bulkWrite(updates, { session });
    if (matchedCount < updates.length) return false;
    if (parts.length > 0) await cells.deleteMany(among(parts), { session, hint: '_id_' });
    await session.commitTransaction();
    return true;
  });
}

/** Packs what it can among a column's newest versions, which the finder has found. */
async function packColumn(
  connection: Connection,
  finder: Finder,
  { documents: versions, whole }: Found,
): Promise<void> {
  const chains = new Chains(versions);
  // Older versions than those given may rest on the last ones.
  const pairs = unpackedIn(whole ? versions : versions.slice(0, -limits.chainedDeltas));
  for (const slice of splitValues(pairs, ([{ n = 0 }]) => n)) {
    const cells = [...new Set(slice.flat())].reverse();
    const values = new Map((await readValues(finder, cells, versions)).map((value, index) => [cells[index], value]));
    const rewrites = new Map<Stored, Rewrite>();
    for (const [cell, base] of slice) {
      const [value, baseValue] = [values.get(cell), values.get(base)] as [Buffer, Buffer];
      const bytes = chains.allows(cell._id, base._id) ? new DeltaBase(baseValue).deltaTo(value) : undefined;
      const packed = await pack(value, bytes && { bytes, d: timeOf(base) });
      const $set = { ...packed.$set, ...(!bytes && { w: true as const }) };
      rewrites.set(cell, { value, update: { ...rewrites.get(cell)?.update, ...packed, $set } });
      if (!bytes) continue;
      chains.link(cell._id, base._id);
      rewrites.set(base, { value: baseValue, update: { $max: { u: cell._id }, $inc: { k: 1 } } });
    }
    // The newest version was compressed in haste, or not at all.
    for (const [base, rewrite] of rewrites)
      if (base.u === undefined && base.d === undefined && !rewrite.update.$set)
        rewrite.update = { ...rewrite.update, ...(await pack(rewrite.value)) };
    if (!(await commit(connection, rewrites))) return;
  }
}

/** A column, and how many of its newest versions may be unpacked. */
export interface Grown {
  readonly store: number;
  readonly column: Binary;
  versions: number;
}

export async function packColumns(connection: Connection, columns: readonly Grown[]): Promise<void> {
  for (const slice of statements(columns, limits.statementSpans, ({ column }) => column.length)) {
    const finder = new Finder(connection, true);
    const find = ({ store, column, versions }: Grown): Promise<Found> =>
      finder.range(connection.placement.columnRange(store, column), versions + 2 * limits.chainedDeltas);
    for (const found of await Promise.all(slice.map(find))) await packColumn(connection, finder, found);
  }
}

/** Whether `packColumns` has work in a column with these versions. */
export const hasUnpacked = (versions: readonly Stored[]): boolean => unpackedIn(versions).length > 0;
