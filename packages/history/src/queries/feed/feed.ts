import { invalid, notFound, quote } from '@webtable/content/input';
import type { Page } from '@webtable/engine';
import { rowKey, urlOf } from '@webtable/engine/web';
import { differenceAt } from '../../derived/feed/difference.ts';
import { changesOf } from '../../derived/feed/entries.ts';
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import { type ChangeKey, type Difference, type EntryName, idOf, nameIn, type StoredEntry } from '../../schema/feed.ts';
import type { ChangeKind } from '../../schema/model.ts';
import { hasPending } from '../../schema/pending.ts';
import { ALL_HOSTS, type Tables } from '../../schema/tables.ts';
import { type DescribedChange, describeChange } from '../changes.ts';
import type { ListOptions } from '../pages.ts';
import { entriesNear, Window, type WindowOptions } from './lookup.ts';

export interface FeedOptions extends WindowOptions, Pick<ListOptions, 'limit' | 'cursor'> {
  readonly kinds?: readonly ChangeKind[];
}

/** One change, or several that are one event. Its pages and their count are those within the times and place asked for. */
export interface FeedEntry {
  /** Names it to `feedPages`. */
  readonly id: string;
  readonly kind: ChangeKind;
  /** Set if these are the first pages stored of their site. */
  readonly firstCrawl: boolean;
  /** When the first of its changes was found. */
  readonly time: number;
  readonly count: number;
  /** The first few, oldest first. */
  readonly pages: readonly [DescribedChange, ...DescribedChange[]];
  /** For the kind `changed`: the edit, as it is on the first page. */
  readonly difference?: Difference;
}

export interface Feed extends Page<FeedEntry> {
  /** Set if there are changes that `updateDerived` has yet to bring in. */
  readonly pending: boolean;
}

export interface FeedPages extends Page<DescribedChange>, Pick<FeedEntry, 'kind' | 'firstCrawl' | 'count'> {}

/** How many of an entry's changes are in the window, and `limit` of them after the first `skip`. */
async function clip(
  tables: Tables,
  window: Window,
  [name, entry]: readonly [EntryName, StoredEntry],
  skip: number,
  limit: number,
): Promise<{ count: number; members: ChangeKey[] }> {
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
async function describe(tables: Tables, members: readonly ChangeKey[]): Promise<DescribedChange[]> {
  const described = members.map(async (member) => {
    const change = await tables.changes.value(ALL_HOSTS, 'change', member);
    return change && describeChange(tables, { url: urlOf(member[1]), time: member[0], ...change });
  });
  return (await Promise.all(described)).filter((change) => change !== undefined);
}

/** Newest first. A page may hold fewer than `limit` entries and still have a cursor. */
export async function readFeed(store: Store, options: FeedOptions): Promise<Feed> {
  const { tables } = store;
  const { kinds, cursor, limit = 30 } = options;
  const window = new Window(options);
  const after = cursor === undefined ? undefined : nameIn(cursor);
  if (cursor !== undefined && !after) throw invalid(`${quote(cursor)} is not a cursor for the feed.`);
  const pending = await hasPending(tables.pending, 'minute', 'rules');
  const items: FeedEntry[] = [];
  let [scanned, next] = [0, cursor];
  for await (const { qualifier: name, value: entry } of entriesNear(tables, window, after)) {
    if (++scanned > limits.feedScan) return { items, cursor: next, pending };
    const { kind, firstCrawl = false } = entry;
    const fits = (kinds?.includes(kind) ?? true) && window.mayTouch(entry);
    const part = fits ? await clip(tables, window, [name, entry], 0, limits.feedSample) : undefined;
    if (part?.count && items.length === limit) return { items, cursor: next, pending };
    next = idOf(name);
    const [first, ...rest] = part ? await describe(tables, part.members) : [];
    if (!part || !first) continue;
    const key = rowKey(first.url);
    const difference =
      kind === 'changed'
        ? ((await tables.feed.value(key, 'difference', first.time)) ?? (await differenceAt(store, key, first.time)))
        : undefined;
    const { count } = part;
    items.push({ id: idOf(name), kind, firstCrawl, time: first.time, count, pages: [first, ...rest], difference });
  }
  return { items, cursor: undefined, pending };
}

/** The changes of one entry, oldest first. Throws `NOT_FOUND` if there is no such entry. */
export async function readFeedPages(
  tables: Tables,
  id: string,
  { cursor = '0', limit = 100, ...options }: Omit<FeedOptions, 'kinds'>,
): Promise<FeedPages> {
  const name = nameIn(id);
  const entry = name && (await tables.feed.value(ALL_HOSTS, 'entry', name));
  if (!entry) throw notFound(`The feed has no entry ${quote(id)}.`);
  if (!/^\d{1,9}$/.test(cursor)) throw invalid(`${quote(cursor)} is not a cursor for the pages of an entry.`);
  const { count, members } = await clip(tables, new Window(options), [name, entry], Number(cursor), limit);
  const end = Number(cursor) + limit;
  const items = await describe(tables, members);
  return { kind: entry.kind, firstCrawl: !!entry.firstCrawl, count, items, cursor: end < count ? `${end}` : undefined };
}
