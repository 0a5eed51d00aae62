// What a database stores about its tables. A catalog is never changed in place.
import type { Comparator } from '../keys/ordering.ts';
import type { RowKeyOrder } from '../keys/row-ordering.ts';
import type { ColumnTypes, Compression, RowKeyType, ValueType } from './definition.ts';
import type { Rule } from './retention.ts';

/** One sorted space of cells, which is all that a backend knows of a family or an index. */
export interface Store {
  /** Never reused, so what was written to a dropped store cannot reappear in a new one. */
  readonly id: number;
  readonly keep?: Rule;
  readonly compression: Compression;
  readonly blockBytes: number;
  readonly spread?: true;
}

export interface StoredFamily extends Store {
  readonly name: string;
  readonly value: ValueType | ColumnTypes;
  readonly qualifier: Comparator;
  /** Set while the rule is being changed: what it will be once compaction has removed all that `keep` drops. */
  readonly pending?: { readonly keep?: Rule };
}

export interface IndexInfo {
  readonly name: string;
  readonly version: number;
  readonly families: readonly string[];
  readonly order: Comparator;
  readonly unique: boolean;
  /** False after a repair or a change of rule, until an opener that has its function rebuilds it. */
  readonly built: boolean;
}

export interface StoredIndex extends IndexInfo {
  /** From index keys to rows. */
  readonly entries: Store;
  /** From rows to the index keys that they last had. `fingerprint` is that of a function that gave them all. */
  readonly claims: Store & { readonly fingerprint?: string };
}

export interface StoredTable {
  readonly id: number;
  readonly name: string;
  /** Any other order is wrapped, so that a running process which knows only format 1 fails on it and misreads nothing. */
  readonly rowKey: RowKeyType | { readonly order: RowKeyOrder };
  /** In order of name. */
  readonly families: readonly StoredFamily[];
  readonly indexes: readonly StoredIndex[];
  /** Marks the plan of a reset of the clock to `time`. Once the plan is whole, `stores` are those with cells to move. */
  readonly clockReset?: { readonly time: number; readonly stores?: readonly number[] };
}

export interface Catalog {
  readonly nextId: number;
  readonly tables: readonly StoredTable[];
  /** The stores of an index that is being built. The next change to any table drops them. */
  readonly scratch?: readonly Store[];
  /** Set until a copy into this database has been verified, to a digest of where it comes from. */
  readonly copyOf?: string;
  /** How often the opener has found its directory replaced, each time by a database with ids of its own. Never stored. */
  readonly timesReplaced?: number;
}

export const EMPTY_CATALOG: Catalog = { nextId: 1, tables: [] };

export function rowKeyOf({ rowKey }: StoredTable): RowKeyOrder {
  return typeof rowKey === 'string' ? rowKey : rowKey.order;
}

/** The oldest format that can hold the catalog. Format 2 adds declared columns, and row keys other than text and bytes. */
export function formatOf({ tables }: Catalog): number {
  const isPlain = ({ rowKey, families }: StoredTable): boolean =>
    typeof rowKey === 'string' && families.every(({ value }) => typeof value === 'string');
  return tables.every(isPlain) ? 1 : 2;
}

export function storesOfTable(table: StoredTable): Store[] {
  return [...table.families, ...table.indexes.flatMap((index) => [index.entries, index.claims])];
}

export function storesOf(catalog: Catalog): Store[] {
  return [...catalog.tables.flatMap(storesOfTable), ...(catalog.scratch ?? [])];
}
