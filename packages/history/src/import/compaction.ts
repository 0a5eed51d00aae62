// What is written quickly is stored loosely: lightly compressed, and with a whole version of a page in each file.
import type { Database, TableInfo } from '@webtable/engine';
import type { UpdateOptions } from '../derived/updater.ts';
import { limits } from '../limits.ts';
import { PAGES_TABLE } from '../schema/tables.ts';

interface Size {
  readonly storedBytes: number;
  readonly rawBytes: number;
  /** The most that any of its families has. */
  readonly files: number;
}

/** By the name of each table of the history. */
export type Sizes = ReadonlyMap<string, Size>;

const sizeOf = ({ families }: TableInfo): Size => ({
  storedBytes: families.reduce((sum, { storedBytes }) => sum + storedBytes, 0),
  rawBytes: families.reduce((sum, { rawBytes }) => sum + rawBytes, 0),
  files: Math.max(0, ...families.map(({ files }) => files)),
});

/** Without what is only in the log. */
export async function tableSizes(db: Database): Promise<Sizes> {
  const tables = (await db.tables()).filter(({ name }) => `${name}.`.startsWith(`${PAGES_TABLE}.`));
  return new Map(tables.map((table) => [table.name, sizeOf(table)]));
}

function isWorthCompacting(now: Size, before: Size | undefined): boolean {
  const { looseShare, rewrittenBytes, rewrittenPerByte } = limits.importCompaction;
  // Earlier imports that were too small to compact after have each left a file, which may be as loose as this one's.
  const looseBytes = (now.storedBytes - (before?.storedBytes ?? 0)) * Math.max(1, before?.files ?? 0);
  const addedBytes = now.rawBytes - (before?.rawBytes ?? 0);
  return looseBytes > looseShare * now.storedBytes && now.rawBytes <= rewrittenBytes + rewrittenPerByte * addedBytes;
}

/** Compacts the tables that have grown enough since `before`. The work is in proportion to what was added. */
export async function compactGrown(db: Database, before: Sizes, { signal, onWarning }: UpdateOptions): Promise<void> {
  try {
    await db.flush();
    for (const [name, size] of await tableSizes(db))
      if (isWorthCompacting(size, before.get(name))) await db.compact(name, { signal, quick: true });
  } catch (error) {
    if (signal?.aborted) throw error;
    const cause = (error as Error).message;
    onWarning?.(
      `Everything is imported, but the database could not be compacted. ${cause} To try again, run: webtable compact`,
    );
  }
}
