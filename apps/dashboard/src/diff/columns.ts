// In a page's text, a table's row is one line with a bar between its cells.
import { pageKey } from '@webtable/engine/web';
import type { History, Version } from '@webtable/history';
import type { DiffRow } from './rows.ts';

const MOST_COLUMNS = 12;

/** Where the text of one side of a diff is from. */
interface Side {
  readonly url: string;
  readonly version?: Version;
}

/** Empty cells at the end of a row are not in its line. */
export const cellsOf = (line: string): string[] => line.split(/(?<=^| )\|(?= )/).map((cell) => cell.trim());

/** The lines of a version that are rows of its tables. */
async function tableLines(history: History, { url, version }: Side): Promise<(line: string) => boolean> {
  if (version?.kind !== 'html') return () => version?.kind === 'document';
  const { outlineOf } = await import('@webtable/content/weigh');
  const source = await history.pages.source(url, version);
  const { lines } = await outlineOf(source, await history.sites.rulesFor(pageKey(url)));
  const rows = new Set(lines.flatMap(({ text, inTable }) => (inTable ? text : [])));
  return (line) => rows.has(line);
}

/** Sets `inTable` on the rows that are. Prose has bars too, so the markup is read, but only if some rows look like a table. */
export async function markTables(history: History, rows: readonly DiffRow[], from: Side, to: Side): Promise<DiffRow[]> {
  if (!columnCounts(rows.map((row) => ({ ...row, inTable: true }))).some(Boolean)) return [...rows];
  const [wasRow, isRow] = [await tableLines(history, from), await tableLines(history, to)];
  return rows.map((row) => {
    const inTable = row.after === undefined ? row.before !== undefined && wasRow(row.before) : isRow(row.after);
    return inTable ? { ...row, inTable } : row;
  });
}

/**
 * For each row of a diff, how many columns its table has, or 0 if it is in none. One row alone is more likely a menu
 * than a table, so a table is two or more together.
 */
export function columnCounts(rows: readonly DiffRow[]): number[] {
  const widths = rows.map(({ before = '', after = '', inTable }) =>
    inTable ? Math.max(cellsOf(before).length, cellsOf(after).length) : 0,
  );
  const counts = rows.map(() => 0);
  for (let start = 0, end = 0; start < rows.length; start = ++end) {
    while ((widths[end] ?? 0) > 1) end++;
    const columns = Math.max(...widths.slice(start, end));
    if (end - start > 1 && columns <= MOST_COLUMNS) counts.fill(columns, start, end);
  }
  return counts;
}
