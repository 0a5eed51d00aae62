// What a search sees of the index changes only with the manifest, and in one batch with it.
import type { Batch } from '@webtable/engine';
import { isConflict } from '../../cluster.ts';
import { INDEX, type IndexedPage, type Manifest, newManifest, type Segment, segmentRow } from '../../schema/search.ts';
import type { Tables } from '../../schema/tables.ts';
import { Documents, Field } from './documents.ts';
import { wordRulesOf } from './words.ts';

/** JSON has no infinity, so an interval that lasts ends in null. */
export type Until = number | null;

/** What makes searches find a segment whose postings and texts are stored, and lose what it replaces. It is plain data. */
export interface IndexEdit {
  readonly segment?: Segment;
  /** Numbered from `firstDocument` on. */
  readonly added: readonly (readonly [key: string, page: number, from: number, until: Until, size: number])[];
  readonly firstDocument: number;
  readonly updated: readonly (readonly [document: number, until: Until, links: number])[];
  readonly removed: readonly number[];
  /** The pages that lose something, which searches need until now: their records, and the fingerprints of those texts. */
  readonly pages: readonly (readonly [key: string, page: IndexedPage, lost: readonly string[]])[];
}

export function storeManifest(batch: Batch, { search }: Tables, manifest: Manifest): Batch {
  return batch.put(search, INDEX, { manifest: { '': { ...manifest, revision: (manifest.revision ?? 0) + 1 } } });
}

/** Commits what `change` does to the manifest and adds to the batch. It is run again if another process came first. */
export async function changeManifest<T>(
  tables: Tables,
  change: (manifest: Manifest, batch: Batch) => T | Promise<T>,
): Promise<T> {
  const { search } = tables;
  for (let old = await search.value(INDEX, 'manifest', ''); ; ) {
    const manifest = structuredClone(old) ?? newManifest();
    const batch = tables.batch().expect(search, INDEX, 'manifest', '', old);
    const result = await change(manifest, batch);
    try {
      await storeManifest(batch, tables, manifest).commit();
      return result;
    } catch (error) {
      if (!isConflict(error)) throw error;
      const { revision } = old ?? {};
      old = await search.value(INDEX, 'manifest', '');
      // Then it is the lease that has changed.
      if (old?.revision === revision) throw error;
    }
  }
}

/** A merge that was cut off may have left blocks in the next segment's row, so the batch that takes its id empties that. */
export function takeSegmentId({ search }: Tables, { used }: Manifest, batch: Batch): number {
  batch.delete(search, segmentRow(used.segments));
  return used.segments++;
}

export function storePage(batch: Batch, { search }: Tables, key: string, page: IndexedPage): void {
  if (page.texts.length === 0) batch.delete(search, key);
  else batch.put(search, key, { page: { '': page } });
}

export async function applyEdit(tables: Tables, edit: IndexEdit, manifest: Manifest, batch: Batch): Promise<void> {
  const { search } = tables;
  const { segment, added, firstDocument, updated, removed } = edit;
  const { segments } = manifest;
  const documents = new Documents(search);
  // Only the first and last chunks of the new documents can hold others.
  const rekeyed = [...removed, ...(added.length > 0 ? [firstDocument, firstDocument + added.length - 1] : [])];
  await Promise.all([
    documents.load([...rekeyed, ...updated.map(([document]) => document)]),
    documents.loadKeys(rekeyed),
  ]);
  const countText = (words: number, sign: number): void => {
    manifest.texts += sign;
    manifest.words += sign * words;
  };
  for (const [index, [key, page, from, until, size]] of added.entries()) {
    const document = firstDocument + index;
    documents.setKey(document, key);
    documents.set(document, Field.page, page);
    documents.set(document, Field.from, from);
    documents.set(document, Field.until, until ?? Infinity);
    documents.set(document, Field.size, size);
    if (size > 0) countText(size, 1);
  }
  for (const [document, until, links] of updated) {
    documents.set(document, Field.until, until ?? Infinity);
    if (links) documents.set(document, Field.size, -links);
  }
  for (const document of removed) {
    const size = documents.get(document, Field.size);
    if (size > 0) countText(size, -1);
    for (const field of Object.values(Field)) documents.set(document, field, 0);
    documents.setKey(document, '');
    const holder = segments.findLast((each) => each.firstDocument <= document);
    if (holder) holder.stale = true;
  }
  documents.write(batch, search);
  for (const [key, page, lost] of edit.pages) {
    for (const qualifier of lost) batch.delete(search, key, { family: 'text', qualifier });
    storePage(batch, tables, key, page);
  }
  manifest.wordRules = wordRulesOf(manifest);
  if (segment) segments.splice(segments.findLastIndex((each) => each.firstDocument < firstDocument) + 1, 0, segment);
}
