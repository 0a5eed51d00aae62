// Finds what a replay shows for an address, which a page may spell differently from the stored URL.

import { urlCleaner, withoutHeading } from '@webtable/content';
import { candidates, parseAddress, spellings } from '@webtable/content/input';
import { routeOf, rowKey } from '@webtable/engine/web';
import type { History } from '../history.ts';
import type { Pages } from '../queries/pages.ts';
import { hostKey } from '../schema/tables.ts';
import { endsCrawl, type StoredCapture, type Wanted, wantedCapture } from './captures.ts';
import { replayLimits } from './limits.ts';
import { unescapeRoutes } from './routes.ts';

/** The best capture in the first group of URLs that has any. */
async function bestAmong(pages: Pages, groups: string[][], wanted: Wanted): Promise<StoredCapture | undefined> {
  const distance = ({ time }: StoredCapture): number => Math.max(wanted.start - time, time - wanted.end, 0);
  const late = (each: StoredCapture): number =>
    Number(each.time > (wanted.partUntil ?? (wanted.inForce && !endsCrawl(each, wanted) ? wanted.end : Infinity)));
  for (const urls of groups) {
    const found = await Promise.all(urls.map((url) => wantedCapture(pages.exact, url, wanted)));
    const [best] = found
      .filter((each) => each !== undefined)
      .sort((a, b) => late(a) - late(b) || distance(a) - distance(b));
    if (best) return best;
  }
  return undefined;
}

/** Gives the groups of URLs to try for one that was typed, all without a route. */
type Spell = (typed: string) => string[][] | Promise<string[][]>;

/** A typed route that is not stored stands for the page without it. An escaped one comes from a link, and never does. */
async function findSpelled(
  pages: Pages,
  typed: string,
  wanted: Wanted,
  spell: Spell,
): Promise<StoredCapture | undefined> {
  const find = async (url: string, ...routes: string[]): Promise<StoredCapture | undefined> => {
    const groups = await spell(url.split('#', 1)[0] as string);
    const routed = [...new Set(routes)].flatMap((route) => groups.map((urls) => urls.map((each) => each + route)));
    return bestAmong(pages, routed, wanted);
  };
  const routeIn = (url: string): string => routeOf(parseAddress(url).url);
  let found = await find(typed, routeIn(typed), withoutHeading(routeIn(typed)), '');
  for (const url of unescapeRoutes(typed)) found ??= await find(url, routeIn(url));
  return found;
}

/** The wanted capture of just the URL that was typed, or of what it may mean if it has no scheme. */
export function findCapture({ pages }: History, typed: string, wanted: Wanted): Promise<StoredCapture | undefined> {
  return findSpelled(pages, typed, wanted, candidates);
}

/** As `findCapture`, but it goes on to the URL without tracking parameters, and under the other scheme or `www.`. */
export async function findReplay(history: History, typed: string, wanted: Wanted): Promise<StoredCapture | undefined> {
  const otherSpellings: Spell = async (each) => {
    const url = candidates(each)[0]?.[0] as string;
    const cleaned = urlCleaner(await history.sites.rulesFor(rowKey(url)))(url);
    return [[cleaned], ...spellings(url), ...spellings(cleaned)];
  };
  return (await findCapture(history, typed, wanted)) ?? findSpelled(history.pages, typed, wanted, otherSpellings);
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
  for (const key of spellings(url.split('#', 1)[0] as string)
    .flat()
    .map(rowKey)) {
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
