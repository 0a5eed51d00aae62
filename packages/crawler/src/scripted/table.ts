import { json, type Schema, type Table } from '@webtable/engine';

/** What the last drawing of a page showed. */
export interface PageNote {
  readonly time: number;
  /** The analyser and rules under which it was judged. */
  readonly analyser: string;
  /** The digest of what its scripts had to work with. */
  readonly inputs: string;
  /** Whether any drawing has altered the page as it was served, or asked its site for data. */
  readonly needed: boolean;
  /** The problems that the page had even so, which are no reason to doubt its next drawing. */
  readonly problems: readonly string[];
}

/** What drawing has added to one kind of page. */
export interface KindNote {
  /** How many of its pages have been drawn. It counts no further once the kind is judged. */
  readonly drawn: number;
  readonly needed?: true;
  /** A digest of what a page gained, if that may be a banner which every page gains. */
  readonly banner?: string;
}

/** Each page of a site that seems to need no drawing is probed once in a round, which takes one crawl or several. */
export interface Round {
  readonly began: number;
  /** Whether the last crawl had too few probes to finish it. */
  readonly isUnfinished: boolean;
}

const KEPT = { keep: { versions: 1 }, compression: 'deflate', blockBytes: 16 * 1024 } as const;

/** What crawls have learnt of the pages that need their scripts. Its rows have the keys of pages. */
export const RENDERING = {
  page: { value: json<PageNote>(), ...KEPT },
  /** Set while a rendered site's page has been passed over since its last drawing, if any. It holds the page's `inputs`. */
  passed: { value: 'text', ...KEPT },
  /** In the row of a site's seed. */
  round: { value: json<Round>(), ...KEPT },
  /** In the row of an origin's root, with a column for each kind of page. */
  kind: { value: json<KindNote>(), ...KEPT },
  /** The digest of a body that looks empty without its scripts, on a site that is not rendered. */
  empty: { value: 'text', ...KEPT },
} as const satisfies Schema;

export type RenderingTable = Table<typeof RENDERING>;
