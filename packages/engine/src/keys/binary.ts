import { show } from '../arguments.ts';
import { invalid } from '../errors.ts';

/** Bytes held as a string of Latin-1 characters, so that `<` compares them and a `Map` hashes them natively. */
export type Binary = string;

/** The keys from `start` up to, and not including, `end`. */
export interface Span {
  readonly start: Binary;
  readonly end: Binary;
}

/** Greater than every escaped string. */
export const END: Binary = '\xff\xff';
export const EVERYTHING: Span = { start: '', end: END };

/** Closes an escaped string. It sorts below any byte that could continue one. */
export const TERMINATOR: Binary = '\x00\x01';

const NOT_ASCII = /[\x80-\uffff]/;
const NOT_PLAIN = /[\0\x80-\uffff]/;

/** Whether text is its own encoding, as most keys are. */
export function isPlain(text: string): boolean {
  return text === '' || !NOT_PLAIN.test(text);
}

export function checkText(what: string, text: unknown): string {
  if (typeof text !== 'string') throw invalid(`${what} must be a string, not ${show(text)}.`);
  if (!text.isWellFormed()) throw invalid(`${what} holds a lone surrogate, which UTF-8 cannot store: ${show(text)}.`);
  return text;
}

export function checkBytes(what: string, bytes: unknown): Buffer {
  if (!(bytes instanceof Uint8Array)) throw invalid(`${what} must be a Uint8Array, not ${show(bytes)}.`);
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function fromText(text: string): Binary {
  return NOT_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
}

export function toText(binary: Binary): string {
  return NOT_ASCII.test(binary) ? toBytes(binary).toString() : binary;
}

/** Up to this length, a loop is quicker than a call into Node. */
export const SHORT_BYTES = 32;

export function toBytes(binary: Binary): Buffer {
  if (binary.length > SHORT_BYTES) return Buffer.from(binary, 'latin1');
  const bytes = Buffer.allocUnsafe(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

function needsEscapes(binary: Binary): boolean {
  return binary.includes('\x00') || binary.includes('\xff');
}

/** Frees `TERMINATOR` and `END` for their own use. Order and prefixes are preserved. */
export function escapeBinary(binary: Binary): Binary {
  return needsEscapes(binary) ? binary.replaceAll('\xff', '\xff\x02').replaceAll('\x00', '\x00\xff') : binary;
}

export function unescapeBinary(binary: Binary): Binary {
  return needsEscapes(binary) ? binary.replaceAll('\x00\xff', '\x00').replaceAll('\xff\x02', '\xff') : binary;
}

/** Reverses the order of strings of which none is a prefix of another. */
export function invert(binary: Binary): Binary {
  const bytes = toBytes(binary);
  for (let index = 0; index < bytes.length; index++) bytes[index] = ~(bytes[index] as number);
  return bytes.toString('latin1');
}

/** Whether both start with the same `length` bytes. It looks from the end, which is where neighbours differ. */
export function agreeUpTo(a: Binary, b: Binary, length: number): boolean {
  if (a.length < length || b.length < length) return false;
  for (let index = length - 1; index >= 0; index--) if (a.charCodeAt(index) !== b.charCodeAt(index)) return false;
  return true;
}

/** The least string above all that start with `prefix`, or undefined if there is none. */
export function successor(prefix: Binary): Binary | undefined {
  let last = prefix.length - 1;
  while (last >= 0 && prefix.charCodeAt(last) === 0xff) last--;
  return last < 0 ? undefined : prefix.slice(0, last) + String.fromCharCode(prefix.charCodeAt(last) + 1);
}

export function prefixSpan(prefix: Binary): Span {
  return { start: prefix, end: successor(prefix) ?? END };
}

export function intersect(a: Span, b: Span): Span {
  return { start: a.start > b.start ? a.start : b.start, end: a.end < b.end ? a.end : b.end };
}

/** The same keys as sorted spans that neither overlap nor are empty. */
export function union(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.filter(({ start, end }) => start < end).sort((a, b) => (a.start < b.start ? -1 : 1))) {
    const last = merged.at(-1);
    if (!last || span.start > last.end) merged.push(span);
    else if (span.end > last.end) merged[merged.length - 1] = { start: last.start, end: span.end };
  }
  return merged;
}

/** The index of the first key at or after `target`, or the number of keys. */
export function lowerBound(keys: readonly Binary[], target: Binary): number {
  let low = 0;
  let high = keys.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((keys[middle] as Binary) < target) low = middle + 1;
    else high = middle;
  }
  return low;
}
