import { limits } from '../../limits.ts';
import { INDEX, type Manifest, type SearchReader, type Segment, segmentRow } from '../../schema/search.ts';
import type { Tables } from '../../schema/tables.ts';
import { Batches } from '../batches.ts';
import { Documents, Field } from './documents.ts';
import { Blocks, Postings, VarintWriter, wordsIn } from './postings.ts';

/** Neighbours are merged once there are about this many of one size, so a posting is rewritten only a few times. */
const WIDTH = 8;

/** The next neighbours to write again as one segment. */
function choose(segments: readonly Segment[]): Segment[] {
  for (let start = 0; start < segments.length; start++) {
    let [bytes, largest] = [0, 0];
    for (const [index, segment] of segments.slice(start, start + 4 * WIDTH).entries()) {
      bytes += segment.bytes;
      largest = Math.max(largest, segment.bytes);
      if (bytes > limits.mergedSegmentBytes) break;
      if (index + 1 >= WIDTH && bytes >= (largest * WIDTH) / 2) return segments.slice(start, start + index + 1);
    }
  }
  return segments.filter(({ stale }) => stale).slice(0, 1);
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

async function merge(tables: Tables, manifest: Manifest, old: Segment[], signal?: AbortSignal): Promise<void> {
  const { search } = tables;
  const place = manifest.segments.indexOf(old[0] as Segment);
  const { firstDocument } = old[0] as Segment;
  const documents = new Documents(search);
  await documents.load(
    between(firstDocument, manifest.segments[place + old.length]?.firstDocument ?? manifest.used.documents),
  );
  const id = manifest.used.segments++;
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

  const { bytes } = blocks;
  manifest.segments.splice(place, old.length, ...(bytes > 0 ? [{ id, firstDocument, bytes }] : []));
  await writes.add((batch) => {
    batch.put(search, INDEX, { manifest: { '': manifest } });
    for (const segment of old) batch.delete(search, segmentRow(segment.id));
  });
  await writes.commit();
}

/** Keeps the segments few, and free of the words of removed documents. */
export async function mergeSegments(tables: Tables, manifest: Manifest, signal?: AbortSignal): Promise<void> {
  for (let old = choose(manifest.segments); old.length > 0; old = choose(manifest.segments))
    await merge(tables, manifest, old, signal);
}
