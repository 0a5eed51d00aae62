import { urlCleaner } from '@webtable/content';
import { readAddress, spellings } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { normaliseUrl, routeOf, rowKey } from '@webtable/engine/web';
import type { History } from '@webtable/history';
import { Hono } from 'hono';
import { href, type Query } from '../components/links.ts';
import type { Env } from './env.ts';
import { readParams, text } from './params.ts';

async function storedUrl(history: History, typed: string): Promise<string | undefined> {
  try {
    return await history.pages.resolve(typed);
  } catch (error) {
    if (error instanceof WebtableError && error.code === 'NOT_FOUND') return undefined;
    throw error;
  }
}

function withOtherSlash(url: string): string {
  const other = new URL(url);
  other.pathname = other.pathname.endsWith('/') ? other.pathname.slice(0, -1) : `${other.pathname}/`;
  return other.href;
}

/** A visited URL that differs from a pasted one at most by tracking parameters, a last slash, its scheme or `www.`. */
async function visitedLike({ pages, sites }: History, pasted: URL): Promise<string | undefined> {
  const exact = normaliseUrl(pasted);
  const alike = [exact, withOtherSlash(exact)].flatMap((url) => [url, ...spellings(url).flat()]);
  const cleaned = await Promise.all(alike.map(async (url) => urlCleaner(await sites.rulesFor(rowKey(url)))(url)));
  for (const route of new Set([routeOf(pasted), '']))
    for (const url of new Set([...alike, ...cleaned])) if (await pages.exact.summary(url + route)) return url + route;
  return undefined;
}

/** What looks like an address and fits nothing stored, such as `os.path`, is words after all. */
async function destination(history: History | undefined, typed: string): Promise<[path: string, query: Query]> {
  const address = /^(?=\S+$).*[./:]|^localhost$|^https?:\/\//i.test(typed) ? readAddress(typed) : undefined;
  if (!address || !history) return ['/search', { q: typed }];
  const host = address.url.host;
  const isDomain = !address.hasScheme && !address.hasPath;
  if (isDomain && (await history.pages.visited(typed, { limit: 1 }).toArray()).length > 0)
    return ['/pages', { under: host }];
  const meant = await storedUrl(history, typed);
  // A URL that is only linked to comes after one that was visited.
  const url =
    meant && (await history.pages.summary(meant)) ? meant : ((await visitedLike(history, address.url)) ?? meant);
  if (url) return ['/page', { url }];
  const hasPages = (await history.pages.visited(typed, { limit: 1 }).toArray()).length > 0;
  return hasPages || address.hasScheme ? ['/pages', { under: typed }] : ['/search', { q: typed }];
}

/** The one box: a stored URL leads to its page, a domain or the start of a URL to its pages, and words to a search. */
export const go = new Hono<Env>().get('/go', async (c) => {
  const { q = '', at } = readParams({ q: text, at: text }, c.req.query());
  const [path, query] = await destination(await c.var.source.history(), q.trim());
  return c.redirect(href(path, { ...query, at }));
});
