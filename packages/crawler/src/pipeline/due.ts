import { isToCome, type PageSummary, type Pages } from '@webtable/history';
import type { Schedule } from '../sites/settings.ts';

/** Versions that are no change are looked through only this far for the last that was one. */
const VERSIONS_READ = 50;

/**
 * Whether a page must be visited now. Under `adaptiveMs` it may rest for half as long as it has been seen unchanged, up
 * to that limit, and it is visited in the last crawl before its rest would be over.
 */
export async function isDue(
  pages: Pages,
  url: string,
  summary: PageSummary | undefined,
  { everyMs = 0, adaptiveMs }: Schedule,
  now: number,
): Promise<boolean> {
  if (adaptiveMs === undefined || summary?.lastSeen === undefined || summary.failures > 0) return true;
  if (isToCome(summary.lastSeen, now)) return true;
  let changedAt = summary.lastSeen;
  for await (const { time, change } of pages.versions(url, { limit: VERSIONS_READ })) {
    changedAt = time;
    if (change) break;
  }
  const rest = Math.min(adaptiveMs * 1000, (summary.lastSeen - changedAt) / 2);
  return now + everyMs * 1000 > summary.lastSeen + rest;
}
