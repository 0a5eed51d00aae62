import type { Comparator } from '../keys/ordering.ts';
import type { IndexInfo, StoredTable } from './catalog.ts';
import { intendedRule } from './declare.ts';
import type { Compression, Keep, RowKeyType, ValueType } from './definition.ts';

export interface StoreStats {
  readonly files: number;
  /** On disk, and the same cells before compression. Neither counts what is only in the log. */
  readonly storedBytes: number;
  readonly rawBytes: number;
}

export interface FamilyInfo extends StoreStats {
  readonly name: string;
  readonly value: ValueType;
  readonly qualifier: Comparator;
  readonly keep: Keep | undefined;
  readonly compression: Compression;
  readonly blockBytes: number;
}

export interface TableInfo {
  readonly name: string;
  readonly rowKey: RowKeyType;
  readonly families: readonly FamilyInfo[];
  readonly indexes: readonly IndexInfo[];
}

export function describeTable(
  { name, rowKey, families, indexes }: StoredTable,
  statsOf: (store: number) => StoreStats,
): TableInfo {
  return structuredClone({
    name,
    rowKey,
    families: families.map((family) => {
      const { id, pending: _, ...settings } = family;
      return { ...settings, keep: intendedRule(family) as Keep | undefined, ...statsOf(id) };
    }),
    indexes: indexes.map(({ entries: _entries, claims: _claims, ...settings }) => settings),
  });
}
