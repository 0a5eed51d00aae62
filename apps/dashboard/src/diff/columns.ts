// In a page's text, a table's row is one line with a bar between its cells.
import type { DiffRow } from './rows.ts';

const MOST_COLUMNS = 12;

/** Empty cells at the end of a row are not in its line. */
export const cellsOf = (line: string): string[] => line.split(/(?<=^| )\|(?= )/).map((cell) => cell.trim());

/**
 * For each row of a diff, how many columns its table has, or 0 if it is in none. One line with bars is more likely a menu
 * than a table, so a table is two or more in a row.
 */
export function columnCounts(rows: readonly DiffRow[]): number[] {
  const widths = rows.map(({ before = '', after = '' }) => Math.max(cellsOf(before).length, cellsOf(after).length));
  const counts = rows.map(() => 0);
  for (let start = 0, end = 0; start < rows.length; start = ++end) {
    while ((widths[end] ?? 0) > 1) end++;
    const columns = Math.max(...widths.slice(start, end));
    if (end - start > 1 && columns <= MOST_COLUMNS) counts.fill(columns, start, end);
  }
  return counts;
}
