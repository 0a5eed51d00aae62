// Where a redirect led at the time of a visit to it.
import { isSuccess } from '@webtable/content/http';
import type { Version } from '../schema/model.ts';
import type { Pages } from './pages.ts';

/** The page at the end of a chain of redirects. */
export interface RedirectTarget {
  readonly url: string;
  /** As the same crawl found it. Undefined if it was not stored then. */
  readonly version?: Version;
}

const HOPS = 10;
/** A crawl comes to the target of a redirect after the pages that were waiting already, which may take this long. */
const SAME_CRAWL = 24 * 3600 * 1e6;

/** A visit to a page, with those before and after it, which are taken to be of other crawls. */
interface Crawl {
  readonly previous: number;
  readonly time: number;
  readonly next: number;
}

async function visitsAround(pages: Pages, url: string, at: number): Promise<Crawl> {
  const [last, previous] = await pages.visits(url, { at, limit: 2 }).toArray();
  const time = last?.time ?? -Infinity;
  const [next] = await pages.visits(url, { since: last ? time + 1 : undefined, reverse: true, limit: 1 }).toArray();
  return { previous: previous?.time ?? -Infinity, time, next: next?.time ?? Infinity };
}

/** The history does not know about crawls, so it goes by the nearest visit that can have been of the same one. */
async function versionIn(pages: Pages, url: string, crawl: Crawl): Promise<Version | undefined> {
  const { time: before, next: after } = await visitsAround(pages, url, crawl.time);
  const canBeAfter = after < crawl.next && after - crawl.time <= SAME_CRAWL;
  const isAfter = canBeAfter && (before <= crawl.previous || after - crawl.time < crawl.time - before);
  const inForce = await pages.version(url, isAfter ? after : crawl.time);
  // A target that was first stored by a later import or crawl is still the best that there is.
  return inForce ?? (after < crawl.next ? pages.version(url, after) : undefined);
}

/** Undefined unless the version is a redirect. `at` is a time at which it was in force. */
export async function targetOf(
  pages: Pages,
  url: string,
  { location, time }: Version,
  at: number,
): Promise<RedirectTarget | undefined> {
  if (!location) return undefined;
  const crawl = await visitsAround(pages, url, Math.max(at, time));
  let target: RedirectTarget = { url: location, version: await versionIn(pages, location, crawl) };
  for (let hops = 1; hops < HOPS && target.version?.location; hops++)
    target = { url: target.version.location, version: await versionIn(pages, target.version.location, crawl) };
  return target;
}

/** A sentence that says why a target has no text to compare, or undefined if it has. */
export function describeTarget(target: RedirectTarget | undefined): string | undefined {
  if (!target || (target.version && isSuccess(target.version.status))) return undefined;
  const { url, version } = target;
  if (!version) return `It redirects to ${url}, which was not stored at that time, so there is no text to compare.`;
  return version.location
    ? `Its redirects do not reach a page within ${HOPS} steps, so there is no text to compare.`
    : `It redirects to ${url}, which answered ${version.status}, so there is no text to compare.`;
}
