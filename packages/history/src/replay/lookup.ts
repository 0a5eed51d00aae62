// Finds what a replay shows for an address, which a page may spell differently from the stored URL.

import { urlCleaner } from '@webtable/content';
import { candidates, spellings } from '@webtable/content/input';
import { rowKey } from '@webtable/engine/web';
import type { History } from '../history.ts';
import type { Pages } from '../queries/pages.ts';
import { hostKey } from '../schema/tables.ts';
import { endsCrawl, type StoredCapture, type Wanted, wantedCapture } from './captures.ts';
import { replayLimits } from './limits.ts';

/** The best capture in the first group of URLs that has any. */
async function bestAmong(pages: Pages, groups: string[][], wanted: Wanted): Promise<StoredCapture | undefined> {
  const distance = ({ time }: StoredCapture): number => Math.max(wanted.start - time, time - wanted.end, 0);
  const late = (each: StoredCapture): number =>
    Number(Boolean(wanted.inForce) && each.time > wanted.end && !endsCrawl(each, wanted));
  for (const urls of groups) {
    const found = await Promise.all(urls.map((url) => wantedCapture(pages, url, wanted)));
    const [best] = found
      .filter((each) => each !== undefined)
      .sort((a, b) => late(a) - late(b) || distance(a) - distance(b));
    if (best) return best;
  }
  return undefined;
}

/** The wanted capture of just the URL that was typed, or of what it may mean if it has no scheme. */
export function findCapture({ pages }: History, typed: string, wanted: Wanted): Promise<StoredCapture | undefined> {
  return bestAmong(pages, candidates(typed), wanted);
}

/** As `findCapture`, but it goes on to the URL without tracking parameters, and under the other scheme or `www.`. */
export async function findReplay(history: History, typed: string, wanted: Wanted): Promise<StoredCapture | undefined> {
  const exact = await findCapture(history, typed, wanted);
  if (exact) return exact;
  const url = candidates(typed)[0]?.[0] as string;
  const cleaned = urlCleaner(await history.sites.rulesFor(rowKey(url)))(url);
  return bestAmong(history.pages, [[cleaned], ...spellings(url), ...spellings(cleaned)], wanted);
}

/** What to ask for when following a link from a capture. `from` is set only if its crawl may still have been running. */
export function onwardFrom(capture: StoredCapture, wanted: Wanted): Wanted {
  const { time } = capture;
  const recent = time <= wanted.end && wanted.end - time < replayLimits.sameCrawlMicros;
  return { ...wanted, from: recent || endsCrawl(capture, wanted) ? time : undefined };
}

/** Where a capture's archived redirects end. Undefined if they leave the archive or go round. */
export async function followRedirects(
  history: History,
  from: StoredCapture,
  wanted: Wanted,
): Promise<StoredCapture | undefined> {
  let capture: StoredCapture | undefined = from;
  let onward = wanted;
  for (let count = 0; capture?.version.location; count++) {
    if (count === replayLimits.redirects) return undefined;
    onward = onwardFrom(capture, onward);
    capture = await findReplay(history, capture.version.location, onward);
  }
  return capture;
}

/** The captures of the URLs that are next to one on its host, those with most in common with it first. */
export async function neighboursOf({ pages }: History, url: string, wanted: Wanted): Promise<StoredCapture[]> {
  const found = new Map<string, number>();
  for (const key of spellings(url).flat().map(rowKey)) {
    const origin = key.slice(0, key.indexOf('/', hostKey(key).length));
    const sides = [
      pages.visited([{ from: `${origin}/`, to: key }], { reverse: true, limit: replayLimits.neighbours }),
      pages.visited([{ from: key, to: `${origin}/\x7f` }], { limit: replayLimits.neighbours }),
    ];
    for (const side of sides)
      for await (const page of side) {
        let shared = origin.length;
        while (shared < key.length && key[shared] === page.key[shared]) shared++;
        found.set(page.url, shared - origin.length);
      }
  }
  const urls = [...found].sort((a, b) => b[1] - a[1]).slice(0, 2 * replayLimits.neighbours);
  const captures = await Promise.all(urls.map(([each]) => wantedCapture(pages, each, wanted)));
  return captures.filter((each) => each !== undefined);
}
