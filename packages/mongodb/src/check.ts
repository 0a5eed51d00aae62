// MongoDB verifies the checksum of each block that it reads. This reads every cell, and adds what only Webtable knows.
import { type CheckReport, type IndexReport, WebtableError } from '@webtable/engine';
import { type Catalog, decodeRow, rowOf } from '@webtable/engine/backend';
import { timeOf } from './columns.ts';
import type { Connection } from './connection.ts';
import { digestOf, EVERYWHERE, everyId, keyOf, type Stored, splitValues, storeOf } from './documents.ts';
import { limits } from './limits.ts';
import { Finder } from './reads/finder.ts';
import { readValues } from './reads/read-values.ts';

interface Checked {
  readonly id: number;
  readonly name: string;
}

function storesIn({ tables }: Catalog): Checked[] {
  return tables.flatMap(({ name: table, families, indexes }) => [
    ...families.map(({ id, name }) => ({ id, name: `Table "${table}", family "${name}"` })),
    ...indexes.flatMap(({ entries, claims, name }) =>
      [entries, claims].map(({ id }) => ({ id, name: `Table "${table}", index "${name}"` })),
    ),
  ]);
}

function flawOf({ placement }: Finder, cell: Stored, value: Buffer): string | undefined {
  if (cell.r !== placement.ofCell(storeOf(cell._id), keyOf(cell))) return 'its shard key is not that of its row';
  if (cell.n !== undefined && cell.n !== value.length) return `it has ${value.length} bytes, and should have ${cell.n}`;
  if (cell.h !== undefined && cell.h !== digestOf(value)) return 'it does not match its digest';
  return undefined;
}

/** What is wrong with each of the cells, if anything. */
async function flawsOf(finder: Finder, cells: readonly Stored[]): Promise<(string | undefined)[]> {
  try {
    const values = await readValues(finder, cells, cells);
    return cells.map((cell, index) => flawOf(finder, cell, values[index] as Buffer));
  } catch (error) {
    if (!(error instanceof WebtableError && error.code === 'CORRUPT')) throw error;
    if (cells.length === 1) return [error.cause as string];
    const half = cells.length >> 1;
    return [...(await flawsOf(finder, cells.slice(0, half))), ...(await flawsOf(finder, cells.slice(half)))];
  }
}

/** Each page of cells is read at a moment of its own, so writers may be at work, and it may take any time. */
async function checkCells(connection: Connection, catalog: Catalog): Promise<CheckReport> {
  const problems: string[] = [];
  let [cells, bytes, damaged] = [0, 0, 0];
  for (const { id, name } of storesIn(catalog)) {
    const { $gte, $lt: end } = everyId(id, 'cell');
    for (let start: string | undefined = $gte; start !== undefined; ) {
      const finder = new Finder(connection, true);
      const { documents, whole } = await finder.range({ start, end, ...EVERYWHERE }, limits.queryDocuments);
      const [slice = []] = splitValues(documents, ({ n = 0 }) => n);
      for (const [index, flaw] of (await flawsOf(finder, slice)).entries()) {
        const cell = slice[index] as Stored;
        cells++;
        bytes += cell.n ?? cell.v?.length ?? 0;
        if (flaw === undefined || ++damaged > limits.listedProblems) continue;
        const row = JSON.stringify(Buffer.from(decodeRow(rowOf(keyOf(cell))), 'latin1').toString());
        problems.push(`${name}, row ${row} has a damaged value at timestamp ${timeOf(cell)}: ${flaw}.`);
      }
      start = whole && slice.length === documents.length ? undefined : `${slice.at(-1)?._id}\x00`;
    }
  }
  if (damaged > problems.length) problems.push(`${damaged - problems.length} more values are damaged.`);
  return { files: 0, cells, bytes, problems };
}

export async function checkCluster(
  connection: Connection,
  catalog: Catalog,
  checkIndexes: () => Promise<IndexReport>,
): Promise<CheckReport> {
  const report = await checkCells(connection, catalog);
  if (!catalog.tables.some(({ indexes }) => indexes.length > 0)) return report;
  const skipped = (reason: string): IndexReport => ({
    checked: 0,
    entries: 0,
    problems: [],
    unverified: [`The indexes were not checked, since ${reason}.`],
  });
  const obstacle = report.problems.length > 0 ? 'values are damaged' : catalog.copyOf && 'this copy has not finished';
  const indexes = obstacle
    ? skipped(obstacle)
    : await checkIndexes().catch((error: WebtableError) => {
        if (error.code !== 'SNAPSHOT_EXPIRED') throw error;
        return skipped('that takes longer than the cluster keeps a snapshot');
      });
  return { ...report, problems: [...report.problems, ...indexes.problems], indexes };
}
