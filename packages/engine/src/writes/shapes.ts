// The shapes in which callers describe writes.
import type { ConsistencyOption } from '../arguments.ts';
import type { Filter } from '../reads/filter.ts';
import type { FamilyName, Group, QualifierOf, Schema, ValueOf } from '../schema/definition.ts';

/** Qualifiers with their values. Text qualifiers may be an object's keys; any kind may be a `Map` or pairs. */
export type Columns<Q, V> = Iterable<readonly [Q, V]> | (string extends Q ? Readonly<Record<string, V>> : never);

export type CellsToPut<S extends Schema> = {
  readonly [F in FamilyName<S>]?: Columns<QualifierOf<S[F]>, ValueOf<S[F]>>;
};

/** A family's cells in a row, a group of tuples, a column, one version, or the versions from `since` to `until`. */
export type Deletion<S extends Schema> = {
  [F in FamilyName<S>]:
    | { readonly family: F; readonly group?: Group<QualifierOf<S[F]>> }
    | { readonly family: F; readonly qualifier: QualifierOf<S[F]>; readonly timestamp?: number }
    | { readonly family: F; readonly qualifier: QualifierOf<S[F]>; readonly since?: number; readonly until?: number };
}[FamilyName<S>];

/** Changes to one row. The deletes come first. */
export interface RowMutation<S extends Schema> {
  readonly delete?: 'row' | Deletion<S> | readonly Deletion<S>[];
  readonly put?: CellsToPut<S>;
  readonly timestamp?: number;
}

export interface Conditional<S extends Schema, K> {
  /** Holds if the newest version of any column in the row passes. */
  readonly when: Filter<S, K>;
  readonly matched?: RowMutation<S>;
  readonly otherwise?: RowMutation<S>;
}

export const WRITE_OPTIONS = ['sync', 'consistency'];

export interface WriteOptions extends ConsistencyOption {
  /** Wait for the disk, so that this write and all before it survive power loss. Any write survives `kill -9`. */
  readonly sync?: boolean;
}

export interface TimestampOption {
  /** By default the database's clock, in microseconds since 1970. */
  readonly timestamp?: number;
}
