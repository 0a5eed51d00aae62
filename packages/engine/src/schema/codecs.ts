import { checkInteger, show } from '../arguments.ts';
import { invalid } from '../errors.ts';
import { checkBytes, checkText } from '../keys/binary.ts';
import { checkSize, limits } from '../limits.ts';
import type { ValueType } from './definition.ts';

/** Neither direction shares memory with the caller, who may go on to change theirs. */
export interface Codec {
  encode(what: string, value: unknown): Buffer;
  decode(bytes: Buffer): unknown;
}

/** Like Node's own pool, but with room for enough values that allocating it is not most of their cost. */
const SLAB_BYTES = 32 * 1024;
let slab = Buffer.alloc(0);
let filled = 0;

function makeRoom(bytes: number): void {
  if (filled + bytes <= slab.length) return;
  slab = Buffer.allocUnsafeSlow(SLAB_BYTES);
  filled = 0;
}

/** Takes what was just written to the slab. */
function claim(length: number): Buffer {
  const start = filled;
  // Aligned, so that a caller may lay a typed array over it.
  filled = (start + length + 7) & ~7;
  return slab.subarray(start, start + length);
}

function copyOf(bytes: Buffer): Buffer {
  if (bytes.length > SLAB_BYTES / 4) return Buffer.from(bytes);
  makeRoom(bytes.length);
  slab.set(bytes, filled);
  return claim(bytes.length);
}

function utf8Of(what: string, text: string): Buffer {
  // A UTF-16 unit takes three bytes at most, so only long text needs measuring.
  const mostBytes = 3 * text.length;
  if (mostBytes > limits.valueBytes) checkSize(what, Buffer.byteLength(text), limits.valueBytes);
  if (mostBytes > SLAB_BYTES / 4) return Buffer.from(text);
  makeRoom(mostBytes);
  return claim(slab.write(text, filled));
}

function encodeNumber(what: string, value: unknown): Buffer {
  if (typeof value !== 'number') throw invalid(`${what} must be a number, not ${show(value)}.`);
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeDoubleLE(value);
  return bytes;
}

function stringify(what: string, value: unknown): string {
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
  } catch (error) {
    throw invalid(`${what} cannot be written as JSON: ${(error as Error).message.split('\n')[0]}.`);
  }
  if (text === undefined) throw invalid(`${what} cannot be written as JSON: it is ${show(value)}.`);
  return text;
}

export const CODECS: Readonly<Record<ValueType, Codec>> = {
  bytes: {
    encode(what, value) {
      const bytes = checkBytes(what, value);
      checkSize(what, bytes.length, limits.valueBytes);
      return copyOf(bytes);
    },
    decode: copyOf,
  },
  text: { encode: (what, value) => utf8Of(what, checkText(what, value)), decode: (bytes) => bytes.toString() },
  json: {
    encode: (what, value) => utf8Of(what, stringify(what, value)),
    decode: (bytes) => JSON.parse(bytes.toString()),
  },
  number: { encode: encodeNumber, decode: (bytes) => bytes.readDoubleLE() },
  counter: {
    encode: (what, value) => encodeNumber(what, checkInteger(what, value)),
    decode: (bytes) => bytes.readDoubleLE(),
  },
};
