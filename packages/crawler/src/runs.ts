import {
  type Database,
  json,
  type Page,
  type PagingOptions,
  type Schema,
  type Table,
  WebtableError,
} from '@webtable/engine';
import type { Problem, Summary } from './events.ts';
import { limits } from './limits.ts';

/** One crawl, as it is remembered. Its lists are cut to their first few entries. */
export interface Run {
  readonly startedAt: number;
  readonly seeds: readonly string[];
  /** Absent while it runs, and if it was killed. */
  readonly endedAt?: number;
  readonly summary?: Summary;
  readonly errors?: readonly Problem[];
  readonly warnings?: readonly string[];
}

const TABLE = 'webtable.runs';
/** One row, `''`, with a column for each run's start. */
const RUNS = {
  run: { value: json<Run>(), qualifier: 'integer desc', keep: { versions: 1 }, compression: 'deflate' },
} as const satisfies Schema;

export async function saveRun(db: Database, { seeds, summary, ...run }: Run): Promise<void> {
  const first = <T>(list: readonly T[]): T[] => list.slice(0, limits.namedPerRun);
  const cut = summary && {
    ...summary,
    failedSeeds: first(summary.failedSeeds),
    seedErrors: first(summary.seedErrors),
    tooLarge: first(summary.tooLarge),
    deadHosts: first(summary.deadHosts),
  };
  const table = await db.table(TABLE, RUNS);
  await table.put('', { run: [[run.startedAt, { ...run, seeds: first(seeds), summary: cut }]] });
  if (!summary) return;
  const starts = await keptStarts(db, table);
  starts.add(run.startedAt);
  if (starts.size <= limits.runsKept) return;
  const oldest = [...starts].sort((a, b) => b - a).slice(limits.runsKept);
  for (const start of oldest) starts.delete(start);
  await table.mutate('', { delete: oldest.map((qualifier) => ({ family: 'run', qualifier })) });
}

/** The starts of a database's runs are read once, since to read them after every crawl would cost more than a small crawl. */
const startsOf = new WeakMap<Database, Set<number>>();

async function keptStarts(db: Database, table: Table<typeof RUNS>): Promise<Set<number>> {
  const stored = startsOf.has(db) ? [] : await table.columns('', 'run').toArray();
  const starts = startsOf.get(db) ?? new Set(stored.map(({ qualifier }) => qualifier));
  startsOf.set(db, starts);
  return starts;
}

/** Gives each run the times that `moved` makes of its own. */
export async function moveRuns(db: Database, moved: (time: number) => number): Promise<void> {
  const table = await db.table(TABLE, RUNS);
  const runs = await table.columns('', 'run').toArray();
  const taken = new Set(runs.map(({ qualifier }) => qualifier));
  for (const { qualifier, value: run } of runs) {
    let startedAt = moved(qualifier);
    if (startedAt === qualifier) continue;
    while (taken.has(startedAt)) startedAt--;
    taken.add(startedAt);
    const endedAt = run.endedAt && run.endedAt - qualifier + startedAt;
    await table.mutate('', {
      delete: { family: 'run', qualifier },
      put: { run: [[startedAt, { ...run, startedAt, endedAt }]] },
    });
  }
  startsOf.delete(db);
}

/** The latest crawls, newest first. With `from`, they start at the one that began then. */
export async function listRuns(db: Database, options: PagingOptions & { from?: number } = {}): Promise<Page<Run>> {
  try {
    return await (await db.table(TABLE, RUNS))
      .columns('', 'run', options)
      .map(({ value }) => value)
      .page();
  } catch (error) {
    if (error instanceof WebtableError && error.code === 'NOT_FOUND') return { items: [], cursor: undefined };
    throw error;
  }
}
