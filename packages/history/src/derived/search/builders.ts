// Several processes build the index at once. The holder of the lease shares out a round's pages, waits for all of them, and
// then shares out the merges. No page is in two tasks, and the notes stay until the round is over, so a task that is cut
// off is simply done again.
import type { Store } from '../../record/store.ts';
import type { Tables } from '../../schema/tables.ts';
import { type FailureReport, Failures } from '../failures.ts';
import { help, type Runner, shareOut, type Task, withdrawTasks } from '../tasks.ts';
import { changeManifest, type IndexEdit, takeSegmentId } from './index-edit.ts';
import { indexPages, type Work } from './index-pages.ts';
import { finishEdit, IndexWriter } from './index-writer.ts';
import { abandon, type Merge, merge } from './merge.ts';

type Pages = readonly (readonly [key: string, work: Work])[];
type IndexWork = { readonly pages: Pages } | Merge;

function runner(store: Store, signal: AbortSignal | undefined): Runner<IndexWork, IndexEdit, FailureReport[]> {
  // The holder of the lease reports the failures.
  const options = { signal, onFailure: () => {} };
  return (task) =>
    Failures.during(options, async (failures) => {
      const { work, tables, saved } = task;
      // The pages may have been read again under rules that are only a moment old.
      store.sites.refresh();
      if (saved) await finishEdit(task, saved);
      if ('pages' in work) await indexPages(store, await IndexWriter.open(tables, task), work.pages, failures);
      else await merge(tables, work, signal);
      return failures.reports();
    });
}

export async function indexTogether(store: Store, pages: Pages, taskPages: number, failures: Failures): Promise<void> {
  const count = Math.ceil(pages.length / taskPages);
  const startOf = (task: number): number => Math.floor((task * pages.length) / count);
  const works = Array.from({ length: count }, (_, task) => ({ pages: pages.slice(startOf(task), startOf(task + 1)) }));
  const reports = await shareOut(store.tables, works, runner(store, failures.signal), failures.signal);
  for (const report of reports.flat()) failures.adopt(report);
}

export async function mergeTogether(store: Store, runs: readonly number[][], signal?: AbortSignal): Promise<void> {
  const merges = await changeManifest(store.tables, (manifest, batch) =>
    runs.map((run) => ({ run, id: takeSegmentId(store.tables, manifest, batch) })),
  );
  await shareOut(store.tables, merges, runner(store, signal), signal);
}

/** Does one task of the process that is updating the index, and resolves to whether there was one. */
export function helpIndex(store: Store, signal: AbortSignal | undefined): Promise<boolean> {
  return help(store.tables, runner(store, signal));
}

/** Stops the builders of an earlier holder of the lease, and leaves the index with nothing half done. */
export function withdrawIndexTasks(tables: Tables): Promise<void> {
  return withdrawTasks(tables, async (task: Task<IndexWork, IndexEdit>) => {
    if (task.saved) await finishEdit(task, task.saved);
    if ('run' in task.work) await abandon(task.tables, task.work);
  });
}
