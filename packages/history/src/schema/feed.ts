import type { Weighed, Weight } from '@webtable/content';
import type { Passage } from '@webtable/content/diff';
import { json, type Schema } from '@webtable/engine';
import type { ReplacedImage } from './images.ts';
import type { ChangeKind } from './model.ts';

/** A change, by its column in the table of changes. */
export type ChangeKey = readonly [time: number, key: string, cause: string];

export type PagePart = 'text' | 'title' | 'links' | 'images' | 'metadata' | 'bytes';

/** One of the edits that make up a change. */
export interface WeighedEdit extends Weighed {
  readonly part: PagePart;
  /** Cut short if it is long. */
  readonly passage: Passage;
  /** Equal for the same edit on two pages: the same words were removed and added, between the same neighbours. */
  readonly digest: string;
}

/** A short account of one change to a page. */
export interface Difference extends Partial<Weighed> {
  /** The first of these that differs. It is `unknown` once retention has removed the earlier version, or if a body is lost. */
  readonly part: PagePart | 'unknown';
  /** The first few, cut short if they are long. */
  readonly passages: readonly Passage[];
  /** How many more there are. */
  readonly more: number;
  /** Equal for the same edit on two pages: the same words were removed and added, between the same neighbours. */
  readonly digest: string;
  /** Up to `limits.editsKept` of its edits, the major ones first. A difference stored by the first release has none. */
  readonly edits?: readonly WeighedEdit[];
  /** Digests of what it changed, by which later changes know what churns on the page. */
  readonly marks?: readonly string[];
  /** Set if the change is that images were replaced at their URLs. */
  readonly replacedImages?: readonly ReplacedImage[];
  /** Set if the body of either version is lost. */
  readonly lost?: true;
}

/** One of the kind `changed` has a weight, unless the first release stored it. */
export interface StoredEntry extends Partial<Weighed> {
  readonly kind: ChangeKind;
  /** What its changes have in common. */
  readonly group: string;
  readonly firstCrawl?: true;
  /** For the kind `changed`: the times of the first and last edits that were grouped together with it. */
  readonly crawl?: readonly [first: number, last: number];
  /** The digests of its edits on its first page, unless it has all of that page's. */
  readonly edits?: readonly string[];
  /** Set if its pages have minor edits for the same reason, and not the same edit. */
  readonly varies?: true;
  readonly lastTime: number;
  readonly count: number;
  /** The first few. An entry with more has them all under `members`. */
  readonly sample: readonly ChangeKey[];
  readonly hosts: readonly string[];
  /** The lowest and the highest of its pages' row keys. */
  readonly keys: readonly [string, string];
}

/** An entry's column: the time of its first change, and a digest of that change's page and cause, and of which edit it has. */
export type EntryName = readonly [time: number, tag: string];

export const idOf = ([time, tag]: EntryName): string => `${time}_${tag}`;

/** Undefined if the text is no entry's id. */
export function nameIn(id: string): EntryName | undefined {
  const [, time, tag] = /^(-?\d{1,16})_([\da-f]{12})$/.exec(id) ?? [];
  return tag && Number.isSafeInteger(Number(time)) ? [Number(time), tag] : undefined;
}

/** These rows let the entries of a few pages be found without reading all the entries of their host. */
export const largeRow = (hostRow: string): string => `large ${hostRow}`;
export const pageRow = (key: string): string => `page ${key}`;

export const WEIGHTS = ['major', 'minor'] as const satisfies readonly Weight[];

/** Minor entries have rows of their own, so that the major ones are found at once among any number of them. */
export const weightedRow = (row: string, weight?: Weight): string => (weight === 'minor' ? `minor ${row}` : row);

const packed = { keep: { versions: 1 }, compression: 'deflate', blockBytes: 16 * 1024 } as const;

export const FEED = {
  /** A row for each reversed host name, and one for them all. Each entry is also in a `largeRow` or in `pageRow`s. See `weightedRow`. */
  entry: { value: json<StoredEntry>(), qualifier: ['integer desc', 'text'], ...packed },
  /** A row for each large entry, with its changes in numbered chunks, oldest first. */
  members: { value: json<readonly ChangeKey[]>(), qualifier: 'integer', ...packed },
  /** A row for each page, with a column for the time of each edit. */
  difference: { value: json<Difference>(), qualifier: 'integer', ...packed },
  /** In the row of all hosts: how far back an entry can start and still reach a given time. */
  longest: { value: 'number', keep: { versions: 1 } },
} as const satisfies Schema;
