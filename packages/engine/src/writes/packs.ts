import type { Backend, PackedPuts } from '../backend.ts';
import { rowOf } from '../keys/cell-key.ts';
import { tuning } from '../limits.ts';
import type { TableIdentity } from '../reads/source.ts';
import type { Family, Layout } from '../schema/layout.ts';
import type { Operation } from './operations.ts';

/** A batch's later puts to a table that has no indexes, and that the batch does nothing to but put. */
export interface Pack {
  readonly table: TableIdentity;
  /** The table as it was when they were made. */
  readonly layout: Layout;
  readonly puts: PackedPuts;
}

/** The same puts as operations, which follow the batch's others on that table. */
export function unpack({ table, layout, puts }: Pack): Operation[] {
  const families = new Map(layout.families.map((family) => [family.store.id, family]));
  return Array.from(puts.cells(), ({ store, column, timestamp, value }) => ({
    table,
    row: rowOf(column),
    steps: [{ kind: 'put', family: families.get(store) as Family, column, value, timestamp }],
    bytes: column.length + value.length,
  }));
}

interface TableWrites {
  /** How many more puts come before a pack is started. */
  untilPack: number;
  pack: Pack | undefined;
}

/** Decides which of a batch's puts are packed, if the backend takes any so. */
export class Packs {
  readonly #backend: Backend;
  readonly #operations: Operation[];
  readonly #tables = new Map<string, TableWrites>();

  /** Puts that turn out not to belong in a pack are added to `operations`. */
  constructor(backend: Backend, operations: Operation[]) {
    this.#backend = backend;
    this.#operations = operations;
  }

  get all(): Pack[] {
    return [...this.#tables.values()].flatMap(({ pack }) => pack ?? []);
  }

  /** Where the next put to a table goes, unless it is to be an operation. */
  forPut(table: TableIdentity, layout: Layout): PackedPuts | undefined {
    const writes = this.#writesTo(table);
    if (writes.pack && writes.pack.layout !== layout) this.exclude(table);
    if (writes.untilPack-- === 0 && layout.stored.indexes.length === 0) {
      const puts = this.#backend.packPuts?.();
      writes.pack = puts && { table, layout, puts };
    }
    return writes.pack?.puts;
  }

  /** Call it before adding any other write to the table. */
  exclude(table: TableIdentity): void {
    const writes = this.#writesTo(table);
    for (const operation of writes.pack ? unpack(writes.pack) : []) this.#operations.push(operation);
    writes.pack?.puts.release();
    writes.pack = undefined;
    writes.untilPack = -1;
  }

  #writesTo({ name }: TableIdentity): TableWrites {
    let writes = this.#tables.get(name);
    if (!writes) {
      writes = { untilPack: tuning.packedPuts.after, pack: undefined };
      this.#tables.set(name, writes);
    }
    return writes;
  }
}
