// What is stored. `cells` is sharded on `{ r, _id }`, where `r` is the start of the row's key, so every family of a row,
// and every row of a domain, lies in one range. An `_id` is a store's number, a letter for the kind of document, and
// the engine's key. Keys are strings of the characters 0 to 255, whose UTF-8 sorts as the bytes do.
import { type Binary, type Catalog, columnOf, rowOf, type Span, type Store } from '@webtable/engine/backend';
import type { Filter } from 'mongodb';
import { limits } from './limits.ts';

export const FORMAT = 1;
export const SHARD_KEY = { r: 1, _id: 1 } as const;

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

/** The one document in `meta` that is not a gate. */
export interface SchemaDocument {
  readonly _id: 'schema';
  readonly format: number;
  /** Rises with every change that writers must heed. */
  readonly epoch: number;
  /** Counts the catalogs, which are kept as JSON. */
  readonly revision: number;
  readonly catalog: string;
  /** The stores that writes have had conditions on. Only their rows have locks. */
  readonly guarded: number[];
  /** The stores whose documents have yet to be removed. */
  readonly dropped: number[];
  /** The time to which the clock was last set, and a name for that reset. Every opener goes back with it. */
  readonly clockReset?: { readonly id: string; readonly time: number };
  /** Who has paused the writers, and when it last said so, by the server's clock. */
  readonly pause?: { readonly by: string; readonly at: Date };
}

/** Every transaction writes one gate, which no other can then use until it ends. */
export interface Gate {
  readonly _id: number;
  readonly epoch: number;
  /** The latest time of any writer that has passed. */
  readonly clock: number;
  readonly passes: number;
}

const Kind = { cell: 'c', lock: 'l', part: 'p' } as const;
export type Kind = keyof typeof Kind;

export const STORE_DIGITS = 6;
/** Stands where a timestamp would, and sorts after all of them. */
const SHARE = '\xfe';

const storePrefix = (store: number): string => store.toString(36).padStart(STORE_DIGITS, '0');

export const storeOf = (id: string): number => Number.parseInt(id.slice(0, STORE_DIGITS), 36);
export const idOf = (store: number, kind: Kind, key: Binary): string => storePrefix(store) + Kind[kind] + key;
export const keyOf = ({ _id }: Stored): Binary => _id.slice(STORE_DIGITS + 1);
export const columnIn = (cell: Stored): Binary => columnOf(keyOf(cell));
export const shareKey = (column: Binary, gate: number): Binary => column + SHARE + `${gate}`.padStart(6, '0');
export const partId = (store: number, name: string, index: number): string => idOf(store, 'part', `${name}.${index}`);

/** The `r` of a key, or of a bound between keys. */
export function placeOf(key: Binary): string {
  return (key.includes('\x00\x01') ? rowOf(key) : key).slice(0, limits.shardKeyBytes);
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

export function cellRange(store: number, { start, end }: Span, row?: Binary): IdRange {
  const [first, last] = [placeOf(row ?? start), placeOf(row ?? end)];
  return { start: idOf(store, 'cell', start), end: idOf(store, 'cell', end), first, last };
}

export function onlyId({ _id, r }: Pick<Stored, '_id' | 'r'>): IdRange {
  return { start: _id, end: `${_id}\x00`, first: r, last: r };
}

/** A store's documents of one kind, or of all, on every shard. */
export function everyId(store: number, kind?: Kind): { $gte: string; $lt: string } {
  const prefix = kind ? idOf(store, kind, '') : storePrefix(store);
  return { $gte: prefix, $lt: `${prefix}\u0100` };
}

/** The bounds on `r` are there for the router, which asks only the shards that they reach. */
export function within(ranges: readonly IdRange[]): Filter<Stored> {
  const first = ranges.reduce((least, each) => (each.first < least ? each.first : least), '\u0100');
  const last = ranges.reduce((most, each) => (each.last > most ? each.last : most), '');
  const ids = ranges.map(({ start, end }) => ({ _id: { $gte: start, $lt: end } }));
  return { r: { $gte: first, $lte: last }, ...(ids.length === 1 ? ids[0] : { $or: ids }) };
}

export function among(documents: readonly Pick<Stored, '_id' | 'r'>[]): Filter<Stored> {
  const places = documents.map(({ r }) => r).sort();
  return { r: { $gte: places[0], $lte: places.at(-1) }, _id: { $in: documents.map(({ _id }) => _id) } };
}

/** Cuts a list into slices that one statement can name. */
export function* statements<T>(items: Iterable<T>, most: number, bytesOf: (item: T) => number): Generator<T[]> {
  let slice: T[] = [];
  let bytes = 0;
  for (const item of items) {
    slice.push(item);
    bytes += bytesOf(item);
    if (slice.length < most && bytes < limits.statementBytes) continue;
    yield slice;
    slice = [];
    bytes = 0;
  }
  if (slice.length > 0) yield slice;
}

export const splitIds = <T extends Pick<Stored, '_id'>>(documents: Iterable<T>): Iterable<T[]> =>
  statements(documents, limits.statementKeys, ({ _id }) => _id.length);

export const splitRanges = <T extends Span>(ranges: Iterable<T>): Iterable<T[]> =>
  statements(ranges, limits.statementSpans, ({ start, end }) => start.length + end.length);
