// What a user declares about a table, and the types that follow from it.
import type { Comparator } from '../keys/ordering.ts';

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
  readonly value: ValueType;
  /** `'text'` by default. */
  readonly qualifier?: Comparator;
  /** Every version by default. A counter keeps one. */
  readonly keep?: Keep;
  /** `'none'` by default. */
  readonly compression?: Compression;
  /** How much is read and compressed at once. Larger blocks compress better and make single reads slower. */
  readonly blockBytes?: number;
}

export type Schema = Readonly<Record<string, FamilySchema>>;
export type RowKeyType = 'text' | 'bytes';
export type FamilyName<S extends Schema> = keyof S & string;

declare const shape: unique symbol;
export type JsonOf<T> = 'json' & { readonly [shape]: T };

/**
 * `'json'`, with the type of its values for the compiler. Nothing checks the shape at run time.
 *
 * @example
 * await db.table('users', { profile: { value: json<{ name: string }>() } });
 */
export function json<T>(): JsonOf<T> {
  return 'json' as JsonOf<T>;
}

interface Values {
  bytes: Uint8Array;
  text: string;
  json: unknown;
  number: number;
  counter: number;
}

export type ValueFor<V extends ValueType> = V extends JsonOf<infer T> ? T : Values[V];
export type ValueOf<F extends FamilySchema> = ValueFor<F['value']>;

type PartFor<C> = C extends `bytes${string}` ? Uint8Array : C extends `integer${string}` ? number : string;
export type KeyFor<C> = C extends readonly unknown[] ? { readonly [I in keyof C]: PartFor<C[I]> } : PartFor<C>;
export type QualifierOf<F extends FamilySchema> = 'qualifier' extends keyof F
  ? KeyFor<NonNullable<F['qualifier']>>
  : string;

/** The first parts of a tuple. */
export type Group<Q> = Q extends readonly unknown[] ? Readonly<Partial<Q>> : never;

/** The families whose values are of one of the given types. */
export type FamilyOfType<S extends Schema, V extends ValueType> = {
  [F in FamilyName<S>]: [S[F]['value'] & V] extends [never] ? never : F;
}[FamilyName<S>];
