// An image that is replaced at its URL is a minor change of the pages that show it. The work has three steps: from an
// image's versions to its replacements, from those to the pages that lead to it, and from those to each page's changes.
// A step deletes its notes only once it has stored its results and the notes for the next, so a crash loses nothing.
import type { Table } from '@webtable/engine';
import { urlOf } from '@webtable/engine/web';
import { forEachPage } from '../../cluster.ts';
import { inGroups } from '../../groups.ts';
import type { Store } from '../../record/store.ts';
import type { IMAGES, Replacement } from '../../schema/images.ts';
import type { StoredVersion } from '../../schema/model.ts';
import { Batches } from '../batches.ts';
import type { Failures } from '../failures.ts';
import { limits } from './limits.ts';
import { type Replacements, updatePageChanges } from './page-changes.ts';
import { isImage, newPictures } from './replacements.ts';

type Images = Table<typeof IMAGES>;

type NoteFamily = 'pending' | 'unplaced' | 'outdated';

interface Noted {
  readonly key: string;
  /** Each is a time in the row's history, oldest first, with the time at which the note was written. */
  readonly notes: readonly { readonly qualifier: number; readonly timestamp: number }[];
}

const noted = (images: Images, family: NoteFamily): AsyncIterable<Noted> =>
  images.scan({ families: [family] }).map((row) => ({ key: row.key, notes: row.columns(family) }));

async function deleteNotes(writes: Batches, images: Images, family: NoteFamily, { key, notes }: Noted): Promise<void> {
  for (const { qualifier, timestamp } of notes)
    await writes.add((batch) => batch.delete(images, key, { family, qualifier, until: timestamp }));
}

/** Makes the stored replacements of an image those that it should have. */
async function updateReplacements(store: Store, { key, notes }: Noted, signal: AbortSignal | undefined): Promise<void> {
  const { tables } = store;
  const images = tables.images.table;
  const stored = await images.get(key, { families: ['replaced', 'streak'] });
  const streaks = new Map(stored?.columns('streak').map(({ qualifier, value }) => [qualifier, value]));
  const [first] = await tables.pages.versions(key, 'version', '', { reverse: true, limit: 1 }).toArray();
  // The oldest version stays what it was, since the one that it replaced may have been removed by retention.
  const oldest = first?.timestamp ?? Infinity;
  const since = notes.find(({ qualifier }) => qualifier > oldest)?.qualifier ?? Infinity;
  const stale = new Set([...streaks.keys()].filter((time) => time < oldest || time >= since));
  const writes = new Batches(tables);
  const write = (time: number, streak?: number, replacement?: Replacement): Promise<void> =>
    writes.add((batch) => {
      if (streak === undefined) batch.delete(images, key, { family: 'streak', qualifier: time });
      else if (streak !== streaks.get(time)) batch.put(images, key, { streak: [[time, streak]] });
      if (JSON.stringify(stored?.value('replaced', time)) === JSON.stringify(replacement)) return;
      if (replacement) batch.put(images, key, { replaced: [[time, replacement]] });
      else batch.delete(images, key, { family: 'replaced', qualifier: time });
      batch.put(images, key, { unplaced: [[time, '']] });
    });
  if (since < Infinity)
    for await (const { time, streak, replacement } of newPictures(store, key, since, streaks)) {
      signal?.throwIfAborted();
      stale.delete(time);
      await write(time, streak, replacement);
    }
  for (const time of stale) await write(time);
  await writes.commit();
}

/** The keys among these of the rows that have an image version, in one read however many they are. */
async function imagesAmong({ tables }: Store, rows: readonly Noted[]): Promise<Set<string>> {
  const ranges = rows.map(({ key }) => ({ from: key, to: key }));
  const filter = { value: (version: unknown) => isImage(version as StoredVersion) };
  return new Set(await tables.pages.keys({ ranges, families: ['version'], versions: 'all', filter }).toArray());
}

