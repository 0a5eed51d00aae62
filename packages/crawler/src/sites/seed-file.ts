// Lists of seeds as people save them: a URL to a line, or a spreadsheet's export with a column of URLs.

import { decodeText } from '@webtable/content';
import { invalid, parseAddress, quote, readAddress } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { parse } from 'csv-parse/sync';
import { limits } from '../limits.ts';

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

interface Table {
  readonly rows: readonly Row[];
  readonly column: number;
}

const SEPARATORS = ['\t', ',', ';', '|'];
const URL_HEADING = /^(?:(?:seed|start|site|page|web)[ _-]?)?(?:urls?|uri|address(?:es)?|links?)$/i;
const LOOSE_HEADING = /\burls?\b|^(?:seeds?|(?:web ?)?sites?|domains?|hosts?|(?:home ?)?pages?)$/i;
/** Titles and headings stand within this many rows of the top. */
const PREAMBLE_ROWS = 10;

/** Whether it was meant as a URL, rightly spelt or not. A bare word is a name. */
function looksLikeUrl(cell: string): boolean {
  return (
    /^(?:[a-z]*:\/|https?\b[:/]|www\.)/i.test(cell) ||
    /^(?:[^\s/@,;|"]+\.[^\s\d/.,;|"][^\s/.,;|"]+|localhost|[\d.]{7,}|\[[\d:a-f]+\])\.?(?::\d+)?(?:[/?#]|$)/i.test(cell)
  );
}

const isUrl = (cell: string): boolean => looksLikeUrl(cell) && readAddress(cell) !== undefined;

function rowsOf(text: string, delimiter: string): Row[] {
  try {
    const records = parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      info: true,
    }) as unknown as { record: string[]; info: { lines: number } }[];
    return records
      .map(({ record, info }) => ({ line: info.lines, cells: record.map((cell) => cell.trim()) }))
      .filter(({ cells }) => cells.some(Boolean));
  } catch {
    // A quote that never closes: this is no table.
    return [];
  }
}

function fromFirstUrl(rows: readonly Row[], test: (cell: string) => boolean): readonly Row[] {
  const first = rows.slice(0, PREAMBLE_ROWS).findIndex(({ cells }) => cells.some(test));
  return rows.slice(Math.max(first, 0));
}

/** The rows under a heading such as "URL" that has other headings beside it. */
function headedTable(rows: readonly Row[]): Table | undefined {
  const body = fromFirstUrl(rows, looksLikeUrl);
  for (const { cells } of rows.slice(0, rows.length - body.length).reverse()) {
    const holdsUrls = (index: number): boolean => body.some((row) => isUrl(row.cells[index] ?? ''));
    const column = [URL_HEADING, LOOSE_HEADING]
      .map((heading) => cells.findIndex((cell, index) => heading.test(cell) && holdsUrls(index)))
      .find((index) => index >= 0);
    if (cells.length > 1 && column !== undefined) return { rows: body, column };
  }
  return undefined;
}

/** Rows with no known heading, each of several cells, in which one column has the URLs. */
function bareTable(all: readonly Row[], name: string, separator: string): Table | undefined {
  const rows = fromFirstUrl(all, looksLikeUrl);
  if (rows.length === 0 || rows.some(({ cells }) => cells.length < 2)) return undefined;
  const holding = (test: (cell: string) => boolean): number[] => [
    ...new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, index) => (test(cell) ? [index] : [])))),
  ];
  const withScheme = holding((cell) => /^https?:/i.test(cell));
  const [column, other] = withScheme.length > 0 ? withScheme : holding(isUrl);
  if (column === undefined) return undefined;
  // A URL may itself hold a comma, a semicolon or a bar.
  const couldBeUrl = ({ cells }: Row): boolean =>
    cells.at(-1) !== '' && !/\s/.test(cells.join(separator)) && isUrl(cells.join(separator));
  const unclear = rows.every(couldBeUrl) && !all.slice(0, -rows.length).some(({ cells }) => cells.length > 1);
  if (unclear && rows.length === 1) return undefined;
  if (unclear)
    throw invalid(
      `${name}: ${quote(separator)} could part columns or belong to the URLs. Add a first line such as "url${separator}name", or just "url".`,
    );
  if (other !== undefined)
    throw invalid(`${name}: columns ${column + 1} and ${other + 1} both hold URLs. Head the right one "url".`);
  return { rows, column };
}

function tableOf(lines: readonly string[], name: string): Table {
  const text = lines.join('\n');
  const list = lines
    .map((line, index) => ({
      line: index + 1,
      cells: [
        line
          .replace(/\s#\s.*/, '')
          .trim()
          .replace(/^"(.*)"$|^<(.*)>$|^[-*] +(.*)/, '$1$2$3'),
      ],
    }))
    .filter(({ cells }) => /[^\s,;|]/.test(cells[0] as string));
  const body = fromFirstUrl(list, looksLikeUrl);
  const oneColumn = URL_HEADING.test(list[list.length - body.length - 1]?.cells[0] ?? '');
  const tables = oneColumn
    ? []
    : SEPARATORS.filter((separator) => text.includes(separator)).map(
        (separator) => [rowsOf(text, separator), separator] as const,
      );
  let table: Table | undefined;
  for (const [rows] of tables) table ??= headedTable(rows);
  for (const [rows, separator] of tables) table ??= bareTable(rows, name, separator);
  return table ?? { rows: body, column: 0 };
}

/** The seeds in a file's bytes, as they were typed. Throws `INVALID_ARGUMENT`, naming the first bad line. */
export function parseSeeds(bytes: Buffer, name: string): string[] {
  if (bytes.length > limits.seedFileBytes)
    throw new WebtableError(
      'TOO_LARGE',
      `${name} is larger than the limit of ${limits.seedFileBytes} bytes for a list of seeds.`,
    );
  const text = decodeText(bytes);
  if (text.includes('\0')) throw invalid(`${name} is not text. Save it as CSV or plain text, in UTF-8.`);
  const lines = text.split(/\r\n?|\n/).map((line) => (/^\s*(?:#(?![,;\t|])|\/\/\s|$)/.test(line) ? '' : line));
  const { rows, column } = tableOf(lines, name);
  const seeds = rows.flatMap(({ line, cells: { [column]: cell } }) => {
    try {
      if (!cell) return [];
      if (/\s/.test(cell) && looksLikeUrl(cell))
        throw invalid(
          `${quote(cell)} has a space in it. Put one URL on each line, and write a space within it as %20.`,
        );
      parseAddress(cell);
      if (!looksLikeUrl(cell)) throw invalid(`${quote(cell)} is not an http or https URL.`);
      return [cell];
    } catch (error) {
      throw invalid(`${name}, line ${line}: ${(error as Error).message}`);
    }
  });
  if (seeds.length === 0) throw invalid(`${name} holds no URLs.`);
  return seeds;
}
