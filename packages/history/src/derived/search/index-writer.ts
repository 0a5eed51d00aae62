import type { Batch } from '@webtable/engine';
import { hasOtherWriters } from '../../cluster.ts';
import { limits } from '../../limits.ts';
import { INDEX, type IndexedPage, type Manifest, newManifest, readManifest, segmentRow } from '../../schema/search.ts';
import type { Tables } from '../../schema/tables.ts';
import type { Task } from '../tasks.ts';
import { CHUNK_BYTES, chunkOf } from './documents.ts';
import {
  applyEdit,
  changeManifest,
  type IndexEdit,
  storeManifest,
  storePage,
  takeSegmentId,
  type Until,
} from './index-edit.ts';
import type { Interval } from './page-documents.ts';
import { SegmentBuilder } from './segment-builder.ts';
import { type WordRules, wordRulesOf } from './words.ts';

export interface NewDocument extends Interval {
  readonly title?: string;
  readonly text: string;
  /** For an anchor, how many links have that text. */
  readonly links?: number;
}

type Saver = Pick<Task<unknown, IndexEdit>, 'tables' | 'save'>;

/** A new page or document goes by a negative number until it is flushed, since other writers take numbers too. */
class Numbers {
  readonly #given: number[] = [];
  #waiting = 0;

  get waiting(): number {
    return this.#waiting;
  }

