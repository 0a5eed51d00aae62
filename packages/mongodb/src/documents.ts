// What is stored. An `_id` in `cells` is a store's number, a letter for the kind of document, and the engine's key, and `r`
// decides its shard. Keys are strings of the characters 0 to 255, whose UTF-8 sorts as the bytes do.
import { createHash } from 'node:crypto';
import { type Binary, type Catalog, cellKey, columnOf, type Span, type Store } from '@webtable/engine/backend';
import type { Filter } from 'mongodb';
import { limits } from './limits.ts';

/**
 * Format 1 had its gates in `meta`, no lists of changes and no packed values. Format 2 had no spread families, and one
 * builder of the search index. Their cells are cells of format 3.
 */
export const FORMAT = 3;

/** A cell, a counter's share, a row's lock, or a part of a large value. */
export interface Stored {
  readonly _id: string;
  readonly r: string;
  /** A small value. */
  readonly v?: Buffer;
  /** A larger value or a part, which a query for keys leaves out. */
  readonly b?: Buffer;
  /** The size of a value that is not small. */
  readonly n?: number;
  /** Its digest. A cell of format 1 has none until it is packed. */
  readonly h?: string;
  /** A packed value, in place of `b` or `p`, and its size. It is Brotli, of the value or of a delta. */
  readonly z?: Buffer;
  readonly s?: number;
  /** For a delta, the timestamp of its base, which is a newer version of the column. */
  readonly d?: number;
  /** Set if the value was packed whole although there was a newer version, so that it is not tried again. */
  readonly w?: true;
  /** For a base, the id of the oldest version that was made a delta of it, and how many have been. */
  readonly u?: string;
  readonly k?: number;
  /** The name of the parts that hold the value. */
  readonly p?: string;
  /** When a share was last added to. */
  readonly t?: number;
  /** A lock's mark, which every write to its row replaces, and the epoch in which it did. */
  readonly mark?: string;
  readonly epoch?: number;
  /** The cell that a part was written for, and when. */
  readonly cell?: string;
  readonly at?: Date;
}

/** The one document in `meta`, apart from the closed gates of format 1. */
export interface SchemaDocument {
  readonly _id: 'schema';
  readonly format: number;
  /** Set from the change of format until the writers of the older one have been shut out. */
  readonly upgrading?: true;
  /** Rises with every change that writers must heed. */
  readonly epoch: number;
  /** Counts the catalogs, which are kept as JSON. */
  readonly revision: number;
  readonly tables?: string;
  /** Where format 1 had the catalog. It now holds `UPGRADE_NOTICE`. */
  readonly catalog: string;
  /** The latest time of the gates that have been removed. */
  readonly clock?: number;
  /** The stores that writes have had conditions on. Only their rows have locks. */
  readonly guarded: number[];
  /** The stores whose columns lie apart from their rows. */
  readonly spread?: number[];
  /** The stores whose documents have yet to be removed. */
  readonly dropped: number[];
  /** The time to which the clock was last set, and a name for that reset. Every opener goes back with it. */
  readonly clockReset?: { readonly id: string; readonly time: number };
  /** Who has paused the writers, and when it last said so, by the server's clock. */
  readonly pause?: { readonly by: string; readonly at: Date };
}

/** It is no JSON, so a process of format 1 that has the database open fails on it. It is short enough to be quoted whole. */
export const UPGRADE_NOTICE = 'Upgrade Webtable';

/** A document in `cells` that belongs to one process. Each of its transactions replaces one of its gates. */
export interface Gate {
  readonly _id: string;
  readonly r: string;
  readonly epoch: number;
  /** The process's time at the last transaction. */
  readonly clock: number;
  /** That transaction's name, the stores that it changed, and its list of changes or one of the list's pieces. */
  readonly transaction?: string;
  readonly stores?: readonly number[];
  readonly changes?: Buffer;
  readonly piece?: number;
  readonly pieces?: number;
}

/** One of the 64 gates in `meta` that the processes of format 1 shared. */
export interface OldGate {
  readonly _id: number;
  readonly epoch: number;
  readonly clock: number;
}

/** Gates are kept under a number that no store has. */
export const GATE_STORE = 0;
/** The projection of a query for keys. */
export const WITHOUT_LARGE_VALUES = { b: 0, z: 0 } as const;

export type Named = Pick<Stored, '_id' | 'r'>;

const Kind = { cell: 'c', gate: 'g', lock: 'l', part: 'p' } as const;
export type Kind = keyof typeof Kind;

export const STORE_DIGITS = 6;
/** Stands where a timestamp would, and sorts after all of them. */
const SHARE = '\xfe';

const storePrefix = (store: number): string => store.toString(36).padStart(STORE_DIGITS, '0');

