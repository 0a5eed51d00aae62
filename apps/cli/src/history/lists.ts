import { notFound } from '@webtable/content/input';
import type { History } from '@webtable/history';
import { csvLine } from '@webtable/service/views';
import { Option } from 'commander';
import { printable, write } from '../terminal/output.ts';

export function csvOption(): Option {
  return new Option('--csv', 'print CSV').conflicts('json');
}

/** Prints the header, and resolves to a function that prints a row. No cell can run as a formula. */
export async function startCsv(columns: readonly string[]): Promise<(row: object) => Promise<void>> {
  await write(csvLine(columns));
  return (row) => write(csvLine(columns, row, printable));
}

/** Tells a mistyped URL from one that has nothing to list. */
export async function requireStored({ pages }: History, under: string | undefined): Promise<void> {
  if (under !== undefined && (await pages.visited(under, { limit: 1 }).toArray()).length === 0)
    throw notFound(`Nothing is stored under ${under}.`);
}
