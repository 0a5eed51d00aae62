// A block is a count, each entry's key length and value length, all the keys, then all the values.
// Like with like compresses well. Last comes, for each value that is a delta, its number and how far back its base is.
import type { Binary } from '../../keys/binary.ts';
import { BufferView, ownBuffer } from '../../slab.ts';
import { ByteReader, ByteWriter, varintBytes } from '../disk/bytes.ts';
import { targetOf } from '../target.ts';
import { hashRow } from './bloom.ts';
import { applyDelta } from './delta.ts';

/** `keys` lie end to end in `bytes`, where they are quicker to read. */
function hashRows(keys: readonly Binary[], bytes: Buffer, keysAt: number, hashes: number[]): void {
  let at = keysAt;
  for (const { length } of keys) {
    const hash = hashRow(bytes, at, at + length);
    if (hashes.length === 0 || hashes[hashes.length - 1] !== hash) hashes.push(hash);
    at += length;
  }
}

const FIRST_VALUES_BYTES = 1024;

export class BlockBuilder {
  keys: Binary[] = [];
  bytes = 0;
  #lengths: number[] = [];
  #values = new ByteWriter(Buffer.allocUnsafeSlow(FIRST_VALUES_BYTES));
  #deltas: number[] = [];

  /** It copies the value. */
  add(key: Binary, value: Buffer): void {
    const { buffer, offset } = this.#values;
    if (offset + value.length > buffer.length) {
      this.#values = new ByteWriter(Buffer.allocUnsafeSlow(2 * offset + value.length));
      this.#values.bytes(buffer.subarray(0, offset));
    }
    this.#values.bytes(value);
    this.#lengths.push(value.length);
    this.keys.push(key);
    this.bytes += varintBytes(key.length) + varintBytes(value.length) + key.length + value.length;
  }

  /** The copy of the value that was added last. It is good until `finish`. */
  lastValue(): Buffer {
    const { buffer, offset } = this.#values;
    return buffer.subarray(offset - (this.#lengths.at(-1) as number), offset);
  }

  /** Adds a value as its delta from that of the entry numbered `base`. */
  addDelta(key: Binary, delta: Buffer, base: number): void {
    for (const number of [this.keys.length, this.keys.length - base]) {
      this.#deltas.push(number);
      this.bytes += varintBytes(number);
    }
    this.add(key, delta);
  }

  /** The length of the finished block. */
  get length(): number {
    return varintBytes(this.keys.length) + this.bytes;
  }

  /**
   * Lays the block out in `into`, which has its `length` from `offset` on, and adds the hash of each of its rows to
   * `hashes`. The builder starts afresh.
   */
  finish(into: Buffer = Buffer.allocUnsafe(this.length), offset = 0, hashes?: number[]): Buffer {
    const { keys } = this;
    const values = this.#values;
    const out = new ByteWriter(into, offset);
    out.varint(keys.length);
    for (let index = 0; index < keys.length; index++) {
      out.varint((keys[index] as Binary).length);
      out.varint(this.#lengths[index] as number);
    }
    const keysAt = out.offset;
    out.binary(keys.join(''));
    if (hashes) hashRows(keys, into, keysAt, hashes);
    out.bytes(values.buffer.subarray(0, values.offset));
    for (const number of this.#deltas) out.varint(number);
    this.#deltas = [];
    this.keys = [];
    this.#lengths = [];
    values.offset = 0;
    this.bytes = 0;
    return into;
  }
}

export class Block {
  readonly count: number;
  readonly payload: Buffer;
  readonly #memory: ArrayBufferLike;
  readonly #memoryAt: number;
  readonly #keysAt: number;
  readonly #valuesAt: number;
  /** Where entry n's key starts among the keys, at 2n, and its value among the values, at 2n + 1. */
  readonly #starts: number[];
  /** The base of each entry that is a delta. */
  readonly #bases: Map<number, number> | undefined;

  /** A block without its values, or undefined if `head` ends before the last key does. */
  static ofKeys(head: Buffer): Block | undefined {
    const keysEnd = new Block(head).valueAt(0);
    return keysEnd <= head.length ? new Block(ownBuffer(head.subarray(0, keysEnd))) : undefined;
  }

  constructor(payload: Buffer) {
    const input = new ByteReader(payload);
    const count = input.varint();
    const starts = new Array<number>(2 * count + 2);
    starts[0] = 0;
    starts[1] = 0;
    for (let at = 2; at < starts.length; at++) starts[at] = (starts[at - 2] as number) + input.varint();
    this.count = count;
    this.payload = payload;
    this.#memory = payload.buffer;
    this.#memoryAt = payload.byteOffset;
    this.#starts = starts;
    this.#keysAt = input.offset;
    this.#valuesAt = input.offset + (starts[2 * count] as number);
    for (input.offset = this.valueAt(count); !input.done; ) {
      const entry = input.varint();
      this.#bases ??= new Map();
      this.#bases.set(entry, entry - input.varint());
    }
  }

  /** Roughly the memory that it holds. */
  get bytes(): number {
    return this.payload.length + 8 * this.#starts.length;
  }

  /** A string of its own, since a slice of a longer one is several times slower to compare. */
  key(index: number): Binary {
    return this.payload.toString('latin1', this.keyAt(index), this.keyAt(index + 1));
  }

  /** Where a key starts in the payload. */
  keyAt(index: number): number {
    return this.#keysAt + (this.#starts[2 * index] as number);
  }

  /** Where a value starts in the payload. */
  valueAt(index: number): number {
    return this.#valuesAt + (this.#starts[2 * index + 1] as number);
  }

  value(index: number): Buffer {
    const start = this.valueAt(index);
    const stored = new BufferView(this.#memory, this.#memoryAt + start, this.valueAt(index + 1) - start);
    const base = this.#bases?.get(index);
    return base === undefined ? stored : applyDelta(this.value(base), stored);
  }

  /**
   * The index of the first key at or after `target`, or `count`. Keys are compared in place, and without the bytes that
   * the target shares with both ends of what is left.
   */
  find(target: Binary): number {
    const { payload } = this;
    const starts = this.#starts;
    const wanted = targetOf(target).bytes;
    let low = 0;
    let high = this.count;
    let sharedBelow = 0;
    let sharedAbove = 0;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const start = starts[2 * middle] as number;
      const length = (starts[2 * middle + 2] as number) - start;
      const keyAt = this.#keysAt + start;
      const most = Math.min(length, target.length);
      let at = Math.min(sharedBelow, sharedAbove);
      while (at < most && payload[keyAt + at] === wanted[at]) at++;
      if (at < most ? (payload[keyAt + at] as number) < (wanted[at] as number) : length < target.length) {
        low = middle + 1;
        sharedBelow = at;
      } else {
        high = middle;
        sharedAbove = at;
      }
    }
    return low;
  }
}
