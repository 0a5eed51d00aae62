import type { Binary } from '../../keys/binary.ts';
import { targetOf } from '../target.ts';
import { Block } from './block.ts';
import { HANDLE_BYTES, lengthOf, offsetOf } from './handle.ts';

/** As many as a double holds exactly. */
const ABBREVIATED_BYTES = 6;
/** An entry is its abbreviated key, where its key ends, and then each handle's offset and length. */
const KEY_END = 8;
const HANDLES = 12;
const LENGTH = 8;
const UNPACKED_HANDLE_BYTES = 12;

/** A few bytes as a number, padded with zeros. Such numbers sort as their keys do, or are equal. */
function abbreviate(bytes: Buffer, start: number, end: number): number {
  let number = 0;
  for (let at = start; at < start + ABBREVIATED_BYTES; at++)
    number = number * 256 + (at < end ? (bytes[at] as number) : 0);
  return number;
}

function sharedBytesOf(block: Block): number {
  const { payload } = block;
  const [first, last] = [block.keyAt(0), block.keyAt(block.count - 1)];
  let shared = 0;
  while (first + shared < block.keyAt(1) && payload[first + shared] === payload[last + shared]) shared++;
  return shared;
}

/**
 * A root or an index, laid out anew in one buffer to be searched again and again: the bytes that start all its keys, its
 * entries, then the rest of each key. That rest is also abbreviated to a number, so most searches compare no others.
 */
export class IndexBlock {
  readonly count: number;
  readonly #bytes: Buffer;
  readonly #fields: DataView;
  readonly #sharedBytes: number;
  readonly #entryBytes: number;

  constructor(payload: Buffer) {
    const block = new Block(payload);
    const { count } = block;
    const shared = sharedBytesOf(block);
    const handles = (block.valueAt(1) - block.valueAt(0)) / HANDLE_BYTES;
    const entryBytes = HANDLES + handles * UNPACKED_HANDLE_BYTES;
    let end = shared + count * entryBytes;
    const bytes = Buffer.allocUnsafeSlow(end + block.keyAt(count) - block.keyAt(0) - count * shared);
    const fields = new DataView(bytes.buffer);
    payload.copy(bytes, 0, block.keyAt(0), block.keyAt(0) + shared);
    for (let entry = 0, at = shared; entry < count; entry++, at += entryBytes) {
      const restAt = block.keyAt(entry) + shared;
      const restEnd = block.keyAt(entry + 1);
      for (let from = restAt; from < restEnd; from++) bytes[end++] = payload[from] as number;
      fields.setFloat64(at, abbreviate(payload, restAt, restEnd), true);
      fields.setUint32(at + KEY_END, end, true);
      for (let handle = 0; handle < handles; handle++) {
        const from = block.valueAt(entry) + handle * HANDLE_BYTES;
        const to = at + HANDLES + handle * UNPACKED_HANDLE_BYTES;
        fields.setFloat64(to, offsetOf(payload, from), true);
        fields.setUint32(to + LENGTH, lengthOf(payload, from), true);
      }
    }
    this.count = count;
    this.#bytes = bytes;
    this.#fields = fields;
    this.#sharedBytes = shared;
    this.#entryBytes = entryBytes;
  }

  /** Roughly the memory that it holds. */
  get bytes(): number {
    return this.#bytes.length;
  }

  /** Where the frame is that an entry's first or second handle points to. */
  offset(entry: number, handle = 0): number {
    return this.#fields.getFloat64(this.#entryAt(entry) + HANDLES + handle * UNPACKED_HANDLE_BYTES, true);
  }

  length(entry: number, handle = 0): number {
    return this.#fields.getUint32(this.#entryAt(entry) + HANDLES + handle * UNPACKED_HANDLE_BYTES + LENGTH, true);
  }

  key(entry: number): Binary {
    const rest = this.#bytes.toString('latin1', this.#restAt(entry), this.#restAt(entry + 1));
    return this.#bytes.toString('latin1', 0, this.#sharedBytes) + rest;
  }

  /** The first entry whose key is at or after `key`, or `count`. */
  find(key: Binary): number {
    const fields = this.#fields;
    const shared = this.#sharedBytes;
    const { bytes: wanted, length } = targetOf(key);
    for (let at = 0; at < shared; at++) {
      const difference = at < length ? (wanted[at] as number) - fields.getUint8(at) : -1;
      if (difference !== 0) return difference < 0 ? 0 : this.count;
    }
    const number = abbreviate(wanted, shared, length);
    let low = 0;
    // How much of the rest of the key is shared with each end of what is left, as far as that is known.
    let sharedBelow = 0;
    let sharedAbove = 0;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >>> 1;
      const other = fields.getFloat64(this.#entryAt(middle), true);
      let isBelow = other < number;
      let at = 0;
      if (other === number) {
        const restAt = this.#restAt(middle);
        const ownBytes = this.#restAt(middle + 1) - restAt;
        const most = Math.min(ownBytes, length - shared);
        at = Math.max(Math.min(sharedBelow, sharedAbove), Math.min(ABBREVIATED_BYTES, most));
        while (at < most && fields.getUint8(restAt + at) === wanted[shared + at]) at++;
        isBelow =
          at < most ? fields.getUint8(restAt + at) < (wanted[shared + at] as number) : ownBytes < length - shared;
      }
      if (isBelow) {
        low = middle + 1;
        sharedBelow = at;
      } else {
        high = middle;
        sharedAbove = at;
      }
    }
    return low;
  }

  #entryAt(entry: number): number {
    return this.#sharedBytes + entry * this.#entryBytes;
  }

  /** Where the rest of a key starts, which is where the one before it ends. */
  #restAt(entry: number): number {
    return entry > 0 ? this.#fields.getUint32(this.#entryAt(entry - 1) + KEY_END, true) : this.#entryAt(this.count);
  }
}
