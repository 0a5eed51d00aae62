// Work that the holder of the lease on derived data shares with other processes. Each task has a lease of its own, which
// every batch of its work checks, so a process that stalls and is replaced writes nothing more.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Batch, WebtableError } from '@webtable/engine';
import { commits, isConflict, Silence, whileHolding } from '../cluster.ts';
import { limits } from '../limits.ts';
import type { Tables } from '../schema/tables.ts';
import { Batches } from './batches.ts';

const TASK = '*task ';
/** What a task is to do has a row of its own, so that tasks are listed without it. */
const workRow = (row: string): string => `*work ${row.slice(TASK.length)}`;

/** A task in the hands of this process. All its types are plain data. */
export interface Task<Work, Saved> {
  readonly work: Work;
  /** Their `batch` commits only while this process has the task. */
  readonly tables: Tables;
  /** What an earlier holder saved and did not clear. */
  readonly saved: Saved | undefined;
  /** Has a batch replace what the next holder would find in `saved`. */
  save(batch: Batch, saved: Saved | undefined): Batch;
}

interface Listed {
  readonly row: string;
  /** Undefined while nobody has it. */
  readonly beat: string | undefined;
  /** As JSON, and empty until it is done. */
  readonly result: string;
}

function list({ pending }: Tables): Promise<Listed[]> {
  return pending
    .scan({ prefix: TASK, families: ['settler'] })
    .map((row) => ({ row: row.key, beat: row.value('settler', 'beat'), result: row.value('settler', 'result') ?? '' }))
    .toArray();
}

/** Any that is free, so that processes seldom reach for the same. */
function anyFree(tasks: readonly Listed[]): Listed | undefined {
  const free = tasks.filter(({ beat, result }) => !result && beat === undefined);
  return free[Math.floor(Math.random() * free.length)];
}

/** Takes a task in `taking`, and resolves to whether `work` then ran to its end before another process took it. */
async function hold<Work, Saved>(
  tables: Tables,
  { row, beat, result }: Listed,
  taking: Batch,
  work: (task: Task<Work, Saved>) => Promise<unknown>,
): Promise<boolean> {
  const { pending } = tables;
  const id = randomUUID();
  taking.expect(pending, row, 'settler', 'result', result).expect(pending, row, 'settler', 'beat', beat);
  if (!(await commits(taking.put(pending, row, { settler: { holder: id, beat: id } })))) return false;
  try {
    return await whileHolding(tables, row, id, async (leased) => {
      const stored = await pending.get(workRow(row));
      if (!stored) return false;
      const [given, saved] = ['work', 'saved'].map((name) => JSON.parse(stored.value('settler', name) ?? 'null'));
      const save = (batch: Batch, value: Saved | undefined): Batch =>
        batch.mutate(pending, stored.key, {
          delete: { family: 'settler', qualifier: 'saved' },
          put: value && { settler: { saved: JSON.stringify(value) } },
        });
      await work({ work: given, saved: saved ?? undefined, tables: leased, save });
      return true;
    });
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}

/** Does a task, and may be run again after any part of it. */
export type Runner<Work, Saved, Result> = (task: Task<Work, Saved>) => Promise<Result>;

function complete<Work, Saved, Result>(
  tables: Tables,
  listed: Listed,
  run: Runner<Work, Saved, Result>,
): Promise<boolean> {
  return hold<Work, Saved>(tables, listed, tables.db.batch(), async (task) => {
    const result = JSON.stringify(await run(task));
    await task.tables.batch().put(tables.pending, listed.row, { settler: { result } }).commit();
  });
}

const remove = (batch: Batch, { pending }: Tables, row: string): Batch =>
  batch.delete(pending, row).delete(pending, workRow(row));

/** Resolves to the results of the tasks, once this process or others have done them all. It needs the lease on derived data. */
export async function shareOut<Work, Saved, Result>(
  tables: Tables,
  works: readonly Work[],
  run: Runner<Work, Saved, Result>,
  signal: AbortSignal | undefined,
): Promise<Result[]> {
  const { pending } = tables;
  const writes = new Batches(tables);
  const silences = new Map<string, Silence>();
  for (const work of works) {
    const row = TASK + randomUUID();
    silences.set(row, new Silence());
    await writes.add((batch) =>
      batch
        .put(pending, row, { settler: { result: '' } })
        .put(pending, workRow(row), { settler: { work: JSON.stringify(work) } }),
    );
  }
  await writes.commit();
  for (;;) {
    signal?.throwIfAborted();
    const askedMs = performance.now();
    const tasks = (await list(tables)).filter(({ row }) => silences.has(row));
    if (tasks.length < works.length)
      throw new WebtableError('CONFLICT', 'Another process has taken over the work on derived data.');
    if (tasks.every(({ result }) => result)) {
      for (const { row } of tasks) await writes.add((batch) => remove(batch, tables, row));
      await writes.commit();
      return tasks.map(({ result }) => JSON.parse(result));
    }
    const [abandoned] = tasks.filter(
      ({ row, beat, result }) => !result && beat !== undefined && silences.get(row)?.hasLasted(beat, askedMs),
    );
    const next = anyFree(tasks) ?? abandoned;
    await (next ? complete(tables, next, run) : sleep(limits.leasePollMs));
  }
}

/** Does one task that nobody has, and resolves to whether there was one. */
export async function help<Work, Saved, Result>(tables: Tables, run: Runner<Work, Saved, Result>): Promise<boolean> {
  const next = anyFree(await list(tables));
  if (next) await complete(tables, next, run);
  return next !== undefined;
}

/** Takes back the tasks of an earlier holder of the lease on derived data, and removes each once `tidy` has had it. */
export async function withdrawTasks<Work, Saved>(tables: Tables, tidy: Runner<Work, Saved, void>): Promise<void> {
  for (let tasks = await list(tables); tasks.length > 0; tasks = await list(tables)) {
    // This throws if the lease is lost, when the tasks may be those of its next holder.
    await tables.batch().commit();
    for (const listed of tasks)
      await hold<Work, Saved>(tables, listed, tables.batch(), async (task) => {
        await tidy(task);
        await remove(task.tables.batch(), tables, listed.row).commit();
      });
  }
}
