import type { Comparator } from '../keys/ordering.ts';
import type { RowKeyOrder } from '../keys/row-ordering.ts';
import { type IndexInfo, rowKeyOf, type StoredTable } from './catalog.ts';
import { intendedRule } from './declare.ts';
import type { ColumnTypes, Compression, Keep, RowKeyType, ValueType } from './definition.ts';

export interface StoreStats {
  readonly files: number;
  /** On disk, and the same cells before compression. Neither counts what is only in the log. */
  readonly storedBytes: number;
  readonly rawBytes: number;
}

export interface FamilyInfo extends StoreStats {
  readonly name: string;
  /** As it was declared, so in a family with `columns` it is that object. */
  readonly value: ValueType;
  /** Present if the family declares its columns. */
  readonly columns?: ColumnTypes;
  readonly qualifier: Comparator;
  readonly keep: Keep | undefined;
  readonly compression: Compression;
  readonly blockBytes: number;
  readonly spread?: true;
}

/** Give `R` as `RowKeyOrder` to describe a table whose row keys may be other than text and bytes. */
export interface TableInfo<R extends RowKeyOrder = RowKeyType> {
  readonly name: string;
  readonly rowKey: R;
  readonly families: readonly FamilyInfo[];
  readonly indexes: readonly IndexInfo[];
}

/** A table without its sizes. */
export interface TableSchema extends Omit<TableInfo<RowKeyOrder>, 'families'> {
  readonly families: readonly Omit<FamilyInfo, keyof StoreStats>[];
}

const schemas = new WeakMap<StoredTable, TableSchema>();

export function describeSchema(table: StoredTable): TableSchema {
  const schema = schemas.get(table) ?? describeTable(table, () => ({}) as StoreStats);
  schemas.set(table, schema);
  return schema;
}

export function describeTable(table: StoredTable, statsOf: (store: number) => StoreStats): TableInfo<RowKeyOrder> {
  const { name, families, indexes } = table;
  return structuredClone({
    name,
    rowKey: rowKeyOf(table),
    families: families.map((family) => {
      const { id, pending: _, ...settings } = family;
      const { value } = family;
      const types = { value: value as ValueType, ...(typeof value !== 'string' && { columns: value }) };
      return { ...settings, ...types, keep: intendedRule(family) as Keep | undefined, ...statsOf(id) };
    }),
    indexes: indexes.map(({ entries: _entries, claims: _claims, ...settings }) => settings),
  });
}
