// A stored entry, as a reader sees it through a window.
import type { Weighed } from '@webtable/content';
import { pageKey } from '@webtable/engine/web';
import { readDifference } from '../../derived/feed/difference.ts';
import { changesOf } from '../../derived/feed/entries.ts';
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import {
  type ChangeKey,
  type Difference,
  type EntryName,
  idOf,
  type StoredEntry,
  type WeighedEdit,
} from '../../schema/feed.ts';
import { type ChangeKind, weightOf } from '../../schema/model.ts';
import { ALL_HOSTS, type Tables } from '../../schema/tables.ts';
import { changeOf, type DescribedChange, describeChange } from '../changes.ts';
import type { Window } from './lookup.ts';

/**
 * One change, or several that are one event. Its pages and their count are those within the times and place asked for.
 * A page whose change has an edit that other pages share is in that edit's entry, and in one for the rest of its change.
 */
export interface FeedEntry extends Partial<Weighed> {
  /** Names it to `feedPages`. */
  readonly id: string;
  readonly kind: ChangeKind;
  /** Set if these are the first pages stored of their site. */
  readonly firstCrawl: boolean;
  /** When the first of its changes was found. */
  readonly time: number;
  readonly count: number;
  /** The first few, oldest first. Each has the weight of its whole change. */
  readonly pages: readonly [DescribedChange, ...DescribedChange[]];
  /** For the kind `changed`: the entry's edits, as they are on the first page. `more` counts all of that page's others. */
  readonly difference?: Difference;
  /** Set if its pages have minor edits for the same reason, and not the same edit. */
  readonly varies?: true;
}

export interface Clipped {
  readonly count: number;
  readonly members: readonly ChangeKey[];
}

/** How many of an entry's changes are in the window, and `limit` of them after the first `skip`. */
export async function clip(
  tables: Tables,
  window: Window,
  [name, entry]: readonly [EntryName, StoredEntry],
  skip = 0,
  limit: number = limits.feedSample,
): Promise<Clipped> {
  if (!window.mayTouch(entry)) return { count: 0, members: [] };
  const whole = window.covers(name, entry);
  if (whole && skip + limit <= limits.feedSample)
    return { count: entry.count, members: entry.sample.slice(skip, skip + limit) };
  const members: ChangeKey[] = [];
  let count = 0;
  for await (const chunk of changesOf(tables, name, entry)) {
    for (const member of chunk)
      if (window.has(member) && count++ >= skip && members.length < limit) members.push(member);
    if ((whole && members.length === limit) || (chunk.at(-1) as ChangeKey)[0] > window.until) break;
  }
  return { count: whole ? entry.count : count, members };
}

/** Leaves out changes that were removed since the last `updateDerived`. */
export async function describeMembers(tables: Tables, members: readonly ChangeKey[]): Promise<DescribedChange[]> {
  const described = members.map(async (member) => {
    const change = await tables.changes.value(ALL_HOSTS, 'change', member);
    return change && describeChange(tables, changeOf(member, change));
  });
  return (await Promise.all(described)).filter((change) => change !== undefined);
}

/** An edit to punctuation or spacing alone is the last that an excerpt should show. */
const altersWords = ({ passage }: WeighedEdit): boolean =>
  passage.some(({ kind, text }) => kind !== 'same' && /[\p{L}\p{N}]/u.test(text));

/** The part of a page's difference that an entry is about. The page may not be the entry's first. */
function partFor({ edits = [], ...difference }: Difference, entry: StoredEntry, isFirst: boolean): Difference {
  const weighed = edits.filter(({ weight }) => weight === entry.weight);
  const named = weighed.filter(({ digest }) => entry.edits?.includes(digest) ?? isFirst);
  const alike = weighed.filter(({ reason }) => reason === entry.reason);
  const own = [named, alike, weighed].find(({ length }) => length > 0);
  const shown = own?.sort((a, b) => Number(altersWords(b)) - Number(altersWords(a))).slice(0, limits.passages);
  if (!shown?.[0]) return difference;
  const more = Math.max(difference.passages.length + difference.more, edits.length) - shown.length;
  return { ...difference, part: shown[0].part, passages: shown.map(({ passage }) => passage), more };
}

/** Undefined if all of the changes that `clip` gave have been removed. */
export async function describeEntry(
  store: Store,
  [name, entry]: readonly [EntryName, StoredEntry],
  { count, members }: Clipped,
): Promise<(FeedEntry & Weighed) | undefined> {
  const [first, ...rest] = await describeMembers(store.tables, members);
  if (!first) return undefined;
  const { kind, firstCrawl = false, varies } = entry;
  const [key, time] = [pageKey(first.url), first.time];
  const isFirst = key === entry.sample[0]?.[1];
  const difference = kind === 'changed' ? partFor(await readDifference(store, key, time), entry, isFirst) : undefined;
  return {
    id: idOf(name),
    kind,
    ...weightOf(entry),
    firstCrawl,
    time,
    count,
    pages: [first, ...rest],
    difference,
    varies,
  };
}
