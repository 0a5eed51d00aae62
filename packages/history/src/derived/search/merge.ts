import { limits } from '../../limits.ts';
import { type Manifest, readManifest, type SearchReader, type Segment, segmentRow } from '../../schema/search.ts';
import type { Tables } from '../../schema/tables.ts';
import { Batches } from '../batches.ts';
import { Documents, Field } from './documents.ts';
import { changeManifest } from './index-edit.ts';
import { Blocks, Postings, VarintWriter, wordsIn } from './postings.ts';

/** Neighbours are merged once there are about this many of one size, so a posting is rewritten only a few times. */
const WIDTH = 8;

/** How many segments from the first on to write again as one, if any. */
function runLength(segments: readonly Segment[]): number {
  let [bytes, largest] = [0, 0];
  for (const [index, segment] of segments.entries()) {
    bytes += segment.bytes;
    largest = Math.max(largest, segment.bytes);
    if (bytes > limits.mergedSegmentBytes) break;
    if (index + 1 >= WIDTH && bytes >= (largest * WIDTH) / 2) return index + 1;
  }
  return 0;
}

/** The ids of the neighbours to merge next, so that the segments stay few, and free of the words of removed documents. */
export function chooseMerges({ segments }: Manifest): number[][] {
  const runs: number[][] = [];
  for (let start = 0; start < segments.length; ) {
    const length = runLength(segments.slice(start, start + 4 * WIDTH));
    if (length > 0) runs.push(segments.slice(start, start + length).map(({ id }) => id));
    start += length || 1;
  }
  return runs.length > 0 ? runs : segments.flatMap(({ id, stale }) => (stale ? [[id]] : []));
}

/** A segment's words in order. */
class Source {
  head: [word: string, postings: Uint8Array] | undefined;
  readonly #blocks: AsyncIterator<{ value: Uint8Array }>;
  #words: Iterator<[string, Uint8Array], undefined> = [].values();

  constructor(search: SearchReader, { id }: Segment) {
    this.#blocks = search.columns(segmentRow(id), 'postings')[Symbol.asyncIterator]();
  }

  /** Returns false if it needs `refill`. */
  advance(): boolean {
    this.head = this.#words.next().value;
    return this.head !== undefined;
  }

  async refill(): Promise<void> {
    const block = await this.#blocks.next();
    if (!block.done) this.#words = wordsIn(block.value.value);
    this.advance();
  }

  async close(): Promise<void> {
    await this.#blocks.return?.();
  }
}

function* between(start: number, end: number): Generator<number> {
  for (let number = start; number < end; number++) yield number;
}

/** The ids of some neighbours, and that of the segment which replaces them. */
export interface Merge {
  readonly run: readonly number[];
  readonly id: number;
}

/** Does nothing if it has been done. Other runs may be merged meanwhile, but no page may be indexed. */
export async function merge(tables: Tables, { run, id }: Merge, signal?: AbortSignal): Promise<void> {
  const { search } = tables;
  const placeIn = ({ segments }: Manifest): number => segments.findIndex((segment) => segment.id === run[0]);
  const manifest = await readManifest(search);
  const place = placeIn(manifest);
  if (place < 0) return;
  const old = manifest.segments.slice(place, place + run.length);
  const { firstDocument } = old[0] as Segment;
  const documents = new Documents(search);
  await documents.load(
    between(firstDocument, manifest.segments[place + old.length]?.firstDocument ?? manifest.used.documents),
  );
  const [writes, blocks, merged] = [new Batches(tables), new Blocks(), new VarintWriter()];
  const store = (): Promise<void> =>
    writes.add((batch) => batch.put(search, segmentRow(id), { postings: blocks.full.splice(0) }));
  await writes.add((batch) => batch.delete(search, segmentRow(id)));

  const sources = old.map((segment) => new Source(search, segment));
  try {
    for (const source of sources) await source.refill();
    for (;;) {
      let word: string | undefined;
      for (const { head } of sources) if (head && (word === undefined || head[0] < word)) word = head[0];
      if (word === undefined) break;
      let previous = 0;
      for (const source of sources) {
        if (source.head?.[0] !== word) continue;
        for (const postings = new Postings(source.head[1]); postings.next(); ) {
          if (documents.get(postings.document, Field.size) === 0) continue;
          postings.copy(merged, previous);
          previous = postings.document;
        }
        if (!source.advance()) await source.refill();
      }
      if (merged.length > 0) blocks.add(word, merged);
      signal?.throwIfAborted();
      if (blocks.full.length > 0) await store();
    }
  } finally {
    for (const source of sources) await source.close();
  }
  blocks.end();
  if (blocks.full.length > 0) await store();
  await writes.commit();

  const { bytes } = blocks;
  await changeManifest(tables, (latest, batch) => {
    latest.segments.splice(placeIn(latest), old.length, ...(bytes > 0 ? [{ id, firstDocument, bytes }] : []));
    latest.used.segments = Math.max(latest.used.segments, id + 1);
    for (const each of run) batch.delete(search, segmentRow(each));
  });
}

/** Removes the blocks of a merge, unless it was finished. */
export async function abandon(tables: Tables, { id }: Merge): Promise<void> {
  const { segments } = await readManifest(tables.search);
  if (!segments.some((segment) => segment.id === id))
    await tables.batch().delete(tables.search, segmentRow(id)).commit();
}
