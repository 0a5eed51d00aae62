// The index is of documents. A document is one text of a page, or one text of the links to it, for the interval of time in
// which it held. Documents are numbered in the order indexed, and a segment has the postings of a run of them.
import { json, type Schema, type Table, type TableReader } from '@webtable/engine';

export interface Segment {
  readonly id: number;
  /** It has the documents from this one up to the next segment's first. */
  readonly firstDocument: number;
  readonly bytes: number;
  /** Set once any of its documents is removed, until it is written again without them. */
  stale?: true;
}

export interface Manifest {
  segments: Segment[];
  /** How many numbers of each sort have been given out. */
  readonly used: { segments: number; documents: number; pages: number };
  /** The documents that are pages' own texts, and their words. */
  texts: number;
  words: number;
  /** The version of the rules by which its texts were split into words. It is 1 if it is left out. */
  wordRules?: 1 | 2;
  /** Rises with each write, so that a writer can tell whether any documents have changed. */
  readonly revision?: number;
}

/** What the index has of one page. */
export interface IndexedPage {
  readonly page: number;
  /** Each document's name and number. */
  readonly texts: readonly (readonly [string, number])[];
  readonly anchors: readonly (readonly [string, number])[];
  /** A digest of the intervals in which the page had content, which its anchors are cut to. */
  readonly lives: string;
}

const one = { keep: { versions: 1 } } as const;

export const SEARCH = {
  /** In the row `INDEX`. */
  manifest: { value: json<Manifest>(), ...one },
  /** In the row `INDEX`, a column for each chunk of documents: their numbers, and their pages' row keys. */
  documents: { value: 'bytes', qualifier: 'integer', ...one },
  keys: { value: 'text', qualifier: 'integer', compression: 'deflate', blockBytes: 64 * 1024, ...one },
  /** A row for each segment, with a column for each block of words, named by its first. */
  postings: { value: 'bytes', compression: 'deflate', blockBytes: 16 * 1024, ...one },
  /** A row for each page, with its texts by fingerprint. */
  page: { value: json<IndexedPage>(), compression: 'deflate', blockBytes: 16 * 1024, ...one },
  text: { value: 'text', compression: 'deflate', ...one },
} as const satisfies Schema;

export type SearchTable = Table<typeof SEARCH>;
export type SearchReader = TableReader<typeof SEARCH>;

export const INDEX = '*';

export const segmentRow = (id: number): string => `*${id}`;

export function newManifest(): Manifest {
  return { segments: [], used: { segments: 0, documents: 0, pages: 0 }, texts: 0, words: 0 };
}

export async function readManifest(search: SearchReader): Promise<Manifest> {
  return (await search.value(INDEX, 'manifest', '')) ?? newManifest();
}
