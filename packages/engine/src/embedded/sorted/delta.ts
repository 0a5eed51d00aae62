// A delta spells one value as pieces of another. It is the value's length, then steps until that is reached: a count of
// new bytes, those bytes, a count of bytes to copy from the base, and where they start in it.
// Compression alone does as much only for versions that share a block, which large ones do not.
import { ByteReader, ByteWriter, MAX_VARINT_BYTES } from '../disk/bytes.ts';

/** The base is indexed in pieces of this size, and a match is found by any whole piece in it. */
const PIECE_BYTES = 16;
/** Shorter matches are left to compression, which spells them in fewer bytes. */
const MATCH_BYTES = 48;
/** One from elsewhere in the base also takes a step to come back. */
const MOVED_MATCH_BYTES = 96;

/** Past this length a match is followed by Node's own comparison, this many bytes at a time. */
const LONG_BYTES = 1024;

/** The longer nothing has matched, the more is stepped over. A stride is odd, so that it comes to the start of a piece. */
const strideAfter = (unmatchedBytes: number): number => Math.min(PIECE_BYTES - 1, (unmatchedBytes >> 6) | 1);

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function hashAt(view: DataView, at: number): number {
  let hash = 0;
  for (let word = 0; word < PIECE_BYTES; word += 4)
    hash = Math.imul(((hash << 13) | (hash >>> 19)) ^ view.getInt32(at + word, true), 0x9e3779b1);
  return hash;
}

/** A value against which others are spelt. */
export class DeltaBase {
  readonly #bytes: Buffer;
  readonly #view: DataView;
  /** Where the first piece with each hash starts. */
  readonly #places: Int32Array;
  readonly #shift: number;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
    this.#shift = Math.clz32(bytes.length / PIECE_BYTES + 1);
    this.#places = new Int32Array(2 ** (32 - this.#shift));
    for (let at = bytes.length - PIECE_BYTES; at >= 0; at -= PIECE_BYTES)
      this.#places[hashAt(this.#view, at) >>> this.#shift] = at;
  }

  /** The delta that gives `value`, or undefined if it would take over a quarter of the value's bytes. */
  deltaTo(value: Buffer): Buffer | undefined {
    const budget = value.length >>> 2;
    const out = new ByteWriter(Buffer.allocUnsafe(budget + 5 * MAX_VARINT_BYTES));
    const view = viewOf(value);
    let done = 0;
    const step = (start: number, length: number, from: number): void => {
      out.varint(start - done);
      out.bytes(value.subarray(done, start));
      out.varint(length);
      out.varint(from);
      done = start + length;
    };
    out.varint(value.length);
    for (let at = 0, drift = 0; at + PIECE_BYTES <= value.length; ) {
      if (out.offset + at - done > budget) return undefined;
      // After a replacement the base goes on where it would have, and markup repeats too much for the index to say so.
      let from = at + drift;
      let length = this.#match(value, view, at, from);
      if (length < MATCH_BYTES) {
        from = this.#places[hashAt(view, at) >>> this.#shift] as number;
        length = this.#match(value, view, at, from);
        if (length < MOVED_MATCH_BYTES) {
          at += strideAfter(at - done);
          continue;
        }
      }
      for (; at > done && from > 0 && value[at - 1] === this.#bytes[from - 1]; at--, from--) length++;
      step(at, length, from);
      drift = from - at;
      at = done;
    }
    if (out.offset + value.length - done > budget) return undefined;
    if (done < value.length) step(value.length, 0, 0);
    return Buffer.from(out.buffer.subarray(0, out.offset));
  }

  #match(value: Buffer, view: DataView, at: number, from: number): number {
    const bytes = this.#bytes;
    const base = this.#view;
    const most = Math.min(value.length - at, bytes.length - from);
    let length = 0;
    while (length + 4 <= most && view.getInt32(at + length, true) === base.getInt32(from + length, true)) {
      length += 4;
      if (length !== LONG_BYTES) continue;
      for (let end = 2 * length; end <= most; end += LONG_BYTES) {
        if (value.compare(bytes, from + length, from + end, at + length, at + end) !== 0) break;
        length = end;
      }
    }
    if (length === 0) return 0;
    while (length < most && value[at + length] === bytes[from + length]) length++;
    return length;
  }
}

export function applyDelta(base: Buffer, delta: Buffer): Buffer {
  const input = new ByteReader(delta);
  const out = new ByteWriter(Buffer.allocUnsafe(input.varint()));
  while (!input.done) {
    out.bytes(input.bytes(input.varint()));
    const length = input.varint();
    const from = input.varint();
    out.bytes(base.subarray(from, from + length));
  }
  return out.buffer;
}
