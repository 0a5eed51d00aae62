// `JSON.parse` rounds every number to a double, and on Node 20 it does not tell a reviver what was written. So a number
// that might lose digits is turned into a marked string before the text is parsed.
import { randomUUID } from 'node:crypto';
import { limits } from './limits.ts';

export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };

/** No body can hold this by chance or design. */
const MARK = randomUUID();
/** A double holds any number of this many digits. */
const SAFE_DIGITS = 15;
const NUMBER = /(-?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d{1,15}))?/y;

/** One spelling for each number, as JavaScript would print it if it kept every digit. */
function spell([, sign, whole = '', fraction = '', exponent = '0']: RegExpExecArray): string {
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return '0';
  let end = all.length;
  while (all[end - 1] === '0') end--;
  const digits = all.slice(first, end);
  const point = whole.length - first + Number(exponent);
  if (point <= -6 || point > Math.max(21, digits.length + 6))
    return `${sign}${digits[0]}${digits.length > 1 ? '.' : ''}${digits.slice(1)}e${point > 0 ? '+' : ''}${point - 1}`;
  if (point <= 0) return `${sign}0.${'0'.repeat(-point)}${digits}`;
  return (
    sign + (point < digits.length ? `${digits.slice(0, point)}.${digits.slice(point)}` : digits.padEnd(point, '0'))
  );
}

/** Valid JSON with its long numbers as marked strings, or undefined if it is nested too deeply. */
function markLongNumbers(json: string): string | undefined {
  let [marked, copied, depth] = ['', 0, 0];
  for (let at = 0; at < json.length; at++) {
    const char = json[at] as string;
    if (char === '"') for (at++; at < json.length && json[at] !== '"'; ) at += json[at] === '\\' ? 2 : 1;
    else if (char === ']' || char === '}') depth--;
    else if ((char === '[' || char === '{') && ++depth > limits.depth) return undefined;
    else if (char === '-' || (char >= '0' && char <= '9')) {
      NUMBER.lastIndex = at;
      const number = NUMBER.exec(json);
      if (!number) return undefined;
      const exact = number[0].length > SAFE_DIGITS || number[4] ? spell(number) : undefined;
      if (exact && exact !== String(Number(exact))) {
        marked += `${json.slice(copied, at)}"${MARK}${exact}"`;
        copied = NUMBER.lastIndex;
      }
      at = NUMBER.lastIndex - 1;
    }
  }
  return marked + json.slice(copied);
}

/** Undefined if the text is not JSON, or is nested too deeply. Read its strings through `longNumberIn`. */
export function parseJson(text: string): Json | undefined {
  const marked = markLongNumbers(text);
  if (marked === undefined) return undefined;
  try {
    const value = JSON.parse(text) as Json;
    return marked === text ? value : JSON.parse(marked);
  } catch {
    return undefined;
  }
}

/** The digits of a value from `parseJson`, if it is a number that a double cannot hold. */
export function longNumberIn(value: unknown): string | undefined {
  return typeof value === 'string' && value.startsWith(MARK) ? value.slice(MARK.length) : undefined;
}

export const isContainer = (value: unknown): value is Json[] | Record<string, Json> =>
  typeof value === 'object' && value !== null;
