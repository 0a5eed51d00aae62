// The start of a cell's value, as text for a screen.
import { isUtf8 } from 'node:buffer';
import { showHex } from '@webtable/service/views';

export interface Shown {
  /** JSON for a value that is neither text nor bytes. Bytes are shown as UTF-8 if they can be, and otherwise in hex. */
  readonly value: string;
  /** The size of the whole value. */
  readonly bytes: number;
  readonly cut: boolean;
}

export function show(value: unknown, chars: number): Shown {
  if (value instanceof Uint8Array) {
    const start = value.subarray(0, chars);
    // The cut may fall within a character, which has up to four bytes.
    const ends = start.length < value.length ? [0, 1, 2, 3] : [0];
    const whole = start.includes(0)
      ? undefined
      : ends.map((less) => start.subarray(0, start.length - less)).find(isUtf8);
    const text = whole ? Buffer.from(whole).toString() : showHex(start);
    return { value: text, bytes: value.length, cut: start.length < value.length };
  }
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return { value: text.slice(0, chars).toWellFormed(), bytes: Buffer.byteLength(text), cut: text.length > chars };
}
