// A phrase scores by BM25 in the page's text, with a bonus for the title and one for the links that say it.
import { type Documents, Field } from '../../derived/search/documents.ts';
import type { Manifest } from '../../schema/search.ts';
import type { Matches } from './matches.ts';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.6;
const TITLE_BONUS = 1.5;
/** The bonus for links nears this as they grow in number, and is half of it with `HALF_LINKS`. */
const LINKS_BONUS = 2;
const HALF_LINKS = 4;

export interface Candidate {
  readonly page: number;
  /** A document of the page that matched: its own text if that did. */
  readonly document: number;
  readonly score: number;
}

export interface Found {
  readonly wanted: readonly Matches[];
  readonly unwanted: readonly Matches[];
  /** The wanted words as one phrase, which ranks a page higher and is not required. */
  readonly together: Matches | undefined;
}

const linkScore = (links: number): number => (LINKS_BONUS * links) / (links + HALF_LINKS);

/**
 * Scores the pages that match at a time or, with `ever`, those of which any one text up to that time matches. What must
 * have all the phrases is a unit: a page with the links to it, or that one text. Each has a slot in flat arrays, since
 * there may be as many as there are pages.
 */
export class Ranking {
  readonly #documents: Documents;
  readonly #manifest: Manifest;
  readonly #at: number;
  readonly #ever: boolean;
  /** Each unit's slot plus one. The system gives memory only to the parts of it that are written. */
  readonly #units: Uint32Array;
  readonly #matched: Uint32Array;
  readonly #scores: Float64Array;
  readonly #links: Float64Array;
  /** How many of the phrases a unit has, up to the one being scored. */
  readonly #phrases: Uint8Array;
  #slots: number[] = [];

  constructor(found: Found, documents: Documents, manifest: Manifest, at: number, ever: boolean) {
    const { wanted, unwanted, together } = found;
    const size = (wanted[0] as Matches).documents.length;
    this.#documents = documents;
    this.#manifest = manifest;
    this.#at = at;
    this.#ever = ever;
    this.#units = new Uint32Array(ever ? manifest.used.documents : manifest.used.pages);
    this.#matched = new Uint32Array(size);
    this.#scores = new Float64Array(size);
    this.#links = new Float64Array(size);
    this.#phrases = new Uint8Array(size);
    for (const [rank, matches] of (together ? [...wanted, together] : wanted).entries()) this.#score(matches, rank);
    for (const matches of unwanted) this.#exclude(matches);
    this.#slots = this.#slots.filter((slot) => (this.#phrases[slot] as number) >= wanted.length);
    if (ever) this.#keepLatest();
  }

  get total(): number {
    return this.#slots.length;
  }

  /** A document for each page that matches. */
  matched(): number[] {
    return this.#slots.map((slot) => this.#matched[slot] as number);
  }

  keep(passes: (document: number) => boolean): void {
    this.#slots = this.#slots.filter((slot) => passes(this.#matched[slot] as number));
  }

  /** The `count` with the highest scores, in order. */
  best(count: number): Candidate[] {
    const order = (a: Candidate, b: Candidate): number => b.score - a.score || a.document - b.document;
    let leaders: Candidate[] = [];
    let last: Candidate | undefined;
    for (const slot of this.#slots) {
      const score = this.#scores[slot] as number;
      const document = this.#matched[slot] as number;
      if (last && (score < last.score || (score === last.score && document > last.document))) continue;
      leaders.push({ page: this.#documents.get(document, Field.page), document, score });
      if (leaders.length < 2 * count + 100) continue;
      leaders = leaders.sort(order).slice(0, count);
      last = leaders.at(-1);
    }
    return leaders.sort(order).slice(0, count);
  }

  /** The slot of a document's unit, or -1 if the document does not count, or its unit has none and may not take one. */
  #slotOf(document: number, size: number, takes: boolean): number {
    const documents = this.#documents;
    if (size === 0 || documents.get(document, Field.from) > this.#at) return -1;
    if (this.#ever ? size < 0 : documents.get(document, Field.until) <= this.#at) return -1;
    const unit = this.#ever ? document : documents.get(document, Field.page);
    if (takes && this.#units[unit] === 0) {
      this.#matched[this.#slots.length] = document;
      this.#units[unit] = this.#slots.push(this.#slots.length);
    }
    return (this.#units[unit] as number) - 1;
  }

  #score({ documents, weights }: Matches, rank: number): void {
    const { texts, words, used } = this.#manifest;
    const holders = Math.min(documents.length, used.pages);
    const rarity = Math.log(1 + (used.pages - holders + 0.5) / (holders + 0.5)) + 0.1;
    for (let index = 0; index < documents.length; index++) {
      const document = documents[index] as number;
      const size = this.#documents.get(document, Field.size);
      const slot = this.#slotOf(document, size, rank === 0);
      if (slot < 0 || (this.#phrases[slot] as number) < rank) continue;
      if (this.#phrases[slot] === rank) this.#links[slot] = 0;
      this.#phrases[slot] = rank + 1;
      if (size < 0) {
        const links = this.#links[slot] as number;
        (this.#scores[slot] as number) += rarity * (linkScore(links - size) - linkScore(links));
        this.#links[slot] = links - size;
        continue;
      }
      const weight = weights[index] as number;
      const count = weight >> 1;
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * size * texts) / words);
      const inText = (count * (SATURATION + 1)) / (count + damping);
      (this.#scores[slot] as number) += rarity * (inText + (weight & 1) * TITLE_BONUS);
      this.#matched[slot] = document;
    }
  }

  #exclude({ documents }: Matches): void {
    for (const document of documents) {
      const size = this.#documents.get(document, Field.size);
      const slot = size > 0 ? this.#slotOf(document, size, false) : -1;
      if (slot >= 0) this.#phrases[slot] = 0;
    }
  }

  #keepLatest(): void {
    const get = (slot: number, field: Field): number => this.#documents.get(this.#matched[slot] as number, field);
    const latest = new Uint32Array(this.#manifest.used.pages);
    for (const slot of this.#slots) {
      const page = get(slot, Field.page);
      const other = (latest[page] as number) - 1;
      if (other < 0 || get(other, Field.from) < get(slot, Field.from)) latest[page] = slot + 1;
    }
    this.#slots = this.#slots.filter((slot) => latest[get(slot, Field.page)] === slot + 1);
  }
}
