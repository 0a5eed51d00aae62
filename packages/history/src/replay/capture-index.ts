// Captures in the order of a CDX index: by host, then path, then time. Such an index takes a page under either scheme,
// with or without "www.", for one page, and the table keeps those in rows far apart, so they are merged here.

import { spellings } from '@webtable/content/input';
import { domainRanges, hostRanges, normaliseUrl, rowKey } from '@webtable/engine/web';
import { mergeSorted } from '../queries/merge-sorted.ts';
import type { Pages } from '../queries/pages.ts';
import { hostKey } from '../schema/tables.ts';
import { capturesOf, type StoredCapture } from './captures.ts';

export type MatchType = 'exact' | 'prefix' | 'host' | 'domain';

export interface IndexQuery {
  readonly url: URL;
  readonly matchType: MatchType;
  readonly since?: number;
  readonly until?: number;
  /** From last to first. */
  readonly reverse?: boolean;
  /** The capture to start with, in place of the first. */
  readonly from?: Pick<StoredCapture, 'url' | 'time'>;
}

/** Greater than any character of a row key. */
const LAST = '\x7f';

const originOf = (key: string): string => key.slice(0, key.indexOf('/'));
const pathOf = (url: string): string => url.slice(url.indexOf('/', 'https://'.length));

/** The start of `urlKey`, up to its bracket. */
export function hostUrlKey(url: string): string {
  const { port } = new URL(url);
  const host = hostKey(rowKey(url));
  const labels = /^[\d.]+$/.test(host) ? host.split('.').reverse() : host.replace(/\.www$/, '').split('.');
  return `${labels.join(',')}${port && `:${port}`})`;
}

/** The SURT form that CDX indexes sort by: without scheme, `www.`, letter case, last slash or order of parameters. */
export function urlKey(url: string): string {
  const { pathname, search } = new URL(url.toLowerCase());
  const query = search && `?${search.slice(1).split('&').sort().join('&')}`;
  return `${hostUrlKey(url)}${pathname.replace(/(?<=.)\/$/, '')}${query}`;
}

/** The stored origins in some ranges, as the starts of their row keys, grouped and sorted by host. */
async function originsIn(pages: Pages, ranges: readonly { prefix: string }[]): Promise<[string, string[]][]> {
  const hosts = new Map<string, Set<string>>();
  for (const { prefix } of ranges) {
    for (let from = prefix; ; ) {
      const [page] = await pages.visited([{ from, to: prefix + LAST }], { limit: 1 }).toArray();
      if (!page) break;
      const [host, origin] = [hostUrlKey(page.url), originOf(page.key)];
      hosts.set(host, (hosts.get(host) ?? new Set()).add(origin));
      from = `${origin}/${LAST}`;
    }
  }
  return Array.from(hosts, ([host, origins]): [string, string[]] => [host, [...origins]]).sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
}

async function hostsFor(pages: Pages, { url, matchType }: IndexQuery): Promise<[string, string[]][]> {
  const bare = url.hostname.replace(/^www\./, '');
  const withWww = URL.canParse(`http://www.${bare}`) ? hostRanges(`www.${bare}`) : [];
  const hosts = await originsIn(pages, matchType === 'domain' ? domainRanges(bare) : [...hostRanges(bare), ...withWww]);
  const anyPort = matchType === 'domain' && !url.port;
  return anyPort ? hosts : hosts.filter(([host]) => host === hostUrlKey(url.href));
}

/** The URLs of each page in turn, which differ only by scheme and `www.`. */
async function* pagesFor(pages: Pages, query: IndexQuery): AsyncGenerator<string[]> {
  const { matchType, since = -Infinity, reverse = false, from } = query;
  const url = normaliseUrl(query.url);
  if (matchType === 'exact') {
    const slashed = url.includes('?') || pathOf(url) === '/' ? [] : [url.endsWith('/') ? url.slice(0, -1) : `${url}/`];
    return yield [url, ...slashed].flatMap((each) => spellings(each).flat());
  }
  const prefix = matchType === 'prefix' ? pathOf(url) : '/';
  const hosts = await hostsFor(pages, query);
  const resumed = from && { host: hostUrlKey(from.url), path: pathOf(from.url) };
  for (const [host, origins] of reverse ? hosts.reverse() : hosts) {
    if (resumed && host !== resumed.host && host < resumed.host !== reverse) continue;
    const start = host === resumed?.host && resumed.path.startsWith(prefix) ? resumed.path : undefined;
    const [low, high] = reverse ? [prefix, start ?? prefix + LAST] : [start ?? prefix, prefix + LAST];
    const rows = origins.map((origin) => pages.visited([{ from: origin + low, to: origin + high }], { reverse }));
    const urls: string[] = [];
    for await (const page of mergeSorted(rows, (a, b) => pathOf(a.url) < pathOf(b.url) !== reverse)) {
      // A route is a view of another URL's response, and is no capture to an index.
      if ((page.lastSeen ?? -Infinity) < since || page.url.includes('#')) continue;
      if (urls[0] && pathOf(urls[0]) !== pathOf(page.url)) yield urls.splice(0);
      urls.push(page.url);
    }
    if (urls.length > 0) yield urls;
  }
}

/** Every capture that a CDX query covers, read as it is asked for. */
export async function* indexedCaptures(pages: Pages, query: IndexQuery): AsyncGenerator<StoredCapture> {
  const { since, until, reverse = false, from } = query;
  type Position = NonNullable<IndexQuery['from']>;
  const precedes = (a: Position, b: Position): boolean =>
    a.time === b.time ? a.url !== b.url && a.url < b.url !== reverse : a.time < b.time !== reverse;
  for await (const urls of pagesFor(pages, query)) {
    const start = from && urls.includes(from.url) ? from : undefined;
    const range = reverse ? { since, at: start?.time ?? until } : { since: start?.time ?? since, at: until };
    const streams = urls.map((url) => capturesOf(pages, url, { ...range, oldestFirst: !reverse }));
    for await (const capture of mergeSorted(streams, precedes)) if (!start || !precedes(capture, start)) yield capture;
  }
}
