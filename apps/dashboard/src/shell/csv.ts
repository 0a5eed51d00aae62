import type { RequestContext } from './env.ts';
import { plain } from './responses.ts';

/** Spreadsheets run a cell that starts with one of these, in their full-width forms too, and skip space before it. */
const FORMULA = /^(?:[\t\r\n]|[\s\0-\x1f]*[=+\-@＝＋－＠])/;
/** Where a spreadsheet splits at semicolons or tabs, a cell can also start after one, or after a line break. */
const INNER_FORMULA = /([;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g;

export function csvCell(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = Array.isArray(value) ? value.join(' ') : String(value);
  const inert = (FORMULA.test(text) ? "'" : '') + text.replace(INNER_FORMULA, "$1'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Streams RFC 4180 text, with the byte order mark by which spreadsheets know UTF-8. */
export function csvResponse(
  c: RequestContext,
  name: string,
  columns: readonly string[],
  batches: AsyncIterable<Iterable<object>>,
): Response {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield Buffer.from(`\ufeff${columns.join(',')}\r\n`);
    for await (const rows of batches) {
      const line = (row: object): string =>
        `${columns.map((column) => csvCell(plain(column, Reflect.get(row, column)))).join(',')}\r\n`;
      yield Buffer.from(Array.from(rows, line).join(''));
    }
  }
  return c.body(ReadableStream.from(chunks()), 200, {
    'Content-Type': 'text/csv; charset=utf-8',
    'Content-Disposition': `attachment; filename="${name}.csv"`,
  });
}
