// Here a capture is a visit that did not fail, together with the version that it saw.

import { isGone } from '@webtable/content/http';
import type { Pages } from '../queries/pages.ts';
import type { Version } from '../schema/model.ts';
import { replayLimits } from './limits.ts';
import type { TimeRange } from './stamps.ts';

export interface StoredCapture {
  readonly url: string;
  readonly time: number;
  readonly version: Version;
}

/** Which of a page's captures to show: by default the closest to the range. */
export interface Wanted extends TimeRange {
  /** Asks for the one in force at the range's end instead, or the first if there was none yet. */
  readonly inForce?: boolean;
  /** With `inForce`, when the page that leads here was captured. A later capture from the same crawl is accepted. */
  readonly from?: number;
  /** Asks for a part of a page that was captured at this range. It must be from no later than this, if any capture is. */
  readonly partUntil?: number;
}

export interface CaptureRange {
  readonly since?: number;
  readonly at?: number;
  readonly oldestFirst?: boolean;
}

/** The times of a page's captures, newest first by default. */
export async function* captureTimes(pages: Pages, url: string, range: CaptureRange = {}): AsyncGenerator<number> {
  const { since, at, oldestFirst: reverse = false } = range;
  for await (const { time, state, dropped } of pages.visits(url, { since, at, reverse }))
    if (state && !dropped) yield time;
}

/** The first that `captureTimes` would give. */
export async function firstCaptureTime(
  pages: Pages,
  url: string,
  range: CaptureRange = {},
): Promise<number | undefined> {
  const { since, at, oldestFirst: reverse = false } = range;
  // Nearly always the first visit, so the first read asks for no more.
  const [visit] = await pages.visits(url, { since, at, reverse, limit: 1 }).toArray();
  if (!visit || (visit.state && !visit.dropped)) return visit?.time;
  for await (const time of captureTimes(pages, url, range)) return time;
  return undefined;
}

/** A page's captures, newest first by default, in one pass over its visits and one over its versions. */
export async function* capturesOf(pages: Pages, url: string, range: CaptureRange = {}): AsyncGenerator<StoredCapture> {
  const { since, at, oldestFirst = false } = range;
  const versions = pages.versions(url, { since: oldestFirst ? since : undefined, at, reverse: oldestFirst });
  const remaining = versions[Symbol.asyncIterator]();
  const take = async (): Promise<Version | undefined> => (await remaining.next()).value;
  try {
    let version: Version | undefined;
    let next = await take();
    for await (const time of captureTimes(pages, url, range)) {
      while (next && (oldestFirst ? next.time <= time : !version || version.time > time))
        [version, next] = [next, await take()];
      version ??= await pages.version(url, time);
      if (version && version.time <= time) yield { url, time, version };
    }
  } finally {
    await remaining.return?.();
  }
}

/** The last capture within a range or, failing that, the nearest outside it. */
async function closestCapture(pages: Pages, url: string, range: TimeRange): Promise<StoredCapture | undefined> {
  const { start, end } = range;
  const before = await firstCaptureTime(pages, url, { at: end });
  const within = before !== undefined && before >= start;
  const after = within ? undefined : await firstCaptureTime(pages, url, { since: end, oldestFirst: true });
  const time = after !== undefined && (before === undefined || after - end < start - before) ? after : before;
  const version = time === undefined ? undefined : await pages.version(url, time);
  return version && { url, time: time as number, version };
}

/** Whether a capture is later than the time wanted, but belongs to the same crawl as the page that led to it. */
export function endsCrawl({ time }: StoredCapture, { end, from }: Wanted): boolean {
  return from !== undefined && time > end && time - from <= replayLimits.sameCrawlMicros;
}

/** A crawl fetches a page's parts after the page, so one from just after it belongs to it, unless it was gone by then. */
async function partCapture(
  pages: Pages,
  url: string,
  range: TimeRange,
  until: number,
): Promise<StoredCapture | undefined> {
  const closest = await closestCapture(pages, url, range);
  if (!closest || closest.time <= range.end || (closest.time <= until && !isGone(closest.version.status)))
    return closest;
  return closestCapture(pages, url, { start: -Infinity, end: range.end });
}

export async function wantedCapture(pages: Pages, url: string, wanted: Wanted): Promise<StoredCapture | undefined> {
  const { inForce, end, from, partUntil } = wanted;
  if (partUntil !== undefined) return partCapture(pages, url, wanted, partUntil);
  if (!inForce) return closestCapture(pages, url, wanted);
  const sibling = from === undefined ? undefined : await closestCapture(pages, url, { start: from, end: from });
  if (sibling && endsCrawl(sibling, wanted)) return sibling;
  return closestCapture(pages, url, { start: -Infinity, end });
}
