import { Postings, postingsIn } from '../../derived/search/postings.ts';
import { type SearchReader, type Segment, segmentRow } from '../../schema/search.ts';
import type { Phrase } from './query.ts';

/** The documents that have a phrase, in order. A weight is twice the count, plus one if its words are in the title. */
export interface Matches {
  readonly documents: number[];
  readonly weights: number[];
}

async function postingsOf(search: SearchReader, { id }: Segment, word: string): Promise<Uint8Array | undefined> {
  const [block] = await search.columns(segmentRow(id), 'postings', { to: word, reverse: true, limit: 1 }).toArray();
  return block && postingsIn(block.value, word);
}

interface Part {
  readonly postings: Postings;
  /** Its place in the phrase. */
  readonly offset: number;
}

/** Counts the phrase in the document that all of its parts are at. `starts` and `places` are scratch space. */
function occurrences(parts: readonly Part[], starts: number[], places: number[]): number {
  const lead = parts[0] as Part;
  let count = lead.postings.positions(starts);
  for (let index = 1; index < parts.length && count > 0; index++) {
    const { postings, offset } = parts[index] as Part;
    const length = postings.positions(places);
    let kept = 0;
    for (let start = 0, at = 0; start < count; start++) {
      const wanted = (starts[start] as number) + offset - lead.offset;
      while (at < length && (places[at] as number) < wanted) at++;
      if (at < length && places[at] === wanted) starts[kept++] = starts[start] as number;
    }
    count = kept;
  }
  return count;
}

function collect(parts: readonly Part[], { documents, weights }: Matches): void {
  const [starts, places]: [number[], number[]] = [[], []];
  const lead = (parts[0] as Part).postings;
  if (!parts.every(({ postings }, index) => index === 0 || postings.next())) return;
  while (lead.next()) {
    let together = true;
    let titled = 1;
    for (const { postings } of parts) {
      while (postings.document < lead.document) if (!postings.next()) return;
      together &&= postings.document === lead.document;
      titled &= postings.weight;
    }
    const count = !together ? 0 : parts.length === 1 ? lead.weight >> 1 : occurrences(parts, starts, places);
    if (count === 0) continue;
    documents.push(lead.document);
    weights.push(2 * count + titled);
  }
}

/** The matches of each phrase. It reads one block for each word in each segment, and holds one segment's at a time. */
export async function findMatches(
  search: SearchReader,
  segments: readonly Segment[],
  phrases: readonly Phrase[],
): Promise<Matches[]> {
  const found = phrases.map((): Matches => ({ documents: [], weights: [] }));
  const words = [...new Set(phrases.flat())].filter(Boolean);
  for (const segment of segments) {
    const lists = new Map(
      await Promise.all(words.map(async (word) => [word, await postingsOf(search, segment, word)] as const)),
    );
    for (const [index, phrase] of phrases.entries()) {
      const parts = phrase
        .flatMap((word, offset) => (word ? { bytes: lists.get(word) ?? new Uint8Array(), offset } : []))
        .sort((a, b) => a.bytes.length - b.bytes.length)
        .map(({ bytes, offset }) => ({ postings: new Postings(bytes), offset }));
      collect(parts, found[index] as Matches);
    }
  }
  return found;
}

export function has({ documents }: Matches, document: number): boolean {
  let low = 0;
  let high = documents.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((documents[middle] as number) < document) low = middle + 1;
    else high = middle;
  }
  return documents[low] === document;
}
