import type { Binary } from '../keys/binary.ts';

/** Stands for each value in a read of keys. */
export const NO_VALUE = Buffer.alloc(0);

/** Walks sorted entries forwards. It is nowhere until the first `seek`. */
export interface Cursor {
  /** Undefined past the last entry. */
  readonly key: Binary | undefined;
  value(): Buffer;
  /** Set if `value` makes a copy, which nothing else holds. */
  readonly copiesValue?: boolean;
  /** Moves, in either direction, to the first entry at or after `key`. */
  seek(key: Binary): void;
  next(): void;
}

/**
 * What a cursor can do without. A `bulk` one leaves the cache to others, and its values are good only until it moves. A
 * `brief` one is dropped before any other read begins, so it can borrow a buffer. One for `keys` is never asked for a value.
 */
export type CursorUse = 'bulk' | 'brief' | 'keys';

/** Immutable entries in key order, in memory or in a file. */
export interface SortedRun {
  cursor(use?: CursorUse): Cursor;
  /** The greatest key below `key`. */
  before(key: Binary): Binary | undefined;
  /** False only if `row` has no entry at or after `key`, which starts with it. */
  mayHold(row: Binary, key: Binary): boolean;
}

/**
 * A memtable's or a file's share of one store. Layers stack newest first. A layer's deletions hide the cells of older
 * layers and never its own, which is why cells need no sequence numbers.
 */
export interface Layer {
  readonly cells: SortedRun | undefined;
  /** Spans that do not overlap. Each entry's key is a span's end, and its value the span's start. */
  readonly deletions: SortedRun | undefined;
  /** The range of its cells' timestamps, where that is known. */
  readonly timestamps?: readonly [oldest: number, newest: number];
}
