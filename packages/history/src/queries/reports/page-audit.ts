// What search engines would find wrong with a site's HTML pages.
import { createHash } from 'node:crypto';
import type { Metadata } from '@webtable/content';
import type { SiteRow } from './site-rows.ts';

export interface TitleProblem {
  /** Its place in `rows`. */
  readonly place: number;
  /** How many pages have its title, or 0 if it has none. */
  readonly pages: number;
}

/** Each has places in `rows`. */
export interface PageFindings {
  /** The pages that say `noindex`, and then those whose canonical names another URL. */
  readonly unindexed: readonly number[];
  /** Among the other pages: those without a title, and then those that share one, group by group. */
  readonly titles: readonly TitleProblem[];
  /** The pages that no other page of the site leads to, apart from its top page. */
  readonly orphans: readonly number[];
}

/** Titles are told apart by 48 bits of a hash, so that none need be held. */
const hashOf = (title: string): number => createHash('sha1').update(title).digest().readUIntBE(0, 6);

export const pathLength = ({ key }: SiteRow): number => key.length - key.indexOf('/');

export class PageAudit {
  readonly #rows: readonly SiteRow[];
  readonly #pages: number[] = [];
  readonly #isReached: Uint8Array;
  readonly #noindex: number[] = [];
  readonly #canonicalised: number[] = [];
  readonly #untitled: number[] = [];
  readonly #titled: number[] = [];
  readonly #hashes: Float64Array;

  constructor(rows: readonly SiteRow[]) {
    this.#rows = rows;
    this.#isReached = new Uint8Array(rows.length);
    this.#hashes = new Float64Array(rows.length);
  }

  /** A page that only `forwards` to another needs no title of its own. */
  addPage(
    place: number,
    url: string,
    title: string | undefined,
    { noindex, canonical = url }: Metadata,
    forwards: boolean,
  ): void {
    this.#pages.push(place);
    if (noindex) this.#noindex.push(place);
    else if (canonical !== url) this.#canonicalised.push(place);
    else if (forwards) return;
    else if (!title) this.#untitled.push(place);
    else {
      this.#titled.push(place);
      this.#hashes[place] = hashOf(title);
    }
  }

  /** A document that is no HTML page can only say so in a header. */
  addUnindexedFile(place: number): void {
    this.#noindex.push(place);
  }

  reach(place: number): void {
    this.#isReached[place] = 1;
  }

  finish(): PageFindings {
    return {
      unindexed: [...this.#noindex, ...this.#canonicalised],
      titles: [...this.#untitled.map((place) => ({ place, pages: 0 })), ...this.#duplicates()],
      orphans: this.#orphans(),
    };
  }

  #duplicates(): TitleProblem[] {
    const hashes = this.#hashes;
    const sorted = this.#titled.sort((a, b) => (hashes[a] as number) - (hashes[b] as number));
    const groups: number[][] = [];
    for (let start = 0, end = 0; start < sorted.length; start = end) {
      while (end < sorted.length && hashes[sorted[end] as number] === hashes[sorted[start] as number]) end++;
      if (end - start > 1) groups.push(sorted.slice(start, end));
    }
    groups.sort((a, b) => b.length - a.length || (a[0] as number) - (b[0] as number));
    return groups.flatMap((group) => group.map((place) => ({ place, pages: group.length })));
  }

  /** The top page is the one with the shortest path. Visitors come to it from outside. */
  #orphans(): number[] {
    const lengthAt = (place: number): number => pathLength(this.#rows[place] as SiteRow);
    let [top = 0] = this.#pages;
    for (const place of this.#pages) if (lengthAt(place) < lengthAt(top)) top = place;
    return this.#pages.filter((place) => place !== top && !this.#isReached[place]);
  }
}
