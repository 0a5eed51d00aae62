// Where documents lie. `cells` is sharded by the hash of `r`, which is the start of the row's key, so every family of a
// row is on one shard and a read of it asks no other. In a spread family, `r` also has a byte of the column's hash.
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { type Binary, columnOf, columnSpan, rowOf, type Span } from '@webtable/engine/backend';
import { type IdRange, idOf } from './documents.ts';
import { limits } from './limits.ts';

/** With `_id` in it, MongoDB can split a row that outgrows a shard. */
export const SHARD_KEY = { r: 'hashed', _id: 1 } as const;

/** The `r` of a row, of a key in it, or of a bound between keys. */
export function rowPlace(key: Binary): string {
  return (key.includes('\x00\x01') ? rowOf(key) : key).slice(0, limits.shardKeyBytes);
}

const columnPlace = (column: Binary): string =>
  rowPlace(column) + String.fromCharCode(crc32(Buffer.from(column, 'latin1')) & 0xff);

/** What MongoDB's hashed index makes of an `r`: the MD5 of a seed of 0, the rank of strings among types, and its BSON. */
export function hashOf(place: string): bigint {
  const head = Buffer.alloc(12);
  head.writeInt32LE(15, 4);
  head.writeInt32LE(Buffer.byteLength(place) + 1, 8);
  return createHash('md5').update(head).update(`${place}\0`).digest().readBigInt64LE();
}

export class Placement {
  /** As the schema lists them. A store is spread from its creation or never. */
  spread: ReadonlySet<number> = new Set();

  ofCell(store: number, key: Binary): string {
    return this.spread.has(store) ? columnPlace(columnOf(key)) : rowPlace(key);
  }

  columnRange(store: number, column: Binary, span: Span = columnSpan(column)): IdRange {
    const place = this.spread.has(store) ? columnPlace(column) : rowPlace(column);
    return { start: idOf(store, 'cell', span.start), end: idOf(store, 'cell', span.end), first: place, last: place };
  }

  /** `row` is given if the span lies within it. */
  range(store: number, span: Span, row?: Binary): IdRange {
    const { start, end } = span;
    const [first, last] = [rowPlace(row ?? start), rowPlace(row ?? end)];
    const range = { start: idOf(store, 'cell', start), end: idOf(store, 'cell', end), first, last };
    return this.spread.has(store) ? { ...range, last: `${last}\u0100` } : range;
  }
}
