import { checkInteger, show } from '../arguments.ts';
import { invalid } from '../errors.ts';
import { checkBytes, checkText } from '../keys/binary.ts';
import { checkSize, limits } from '../limits.ts';
import { copyOf, utf8Of } from '../slab.ts';
import type { ValueType } from './definition.ts';

/** Neither direction shares memory with the caller, who may go on to change theirs. */
export interface Codec {
  encode(what: string, value: unknown): Buffer;
  /** Like `encode` without the copy, for a caller that makes its own at once. */
  borrow?(what: string, value: unknown): Buffer;
  decode(bytes: Buffer): unknown;
}

function borrowBytes(what: string, value: unknown): Buffer {
  const bytes = checkBytes(what, value);
  checkSize(what, bytes.length, limits.valueBytes);
  return bytes;
}

function encodeText(what: string, text: string): Buffer {
  // A UTF-16 unit takes three bytes at most, so only long text needs measuring.
  if (3 * text.length > limits.valueBytes) checkSize(what, Buffer.byteLength(text), limits.valueBytes);
  return utf8Of(text);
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
  bytes: { encode: (what, value) => copyOf(borrowBytes(what, value)), borrow: borrowBytes, decode: copyOf },
  text: { encode: (what, value) => encodeText(what, checkText(what, value)), decode: (bytes) => bytes.toString() },
  json: {
    encode: (what, value) => encodeText(what, stringify(what, value)),
    decode: (bytes) => JSON.parse(bytes.toString()),
  },
  number: { encode: encodeNumber, decode: (bytes) => bytes.readDoubleLE() },
  counter: {
    encode: (what, value) => encodeNumber(what, checkInteger(what, value)),
    decode: (bytes) => bytes.readDoubleLE(),
  },
};
