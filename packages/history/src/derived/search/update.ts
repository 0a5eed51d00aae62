import { hasOtherWriters } from '../../cluster.ts';
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import type { PageNote } from '../../schema/pending.ts';
import { readManifest } from '../../schema/search.ts';
import type { Tables } from '../../schema/tables.ts';
import { Batches } from '../batches.ts';
import type { Failures } from '../failures.ts';
import { indexTogether, mergeTogether, withdrawIndexTasks } from './builders.ts';
import { indexPages, type Work } from './index-pages.ts';
import { IndexWriter } from './index-writer.ts';
import { chooseMerges, merge } from './merge.ts';

/** Where a round ended: at a page's note. */
interface Place {
  readonly key: string;
  readonly timestamp: number;
}

/** The notes after a place, by page and then newest first. One page may have more than fit in memory. */
async function* notesAfter({ pending }: Tables, after: Place | undefined): AsyncGenerator<Place & { value: PageNote }> {
  async function* older({ key, timestamp }: Place): AsyncGenerator<Place & { value: PageNote }> {
    for await (const note of pending.versions(key, 'page', '', { at: timestamp - 1 })) yield { key, ...note };
  }
  if (after) yield* older(after);
  for await (const row of pending.scan({ families: ['page'], versions: limits.notesAtOnce, after: after?.key })) {
    const notes = row.versions('page', '').map((note) => ({ key: row.key, ...note }));
    yield* notes;
    if (notes.length === limits.notesAtOnce) yield* older(notes.at(-1) as Place);
  }
}

/** The noted pages after a place, with those that they link to, as far as there is room. */
async function nextRound(
  tables: Tables,
  after: Place | undefined,
): Promise<{ round: Map<string, Work>; last?: Place }> {
  const round = new Map<string, Work>();
  const workFor = (key: string): Work => {
    let work = round.get(key);
    if (!work) {
      work = { noted: undefined, afresh: false, anchors: false };
      round.set(key, work);
    }
    return work;
  };
  let bytes = 0;
  for await (const { key, timestamp, value } of notesAfter(tables, after)) {
    const work = workFor(key);
    work.noted = { since: timestamp, until: work.noted?.until ?? timestamp };
    work.afresh ||= value.afresh;
    for (const target of value.targets) {
      workFor(target).anchors = true;
      bytes += target.length;
    }
    if (round.size >= limits.indexRoundPages || bytes >= limits.indexRoundBytes)
      return { round, last: { key, timestamp } };
  }
  return { round };
}

async function mergeSegments(store: Store, shares: boolean, signal: AbortSignal | undefined): Promise<void> {
  for (;;) {
    const manifest = await readManifest(store.tables.search);
    const runs = chooseMerges(manifest);
    if (!runs[0]) return;
    if (shares && runs.length > 1) await mergeTogether(store, runs, signal);
    // Its id is not taken until it ends, so the next segment replaces the blocks of one that is cut off.
    else await merge(store.tables, { run: runs[0], id: manifest.used.segments }, signal);
  }
}

/**
 * Brings the search index up to date with the pages that are noted as pending, and counts those looked at. A round of more
 * than `taskPages` is shared with other processes.
 */
export async function updateIndex(
  store: Store,
  failures: Failures,
  taskPages: number = hasOtherWriters(store.tables.db) ? limits.indexTaskPages : Infinity,
): Promise<number> {
  const { tables } = store;
  let after: Place | undefined;
  let done = 0;
  await withdrawIndexTasks(tables);
  do {
    const { round, last } = await nextRound(tables, after);
    // The round before has indexed the page whose older notes this one goes on with.
    const isDone = (key: string, { afresh, anchors }: Work): boolean => key === after?.key && !afresh && !anchors;
    const pages = [...round].filter(([key, work]) => !isDone(key, work)).sort(([a], [b]) => (a < b ? -1 : 1));
    if (pages.length > taskPages) await indexTogether(store, pages, taskPages, failures);
    else if (pages.length > 0) await indexPages(store, await IndexWriter.open(tables), pages, failures);
    await mergeSegments(store, taskPages < Infinity, failures.signal);
    if (round.size === 0) break;
    const writes = new Batches(tables);
    for (const [key, { noted }] of round)
      if (noted && !failures.isUnfinished(key))
        await writes.add((batch) => batch.delete(tables.pending, key, { family: 'page', qualifier: '', ...noted }));
    await writes.commit();
    done += round.size;
    after = last;
  } while (after !== undefined);
  return done;
}
