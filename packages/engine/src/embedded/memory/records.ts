import type { Binary } from '../../keys/binary.ts';
import { targetOf } from '../target.ts';
import type { Arena } from './arena.ts';

const FIRST_BYTES = 1024;
const WORD_BYTES = 4;
/** Where each field is in a record. Its key comes last, with zeros to the end of a word. */
const CHUNK = 0;
const VALUE_AT = 4;
const VALUE_BYTES = 8;
const KEY_BYTES = 12;
const KEY = 16;

/**
 * A record for each cell that a memtable has been given for one store: its key, and where its value is in the arena. A
 * record is known by its offset, and never changes. Keys lie close together here, and are compared a word at a time.
 */
export class Records {
  readonly #arena: Arena;
  #bytes = Buffer.alloc(FIRST_BYTES);
  #words = new DataView(this.#bytes.buffer);
  #end = 0;

  constructor(arena: Arena) {
    this.#arena = arena;
  }

  /** Adds a cell that lies in the arena's open chunk. */
  add(keyAt: number, keyBytes: number, valueAt: number, valueBytes: number): number {
    const record = this.#end;
    this.#end += KEY + WORD_BYTES * Math.ceil(keyBytes / WORD_BYTES);
    if (this.#end > this.#bytes.length) this.#grow();
    const words = this.#words;
    const from = this.#arena.words;
    words.setUint32(record + CHUNK, this.#arena.chunk);
    words.setUint32(record + VALUE_AT, valueAt);
    words.setUint32(record + VALUE_BYTES, valueBytes);
    words.setUint32(record + KEY_BYTES, keyBytes);
    let at = 0;
    for (; at + WORD_BYTES <= keyBytes; at += WORD_BYTES) words.setInt32(record + KEY + at, from.getInt32(keyAt + at));
    for (; at < keyBytes; at++) words.setUint8(record + KEY + at, from.getUint8(keyAt + at));
    return record;
  }

  key(record: number): Binary {
    return this.#bytes.toString('latin1', record + KEY, record + KEY + this.#words.getInt32(record + KEY_BYTES));
  }

  value(record: number): Buffer {
    const words = this.#words;
    return this.#arena.bytesAt(
      words.getInt32(record + CHUNK),
      words.getUint32(record + VALUE_AT),
      words.getInt32(record + VALUE_BYTES),
    );
  }

  /** Below zero if the key of `record` comes before that of `other`, and zero if they are equal. */
  compare(record: number, other: number): number {
    const words = this.#words;
    const ownBytes = words.getInt32(record + KEY_BYTES);
    const otherBytes = words.getInt32(other + KEY_BYTES);
    for (let at = KEY, end = KEY + Math.min(ownBytes, otherBytes); at < end; at += WORD_BYTES) {
      const own = words.getUint32(record + at);
      const theirs = words.getUint32(other + at);
      if (own !== theirs) return own < theirs ? -1 : 1;
    }
    return ownBytes - otherBytes;
  }

  /** The index of the first of `sorted` whose key is at or after `key`, or their number. */
  findKey(sorted: readonly number[], key: Binary): number {
    const { words, length } = targetOf(key);
    return this.#find(sorted, words, 0, length);
  }

  /** Like `findKey`, for the key of a record. */
  findRecord(sorted: readonly number[], record: number): number {
    return this.#find(sorted, this.#words, record + KEY, this.#words.getInt32(record + KEY_BYTES));
  }

  /** It passes over the words that the key shares with both ends of what is left. */
  #find(sorted: readonly number[], key: DataView, keyAt: number, keyBytes: number): number {
    const words = this.#words;
    let low = 0;
    let sharedBelow = 0;
    let sharedAbove = 0;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >>> 1;
      const record = sorted[middle] as number;
      const ownBytes = words.getInt32(record + KEY_BYTES);
      const end = Math.min(ownBytes, keyBytes);
      let at = Math.min(sharedBelow, sharedAbove);
      while (at < end && words.getInt32(record + KEY + at, true) === key.getInt32(keyAt + at, true)) at += WORD_BYTES;
      if (at < end ? words.getUint32(record + KEY + at) < key.getUint32(keyAt + at) : ownBytes < keyBytes) {
        low = middle + 1;
        sharedBelow = at;
      } else {
        high = middle;
        sharedAbove = at;
      }
    }
    return low;
  }

  #grow(): void {
    const larger = Buffer.alloc(Math.max(this.#end, 2 * this.#bytes.length));
    larger.set(this.#bytes);
    this.#bytes = larger;
    this.#words = new DataView(larger.buffer);
  }
}
