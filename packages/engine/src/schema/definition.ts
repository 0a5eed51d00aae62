// What a user declares about a table, and the types that follow from it.
import type { Comparator } from '../keys/ordering.ts';
import type { JsonOf } from './json.ts';

export type ValueType = 'bytes' | 'text' | 'json' | 'number' | 'counter';

/** Which versions of a column to keep. What a rule drops is invisible at once, and never comes back. */
export type Keep =
  | { readonly versions: number }
  /** Timestamps are read as microseconds since 1970. */
  | { readonly maxAgeMs: number }
  | { readonly any: readonly Keep[] }
  | { readonly all: readonly Keep[] };

export type Compression = 'none' | 'deflate' | 'brotli';

export interface FamilySchema {
  /** The type of every value, or `columns({ … })` for a fixed set of columns with a type each. */
  readonly value: ValueType;
  /** `'text'` by default. */
  readonly qualifier?: Comparator;
  /** Every version by default. A counter keeps one. */
  readonly keep?: Keep;
  /** `'none'` by default. */
  readonly compression?: Compression;
  /** How much is read and compressed at once. Larger blocks compress better and make single reads slower. */
  readonly blockBytes?: number;
  /**
   * On a cluster, spreads each row's columns over the shards, for a row that takes a large share of all writes. A read of
   * more than one column then asks every shard. It counts only at creation.
   */
  readonly spread?: boolean;
}

export type Schema = Readonly<Record<string, FamilySchema>>;
export type RowKeyType = 'text' | 'bytes';
export type FamilyName<S extends Schema> = keyof S & string;

/** Qualifiers, each with the type of its values. */
export type ColumnTypes = Readonly<Record<string, ValueType>>;

declare const declared: unique symbol;

/** At run time this is the object `C`. It is typed as a `ValueType`, so that it fits any code written for a `Schema`. */
export type ColumnsOf<C extends ColumnTypes> = 'json' & { readonly [declared]: C };

/**
 * Declares a family's columns. Another qualifier, or a value of another type, does not compile and is refused.
 *
 * @example
 * await db.table('users', { profile: { value: columns({ name: 'text', age: 'number', visits: 'counter' }) } });
 */
export function columns<const C extends ColumnTypes>(types: C): ColumnsOf<C> {
  return types as unknown as ColumnsOf<C>;
}

interface Values {
  bytes: Uint8Array;
  text: string;
  json: unknown;
  number: number;
  counter: number;
}

export type ValueFor<V extends ValueType> = V extends JsonOf<infer T> ? T : Values[V];

/** The values of the column `Q`, or of any column of the family. */
export type ValueOf<F extends FamilySchema, Q = QualifierOf<F>> =
  F['value'] extends ColumnsOf<infer C>
    ? { [N in keyof C]: `${N & (string | number)}` extends Q ? ValueFor<C[N]> : never }[keyof C]
    : ValueFor<F['value']>;

type PartFor<C> = C extends `bytes${string}` ? Uint8Array : C extends `integer${string}` ? number : string;
export type KeyFor<C> = C extends readonly unknown[] ? { readonly [I in keyof C]: PartFor<C[I]> } : PartFor<C>;
export type QualifierOf<F extends FamilySchema> =
  F['value'] extends ColumnsOf<infer C>
    ? `${keyof C & (string | number)}`
    : 'qualifier' extends keyof F
      ? KeyFor<NonNullable<F['qualifier']>>
      : string;

/** A range of declared columns may start and end at any text. */
export type QualifierBound<F extends FamilySchema> =
  QualifierOf<F> | (F['value'] extends ColumnsOf<infer _> ? string : never);

/** The first parts of a tuple. */
export type Group<Q> = Q extends readonly unknown[] ? Readonly<Partial<Q>> : never;

/** The qualifiers of the declared columns that have one of the given types. */
type ColumnOfType<C, V> = { [N in keyof C]: [C[N] & V] extends [never] ? never : `${N & (string | number)}` }[keyof C];

/** The families with values of one of the given types. */
export type FamilyOfType<S extends Schema, V extends ValueType> = {
  [F in FamilyName<S>]: [S[F]['value'] extends ColumnsOf<infer C> ? ColumnOfType<C, V> : S[F]['value'] & V] extends [
    never,
  ]
    ? never
    : F;
}[FamilyName<S>];

/** The qualifiers of such a family whose values are of one of those types. */
export type QualifierOfType<F extends FamilySchema, V extends ValueType> =
  F['value'] extends ColumnsOf<infer C> ? ColumnOfType<C, V> : QualifierOf<F>;
