import type { Listing, PagingOptions, TimeOptions } from '@webtable/engine';
import type { ChangeKind, Version } from '../../schema/model.ts';
import type { Pages } from '../pages.ts';
import { reportLimits } from './limits.ts';

export interface TimelineMark {
  readonly time: number;
  /** A `version` is one that is no change. */
  readonly kind: 'visit' | 'failure' | 'version' | ChangeKind;
}

export interface TimelineMarks {
  readonly firstVisit: number;
  readonly lastVisit: number;
  readonly marks: readonly TimelineMark[];
}

/** Everything if there is little, and otherwise the last few of each stretch of time. */
async function sample<T extends { time: number }>(
  list: (options: TimeOptions & PagingOptions) => Listing<T>,
  start: number,
  end: number,
): Promise<T[]> {
  const { timelineSlots, slotCells } = reportLimits;
  const few = await list({ limit: timelineSlots * slotCells }).toArray();
  if (few.length < timelineSlots * slotCells) return few;
  const width = Math.ceil((end - start + 1) / timelineSlots);
  const found: T[] = [];
  for (let since = start; since <= end; since += width)
    found.push(...(await list({ since, at: since + width - 1, limit: slotCells }).toArray()));
  return found;
}

/** Sampling may miss a change among many unchanged versions. This finds one wherever two neighbouring samples differ. */
async function withChanges(pages: Pages, url: string, sampled: readonly Version[]): Promise<Version[]> {
  const found = sampled.toSorted((a, b) => a.time - b.time);
  for (const [index, newer] of [...found].entries()) {
    const older = found[index - 1];
    if (newer.change || older?.fingerprint === newer.fingerprint) continue;
    const change = await pages.change(url, { since: older && older.time + 1, at: newer.time, reverse: true });
    if (change) found.push(change);
  }
  return found;
}

/** Enough of a page's visits and versions to draw its whole life, or undefined if it was never visited. */
export async function timelineMarks(pages: Pages, url: string): Promise<TimelineMarks | undefined> {
  const [first] = await pages.visits(url, { reverse: true, limit: 1 }).toArray();
  const [last] = await pages.visits(url, { limit: 1 }).toArray();
  if (!first || !last) return undefined;
  const visits = await sample((options) => pages.visits(url, options), first.time, last.time);
  const versions = await sample((options) => pages.versions(url, options), first.time, last.time);
  const kinds = new Map<number, TimelineMark['kind']>();
  for (const { time, state } of visits) kinds.set(time, state ? 'visit' : 'failure');
  for (const { time, change } of await withChanges(pages, url, versions)) kinds.set(time, change ?? 'version');
  const marks = [...kinds].map(([time, kind]) => ({ time, kind })).sort((a, b) => a.time - b.time);
  return { firstVisit: first.time, lastVisit: last.time, marks };
}