export const storeOf = (id: string): number => Number.parseInt(id.slice(0, STORE_DIGITS), 36);
export const idOf = (store: number, kind: Kind, key: Binary): string => storePrefix(store) + Kind[kind] + key;
export const isCell = ({ _id }: Named): boolean => _id[STORE_DIGITS] === Kind.cell;
export const keyOf = ({ _id }: Named): Binary => _id.slice(STORE_DIGITS + 1);
export const columnIn = (cell: Stored): Binary => columnOf(keyOf(cell));
export const shareKey = (column: Binary, slot: number): Binary => column + SHARE + `${slot}`.padStart(6, '0');
export const partId = (store: number, name: string, index: number): string => idOf(store, 'part', `${name}.${index}`);

export const digestOf = (value: Buffer): string => createHash('sha256').update(value).digest('base64url').slice(0, 16);

export function baseIdOf(cell: Stored): string | undefined {
  return cell.d === undefined ? undefined : idOf(storeOf(cell._id), 'cell', cellKey(columnIn(cell), cell.d));
}

export function partIdsOf({ _id, p, n = 0 }: Stored): string[] {
  const length = p === undefined ? 0 : Math.ceil(n / limits.partBytes);
  return Array.from({ length }, (_, index) => partId(storeOf(_id), p as string, index));
}

/** Whether the store's columns are counters that are added to in shares. */
export function isSummed(store: Store): boolean {
  const { keep, value } = store as Catalog['tables'][number]['families'][number];
  return value === 'counter' && keep !== undefined && 'versions' in keep && keep.versions === 1;
}

/** A range of ids, with the first and last `r` that they can have. */
export interface IdRange extends Span {
  readonly first: string;
  readonly last: string;
}

/** The bounds of a range that may be on any shard. */
export const EVERYWHERE = { first: '', last: '\u0100' } as const;

export function onlyId({ _id, r }: Named): IdRange {
  return { start: _id, end: `${_id}\x00`, first: r, last: r };
}

/** A store's documents of one kind, or of all, on every shard. */
export function everyId(store: number, kind?: Kind): { $gte: string; $lt: string } {
  const prefix = kind ? idOf(store, kind, '') : storePrefix(store);
  return { $gte: prefix, $lt: `${prefix}\u0100` };
}

/**
 * `r` is there for the router. It asks only the shards of a list, but works out every pair of a place and an id for that,
 * so many places are given as bounds. Those narrow the shards only in a collection that is sharded by ranges.
 */
function placesOf(firsts: readonly string[], lasts = firsts): Filter<Stored>['r'] {
  const places = new Set(firsts);
  if (places.size <= limits.listedPlaces && firsts.every((first, index) => first === lasts[index]))
    return { $in: [...places] };
  return { $gte: firsts.reduce((a, b) => (b < a ? b : a)), $lte: lasts.reduce((a, b) => (b > a ? b : a)) };
}

export function within(ranges: readonly IdRange[]): Filter<Stored> {
  const ids = ranges.map(({ start, end }) => ({ _id: { $gte: start, $lt: end } }));
  const r = placesOf(
    ranges.map(({ first }) => first),
    ranges.map(({ last }) => last),
  );
  return { r, ...(ids.length === 1 ? ids[0] : { $or: ids }) };
}

export function among(documents: readonly Named[]): Filter<Named> {
  return { r: placesOf(documents.map(({ r }) => r)), _id: { $in: documents.map(({ _id }) => _id) } };
}

/** Cuts a list into slices that one statement can name. */
export function* statements<T>(
  items: Iterable<T>,
  most: number,
  bytesOf: (item: T) => number,
  mostBytes: number = limits.statementBytes,
): Generator<T[]> {
  let slice: T[] = [];
  let bytes = 0;
  for (const item of items) {
    slice.push(item);
    bytes += bytesOf(item);
    if (slice.length < most && bytes < mostBytes) continue;
    yield slice;
    slice = [];
    bytes = 0;
  }
  if (slice.length > 0) yield slice;
}

/** Slices whose values can be held in memory together. */
export const splitValues = <T>(items: Iterable<T>, bytesOf: (item: T) => number): Iterable<T[]> =>
  statements(items, limits.queryDocuments, bytesOf, limits.heldValueBytes);

export const splitIds = <T extends Pick<Stored, '_id'>>(documents: Iterable<T>): Iterable<T[]> =>
  statements(documents, limits.statementKeys, ({ _id }) => _id.length);

export const splitRanges = <T extends Span>(ranges: Iterable<T>): Iterable<T[]> =>
  statements(ranges, limits.statementSpans, ({ start, end }) => start.length + end.length);
