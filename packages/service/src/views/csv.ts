import { formatTime } from '@webtable/history';

/** How some data is written as CSV. */
export interface CsvTable<Data, Context = void> {
  readonly columns: readonly string[];
  rows(data: Data, context: Context): Iterable<object> | AsyncIterable<object>;
}

export const SEARCH_COLUMNS = ['url', 'title', 'snippet', 'time', 'appearedAt', 'vanishedAt', 'anchorText'] as const;

const TIME_FIELD = /^(?:time|at|since|until)$|[a-z](?:At|Time|Seen|Visit)$/;

/** A number in a field named `time`, `at`, `since`, `until`, `…At`, `…Time`, `…Seen` or `…Visit` is given as ISO 8601. */
export function withIsoTime(field: string, value: unknown): unknown {
  return typeof value === 'number' && TIME_FIELD.test(field) ? formatTime(value) : value;
}

/** Spreadsheets run a cell that starts with one of these, in their full-width forms too, and skip space before it. */
const FORMULA = /^(?:[\t\r\n]|[\s\0-\x1f]*[=+\-@＝＋－＠])/;
/** Where a spreadsheet splits at semicolons or tabs, a cell can also start after one, or after a line break. */
const INNER_FORMULA = /([;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g;

/** A value as an RFC 4180 field that no spreadsheet runs as a formula. */
export function csvCell(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = Array.isArray(value) ? value.join(' ') : String(value);
  const inert = (FORMULA.test(text) ? "'" : '') + text.replace(INNER_FORMULA, "$1'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One row with its line break or, without a row, the header. `clean` is applied to each text first. */
export function csvLine(columns: readonly string[], row?: object, clean = (text: string) => text): string {
  const values = row ? columns.map((column) => withIsoTime(column, Reflect.get(row, column))) : columns;
  return `${values.map((value) => csvCell(typeof value === 'string' ? clean(value) : value)).join(',')}\r\n`;
}
