import type { Batch } from '@webtable/engine';
import { limits } from '../../limits.ts';
import { INDEX, type SearchReader, type SearchTable } from '../../schema/search.ts';

/** How many documents share a cell. */
const CHUNK = 512;
/** A document is four little-endian doubles, in this order. */
export const Field = { page: 0, from: 1, until: 2, size: 3 } as const;
export type Field = (typeof Field)[keyof typeof Field];
const FIELD_BYTES = 8;
const DOCUMENT_BYTES = 4 * FIELD_BYTES;
export const CHUNK_BYTES = CHUNK * DOCUMENT_BYTES;

export const chunkOf = (document: number): number => Math.floor(document / CHUNK);

/** The chunks that hold the documents and are not loaded yet, as stretches of consecutive ones. */
function stretches(documents: Iterable<number>, loaded: ReadonlyMap<number, unknown>): { from: number; to: number }[] {
  const chunks = new Set<number>();
  let previous = -1;
  for (const document of documents) {
    if (chunkOf(document) === previous) continue;
    previous = chunkOf(document);
    if (!loaded.has(previous)) chunks.add(previous);
  }
  const found: { from: number; to: number }[] = [];
  for (const chunk of [...chunks].sort((a, b) => a - b)) {
    const last = found.at(-1);
    if (last?.to === chunk - 1) last.to = chunk;
    else found.push({ from: chunk, to: chunk });
  }
  return found;
}

/**
 * What is known of each document: its page's number and row key, the interval in which it held, and its size. The size of
 * a page's own text is its number of words, that of an anchor is minus its number of links, and a removed one has 0.
 */
export class Documents {
  readonly #search: SearchReader;
  readonly #numbers: Map<number, DataView>;
  readonly #keys = new Map<number, string[]>();
  readonly #changed = new Set<number>();
  /** Documents are mostly asked for in order. */
  #lastChunk = -1;
  #last: DataView | undefined;

  constructor(search: SearchReader, numbers: Map<number, DataView> = new Map()) {
    this.#search = search;
    this.#numbers = numbers;
  }

  /** Makes `get` and `set` work for these. */
  async load(documents: Iterable<number>): Promise<void> {
    for (const range of stretches(documents, this.#numbers)) {
      for await (const { qualifier, value } of this.#search.columns(INDEX, 'documents', range))
        this.#numbers.set(qualifier, new DataView(value.buffer, value.byteOffset, value.length));
    }
  }

  /** Makes `key` and `setKey` work for these. */
  async loadKeys(documents: Iterable<number>): Promise<void> {
    for (const range of stretches(documents, this.#keys)) {
      for await (const { qualifier, value } of this.#search.columns(INDEX, 'keys', range))
        this.#keys.set(qualifier, value.split('\n'));
    }
  }

  get(document: number, field: Field): number {
    const offset = (document % CHUNK) * DOCUMENT_BYTES + field * FIELD_BYTES;
    if (chunkOf(document) !== this.#lastChunk) {
      this.#last = this.#numbers.get(chunkOf(document));
      this.#lastChunk = this.#last ? chunkOf(document) : -1;
    }
    return this.#last ? this.#last.getFloat64(offset, true) : 0;
  }

  key(document: number): string {
    return this.#keys.get(chunkOf(document))?.[document % CHUNK] ?? '';
  }

  set(document: number, field: Field, value: number): void {
    if (this.get(document, field) === value) return;
    const chunk = chunkOf(document);
    const numbers = this.#numbers.get(chunk) ?? new DataView(new ArrayBuffer(CHUNK_BYTES));
    numbers.setFloat64((document % CHUNK) * DOCUMENT_BYTES + field * FIELD_BYTES, value, true);
    this.#numbers.set(chunk, numbers);
    this.#changed.add(chunk);
  }

  setKey(document: number, key: string): void {
    const chunk = chunkOf(document);
    const keys = this.#keys.get(chunk) ?? [];
    keys[document % CHUNK] = key;
    this.#keys.set(chunk, keys);
    this.#changed.add(chunk);
  }

  write(batch: Batch, table: SearchTable): void {
    for (const chunk of this.#changed) {
      const keys = this.#keys.get(chunk);
      if (keys?.every((key) => !key)) {
        for (const family of ['documents', 'keys'] as const) batch.delete(table, INDEX, { family, qualifier: chunk });
        continue;
      }
      const { buffer, byteOffset, byteLength } = this.#numbers.get(chunk) as DataView;
      batch.put(table, INDEX, { documents: [[chunk, new Uint8Array(buffer, byteOffset, byteLength)]] });
      if (keys) batch.put(table, INDEX, { keys: [[chunk, keys.join('\n')]] });
    }
  }
}

/** Hands the numbers that one search loaded to the next, since a common word needs nearly all of them. */
export class KeptDocuments {
  #writtenAt: number | undefined;
  #numbers = new Map<number, DataView>();

  /** To read only. Documents are always written with the manifest, so its timestamp says whether they still hold. */
  async of(search: SearchReader): Promise<Documents> {
    const [manifest] = await search.versions(INDEX, 'manifest', '', { limit: 1 }).toArray();
    if (manifest?.timestamp !== this.#writtenAt || this.#numbers.size * CHUNK_BYTES > limits.keptDocumentBytes)
      [this.#writtenAt, this.#numbers] = [manifest?.timestamp, new Map()];
    return new Documents(search, this.#numbers);
  }
}