  next(): number {
    return -(this.#given.length + ++this.#waiting);
  }

  giveFrom(first: number): void {
    for (let index = 0; index < this.#waiting; index++) this.#given.push(first + index);
    this.#waiting = 0;
  }

  final(number: number): number {
    return number < 0 ? (this.#given[-number - 1] as number) : number;
  }
}

/** The edits since the last flush. */
interface Unflushed {
  /** It has their texts. */
  readonly batch: Batch;
  readonly segment: SegmentBuilder;
  readonly added: IndexEdit['added'][number][];
  readonly updated: IndexEdit['updated'][number][];
  readonly removed: number[];
  /** `lost` is undefined if the page loses neither a text nor a document. */
  readonly pages: (readonly [key: string, page: IndexedPage, lost: readonly string[] | undefined])[];
  /** The chunks of stored documents that they change, and about how much else they hold beyond the batch. */
  readonly chunks: Set<number>;
  bytes: number;
}

const untilOf = (time: number): Until => (time < Infinity ? time : null);

/** Has searches see an edit that a task has saved. */
export function finishEdit({ tables, save }: Saver, edit: IndexEdit): Promise<void> {
  return changeManifest(tables, (manifest, batch) => applyEdit(tables, edit, manifest, save(batch, undefined)));
}

/**
 * Edits the index in memory, one page after another, and searches see each `flush` all at once.
 *
 * Alone it flushes in one batch. In a task, where other writers are at work on other pages, it takes its numbers in one,
 * stores the bulk in a second, and applies the edit in a third. So writers take turns only for the two small ones.
 */
export class IndexWriter {
  readonly #tables: Tables;
  readonly #rules: WordRules;
  readonly #task: Saver | undefined;
  readonly #pages = new Numbers();
  readonly #documents = new Numbers();
  #unflushed: Unflushed;
  /** The texts that the page in hand loses. */
  #lost: Set<string> | undefined;

  private constructor(tables: Tables, rules: WordRules, task: Saver | undefined) {
    this.#tables = tables;
    this.#rules = rules;
    this.#task = task;
    this.#unflushed = this.#begin();
  }

  static async open(tables: Tables, task?: Saver): Promise<IndexWriter> {
    return new IndexWriter(tables, wordRulesOf(await readManifest(tables.search)), task);
  }

  get isFull(): boolean {
    const { segment, batch, chunks, bytes } = this.#unflushed;
    return segment.isFull || batch.bytes + chunks.size * CHUNK_BYTES + bytes >= limits.segmentBytes;
  }

  newPage(): number {
    return this.#pages.next();
  }

  /** Returns the document's number. */
  add(key: string, page: number, { from, until, title = '', text, links }: NewDocument): number {
    const words = this.#unflushed.segment.add(title, text);
    this.#unflushed.added.push([key, page, from, untilOf(until), links ? -links : words]);
    this.#unflushed.bytes += key.length + limits.documentOverheadBytes;
    return this.#documents.next();
  }

  update(document: number, until: number, links = 0): void {
    this.#unflushed.updated.push([document, untilOf(until), links]);
    this.#unflushed.chunks.add(chunkOf(document));
  }

  /** No search finds it once this is flushed, and a merge takes its words out. */
  remove(document: number): void {
    this.#unflushed.removed.push(document);
    this.#unflushed.chunks.add(chunkOf(document));
    this.#lost ??= new Set();
  }

  setText(key: string, fingerprint: string, text: string | undefined): void {
    if (text === undefined) this.#lost = (this.#lost ?? new Set<string>()).add(fingerprint);
    else {
      this.#lost?.delete(fingerprint);
      this.#unflushed.batch.put(this.#tables.search, key, { text: [[fingerprint, text]] });
    }
  }

  /** Ends the edits of a page, or those before a flush. */
  setPage(key: string, page: IndexedPage): void {
    this.#unflushed.pages.push([key, page, this.#lost && [...this.#lost]]);
    this.#lost = undefined;
    for (const [name] of [...page.texts, ...page.anchors]) this.#unflushed.bytes += name.length;
  }

  async flush(): Promise<void> {
    const [tables, task, { batch, pages }] = [this.#tables, this.#task, this.#unflushed];
    if (pages.length === 0) return;
    if (task) {
      const edit = this.#store(await changeManifest(tables, (manifest, taking) => this.#takeNumbers(manifest, taking)));
      await task.save(batch, edit).commit();
      await finishEdit(task, edit);
    } else {
      const stored = await tables.search.value(INDEX, 'manifest', '');
      const manifest = structuredClone(stored) ?? newManifest();
      // The cells are then stamped after it, even if the clock of its writer was ahead.
      if (hasOtherWriters(tables.db)) batch.expect(tables.search, INDEX, 'manifest', '', stored);
      await applyEdit(tables, this.#store(this.#takeNumbers(manifest, batch)), manifest, batch);
      await storeManifest(batch, tables, manifest).commit();
    }
    this.#unflushed = this.#begin();
  }

  #begin(): Unflushed {
    const [batch, segment] = [this.#tables.batch(), new SegmentBuilder(this.#rules)];
    return { batch, segment, added: [], updated: [], removed: [], pages: [], chunks: new Set(), bytes: 0 };
  }

  /** Returns the first of each sort. */
  #takeNumbers(manifest: Manifest, batch: Batch): Manifest['used'] {
    const { used } = manifest;
    const first = { ...used };
    if (this.#documents.waiting > 0) takeSegmentId(this.#tables, manifest, batch);
    used.documents += this.#documents.waiting;
    used.pages += this.#pages.waiting;
    return first;
  }

  /** Adds to the batch all that changes no search, and returns the rest. */
  #store({ segments: id, documents: firstDocument, pages: firstPage }: Manifest['used']): IndexEdit {
    const { batch, segment, added, updated, removed } = this.#unflushed;
    this.#documents.giveFrom(firstDocument);
    this.#pages.giveFrom(firstPage);
    const { full, bytes } = segment.build(firstDocument);
    if (full.length > 0) batch.put(this.#tables.search, segmentRow(id), { postings: full });
    const numbered = (documents: IndexedPage['texts']): IndexedPage['texts'] =>
      documents.map(([name, document]) => [name, this.#documents.final(document)]);
    const pages: IndexEdit['pages'][number][] = [];
    for (const [key, { page, texts, anchors, lives }, lost] of this.#unflushed.pages) {
      const record = { page: this.#pages.final(page), texts: numbered(texts), anchors: numbered(anchors), lives };
      if (lost) pages.push([key, record, lost]);
      else storePage(batch, this.#tables, key, record);
    }
    return {
      segment: full.length > 0 ? { id, firstDocument, bytes } : undefined,
      added: added.map(([key, page, from, until, size]) => [key, this.#pages.final(page), from, until, size]),
      firstDocument,
      updated,
      removed,
      pages,
    };
  }
}
