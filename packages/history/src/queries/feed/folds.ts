// The minor entries that lie among a page of major ones.
import type { Weighed } from '@webtable/content';
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import { weightOf } from '../../schema/model.ts';
import { clip, describeEntry, type FeedEntry } from './entry.ts';
import { entriesNear, Window, type WindowOptions } from './lookup.ts';

/** The minor entries of some days. */
export interface Fold {
  /** The times to ask the feed for, to get all of them. */
  readonly since?: number;
  readonly until?: number;
  readonly count: number;
  /** Set if there are more than were counted. */
  readonly more?: true;
  /** The times of the newest of them, and of the oldest that was counted. */
  readonly newest: number;
  readonly oldest: number;
  /** The commonest first. */
  readonly reasons: readonly { readonly reason: string; readonly count: number }[];
  /** The newest few. */
  readonly items: readonly (FeedEntry & Weighed)[];
}

const DAY = 86_400e6;

const dayOf = (time: number): number => Math.floor(time / DAY) * DAY;

async function readFold(store: Store, options: WindowOptions): Promise<Fold | undefined> {
  const window = new Window(options);
  const [items, counts]: [(FeedEntry & Weighed)[], Map<string, number>] = [[], new Map()];
  let [count, scanned, newest, oldest] = [0, 0, -Infinity, Infinity];
  let more: true | undefined;
  for await (const { qualifier: name, value: entry } of entriesNear(store.tables, window, 'minor')) {
    const part = await clip(store.tables, window, [name, entry]);
    const time = part.members[0]?.[0];
    if (++scanned > limits.feedScan || (time !== undefined && count === limits.foldCounted)) {
      more = true;
      break;
    }
    if (time === undefined) continue;
    const { reason } = weightOf(entry);
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
    [count, newest, oldest] = [count + 1, Math.max(newest, time), Math.min(oldest, time)];
    const item = items.length < limits.foldShown && (await describeEntry(store, [name, entry], part));
    if (item) items.push(item);
  }
  if (count === 0) return undefined;
  const reasons = [...counts].map(([reason, count]) => ({ reason, count })).sort((a, b) => b.count - a.count);
  return { since: options.since, until: options.until, count, more, newest, oldest, reasons, items };
}

/**
 * Newest first. Each day with a major entry begins a fold, which goes back to the next such day. `after` and `next` are
 * the times of the cursors that the page begins and ends with; the folds of all pages have each minor change once.
 */
export async function readFolds(
  store: Store,
  { under, since = -Infinity, until = Infinity }: WindowOptions,
  page: { readonly times: readonly number[]; readonly after?: number; readonly next?: number },
): Promise<Fold[]> {
  const top = page.after === undefined ? until : Math.min(until, dayOf(page.after) - 1);
  const bottom = page.next === undefined ? since : Math.max(since, dayOf(page.next));
  const dayEnds = page.times.map((time) => dayOf(time) + DAY - 1).filter((end) => end >= bottom && end < top);
  const ends = [...new Set([top, ...dayEnds])].sort((a, b) => b - a);
  const finite = (time: number): number | undefined => (Number.isFinite(time) ? time : undefined);
  const folds = ends.map((end, index) => {
    const start = (ends[index + 1] ?? bottom - 1) + 1;
    return start > end ? undefined : readFold(store, { under, since: finite(start), until: finite(end) });
  });
  return (await Promise.all(folds)).filter((fold) => fold !== undefined);
}
