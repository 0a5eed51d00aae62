import { decodeText, hasSource } from '@webtable/content';
import type { Page } from '@webtable/engine';
import type { History, Version } from '@webtable/history';
import { offsetOf } from '@webtable/service/views';
import { limits } from '../limits.ts';

/** Cuts after a sentence or a word where there is one, and never within a character. */
function* pieces(line: string): Generator<string> {
  for (let start = 0; start < line.length; ) {
    const most = line.slice(start, start + limits.lineChars);
    const whole = start + most.length === line.length;
    const length = whole ? most.length : most.lastIndexOf('. ') + 1 || most.lastIndexOf(' ') + 1 || most.length;
    const end = start + length - Number(length > 1 && /[\ud800-\udbff]/.test(most.charAt(length - 1)));
    yield line.slice(start, end);
    start = end;
  }
}

/** Lines no longer than the limit. */
export function shortLines(lines: readonly string[]): string[] {
  const isLong = (line: string): boolean => line.length > limits.lineChars;
  return lines.some(isLong) ? lines.flatMap((line) => (isLong(line) ? [...pieces(line)] : line)) : [...lines];
}

/** A line past the limit, as in a minified file, is broken between its tags or rules. */
function splitSource(source: string): string[] {
  const lines = source.split(/\r\n?|\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.flatMap((line) => (line.length > limits.lineChars ? line.split(/(?<=>)(?=<[^/])|(?<=\})(?!\})/) : line));
}

/** The lines of the page that a browser drew, with none longer than the limit. */
export async function drawnLines({ pages }: History, url: string, version: Version): Promise<string[]> {
  return shortLines(splitSource((await pages.drawn(url, version)).toString()));
}

/** The lines of the body as it was served. Undefined if it is not text. */
export async function wholeSourceLines(
  { pages }: History,
  url: string,
  version: Version,
): Promise<string[] | undefined> {
  if (!hasSource(version.kind, version.type)) return undefined;
  return splitSource(decodeText(await pages.body(url, version), version.type));
}

/** The same, with no line longer than the limit. */
export async function sourceLines(history: History, url: string, version: Version): Promise<string[] | undefined> {
  const lines = await wholeSourceLines(history, url, version);
  return lines && shortLines(lines);
}

/** One screenful from the cursor on. `first` counts from 1. */
export function screenful<T>(
  all: readonly T[],
  cursor: string | undefined,
  lengthOf: (item: T) => number,
): Page<T> & { first: number; total: number } {
  const start = offsetOf(cursor);
  let [end, chars] = [start, 0];
  while (end < all.length && end - start < limits.screenLines && chars < limits.screenChars)
    chars += lengthOf(all[end++] as T);
  return {
    items: all.slice(start, end),
    first: start + 1,
    total: all.length,
    cursor: end < all.length ? String(end) : undefined,
  };
}
