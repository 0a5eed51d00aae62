import type { Weighed, Weight } from '@webtable/content';
import { invalid, notFound, quote } from '@webtable/content/input';
import type { Page } from '@webtable/engine';
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import { type EntryName, idOf, nameIn, weightedRow } from '../../schema/feed.ts';
import { type ChangeKind, weightOf } from '../../schema/model.ts';
import { hasPending } from '../../schema/pending.ts';
import { ALL_HOSTS, type Tables } from '../../schema/tables.ts';
import type { DescribedChange } from '../changes.ts';
import type { ListOptions } from '../pages.ts';
import { clip, describeEntry, describeMembers, type FeedEntry } from './entry.ts';
import { type Fold, readFolds } from './folds.ts';
import { entriesNear, Window, type WindowOptions } from './lookup.ts';

export type { FeedEntry };

export interface FeedOptions extends WindowOptions, Pick<ListOptions, 'limit' | 'cursor'> {
  readonly kinds?: readonly ChangeKind[];
  readonly weight?: Weight;
  /** Lists only the major entries, and sums up the minor ones among them in `folds`. It does nothing with a `weight`. */
  readonly fold?: boolean;
}

/** Every entry that the history gives has a weight and a reason. */
export interface Feed extends Page<FeedEntry> {
  /** Set if there are changes that `updateDerived` has yet to bring in. */
  readonly pending: boolean;
  /** If they were asked for. Newest first. */
  readonly folds?: readonly Fold[];
}

export interface FeedPages
  extends Page<DescribedChange>,
    Pick<FeedEntry, 'kind' | 'firstCrawl' | 'count' | 'weight' | 'reason' | 'varies'> {}

async function readEntries(
  store: Store,
  { kinds, weight, limit = 30, ...options }: FeedOptions,
  after: EntryName | undefined,
): Promise<{ items: (FeedEntry & Weighed)[]; next?: EntryName }> {
  const window = new Window(options);
  const items: (FeedEntry & Weighed)[] = [];
  let [scanned, next] = [0, after];
  for await (const { qualifier: name, value: entry } of entriesNear(store.tables, window, weight, after)) {
    if (++scanned > limits.feedScan) return { items, next };
    const part = (kinds?.includes(entry.kind) ?? true) ? await clip(store.tables, window, [name, entry]) : undefined;
    if (part?.count && items.length === limit) return { items, next };
    next = name;
    const item = part && (await describeEntry(store, [name, entry], part));
    if (item) items.push(item);
  }
  return { items };
}

/** Newest first. A page may hold fewer than `limit` entries and still have a cursor. */
export async function readFeed(store: Store, options: FeedOptions): Promise<Feed> {
  const { kinds, cursor, weight } = options;
  const after = cursor === undefined ? undefined : nameIn(cursor);
  if (cursor !== undefined && !after) throw invalid(`${quote(cursor)} is not a cursor for the feed.`);
  const pending = await hasPending(store.tables.pending, 'minute', 'rules');
  const folding = options.fold && !weight;
  const { items, next } = await readEntries(store, { ...options, weight: folding ? 'major' : weight }, after);
  const feed = { items, cursor: next && idOf(next), pending };
  if (!folding) return feed;
  const page = { times: items.map(({ time }) => time), after: after?.[0], next: next?.[0] };
  return { ...feed, folds: (kinds?.includes('changed') ?? true) ? await readFolds(store, options, page) : [] };
}

/** The changes of one entry, oldest first. Throws `NOT_FOUND` if there is no such entry. */
export async function readFeedPages(
  tables: Tables,
  id: string,
  { cursor = '0', limit = 100, ...options }: Omit<FeedOptions, 'kinds'>,
): Promise<FeedPages> {
  const name = nameIn(id);
  const stored = (weight: Weight) => name && tables.feed.value(weightedRow(ALL_HOSTS, weight), 'entry', name);
  const entry = (await stored('major')) ?? (await stored('minor'));
  if (!name || !entry) throw notFound(`The feed has no entry ${quote(id)}.`);
  if (!/^\d{1,9}$/.test(cursor)) throw invalid(`${quote(cursor)} is not a cursor for the pages of an entry.`);
  const { count, members } = await clip(tables, new Window(options), [name, entry], Number(cursor), limit);
  const end = Number(cursor) + limit;
  const { kind, firstCrawl = false, varies } = entry;
  const items = await describeMembers(tables, members);
  return { kind, ...weightOf(entry), firstCrawl, varies, count, items, cursor: end < count ? `${end}` : undefined };
}