/** The rows with a `pending` note, each with whether it is an image or has been one. */
async function* pendingRows(store: Store): AsyncGenerator<Noted & { isImage: boolean }> {
  const images = store.tables.images.table;
  const known = new Set(await images.keys({ families: ['streak'] }).toArray());
  for await (const rows of inGroups(noted(images, 'pending'), limits.rowsAtOnce)) {
    const found = await imagesAmong(store, rows);
    for (const row of rows) yield { ...row, isImage: known.has(row.key) || found.has(row.key) };
  }
}

/** Notes the pages that led to the images whose replacements differ. No index has them, so every page's resources are read. */
async function notePages({ tables }: Store, signal: AbortSignal | undefined): Promise<void> {
  const images = tables.images.table;
  const unplaced = new Map<string, Noted>();
  let [since, at] = [Infinity, -Infinity];
  for await (const image of noted(images, 'unplaced')) {
    unplaced.set(urlOf(image.key), image);
    for (const { qualifier } of image.notes) [since, at] = [Math.min(since, qualifier), Math.max(at, qualifier)];
  }
  if (unplaced.size === 0) return;
  const writes = new Batches(tables);
  const notePage = async (key: string, resources: readonly { url: string }[]): Promise<void> => {
    signal?.throwIfAborted();
    const time = resources.reduce(
      (min, { url }) => Math.min(min, unplaced.get(url)?.notes[0]?.qualifier ?? min),
      Infinity,
    );
    if (time < Infinity) await writes.add((batch) => batch.put(images, key, { outdated: [[time, '']] }));
  };
  for await (const row of tables.pages.scan({ families: ['outlinks'], at: since }))
    await notePage(row.key, row.value('outlinks', '')?.resources ?? []);
  if (at > since)
    for await (const key of tables.pages.keys({ families: ['outlinks'], since: since + 1, at }))
      for await (const { value } of tables.pages.versions(key, 'outlinks', '', { since: since + 1, at }))
        await notePage(key, value.resources);
  for (const image of unplaced.values()) await deleteNotes(writes, images, 'unplaced', image);
  await writes.commit();
}

async function readReplacements(images: Images): Promise<Replacements> {
  const all = new Map<string, Map<number, Replacement>>();
  for await (const row of images.scan({ families: ['replaced'] }))
    all.set(urlOf(row.key), new Map(row.columns('replaced').map(({ qualifier, value }) => [qualifier, value])));
  return all;
}

/** Brings the changes that replaced images make up to date, and counts the notes' rows. */
export async function updateImages(store: Store, failures: Failures): Promise<number> {
  const { tables, locks } = store;
  const { signal } = failures;
  const images = tables.images.table;
  const hasAny = async (...families: (keyof typeof IMAGES)[]): Promise<boolean> =>
    (await images.keys({ families, limit: 1 }).toArray()).length > 0;
  if (!(await hasAny('pending', 'unplaced', 'outdated'))) return 0;
  const attempt = (key: string, work: () => Promise<void>): Promise<void> =>
    failures.attempt(key, 'compare the images of', () => locks.run(key, work));

  let [rows, replacements] = [0, await readReplacements(images)];
  const writes = new Batches(tables);
  const hasChanges = replacements.size > 0 || (await hasAny('shown'));
  await forEachPage(tables.db, pendingRows(store), async (row) => {
    const { key, notes } = row;
    if (row.isImage) await attempt(key, () => updateReplacements(store, row, signal));
    if (failures.isUnfinished(key)) return;
    const since = notes[0]?.qualifier as number;
    if (hasChanges) await writes.add((batch) => batch.put(images, key, { outdated: [[since, '']] }));
    await deleteNotes(writes, images, 'pending', row);
    rows++;
  });
  await writes.commit();
  if (await hasAny('unplaced')) {
    await notePages(store, signal);
    replacements = await readReplacements(images);
  }
  await forEachPage(tables.db, noted(images, 'outdated'), async (row) => {
    const { key, notes } = row;
    await attempt(key, () => updatePageChanges(store, key, notes[0]?.qualifier as number, replacements));
    if (!failures.isUnfinished(key)) await deleteNotes(writes, images, 'outdated', row);
    rows++;
  });
  await writes.commit();
  return rows;
}
