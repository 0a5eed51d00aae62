import type { Difference, FeedEntry } from '@webtable/history';
import { capitalised, plural, shortUrl } from '../components/index.ts';

type Grouped = Pick<FeedEntry, 'kind' | 'firstCrawl' | 'count' | 'varies'>;

/** What happened to the pages of an entry, of which `url` is one. */
export function headline({ kind, firstCrawl, count, varies }: Grouped, url: string): string {
  const [pages, host] = [plural(count, 'page'), new URL(url).host];
  const are = count === 1 ? 'is' : 'are';
  if (firstCrawl) return `First crawl of ${host}: ${pages}`;
  return {
    new: `${plural(count, 'new page')} on ${host}`,
    changed: `${varies ? 'Minor edits' : 'One edit'} on ${pages} of ${host}`,
    moved: `${pages} of ${host} moved`,
    gone: `${pages} of ${host} ${are} gone`,
    back: `${pages} of ${host} ${are} back`,
    blocked: `${host} is blocked: ${pages}`,
    unreachable: `${host} is unreachable: ${pages}`,
  }[kind];
}

export const isGroup = ({ count, firstCrawl }: Grouped): boolean => count > 1 || firstCrawl;

/** An entry in one line. */
export function titleOf(entry: FeedEntry): string {
  const [{ url, title }] = entry.pages;
  const name = isGroup(entry) ? headline(entry, url) : `${capitalised(entry.kind)}: ${title || shortUrl(url)}`;
  return entry.weight === 'minor' ? `${name} (minor)` : name;
}

/** What `lastSeen` is the time of. */
export const LAST_SEEN: Readonly<Record<FeedEntry['kind'], string>> = {
  new: 'Last found missing',
  changed: 'Old text last seen',
  moved: 'Last seen as it was',
  gone: 'Last seen',
  back: 'Last answer before that',
  blocked: 'Last seen',
  unreachable: 'Last seen',
};

const PARTS: Readonly<Record<Difference['part'], string | undefined>> = {
  text: undefined,
  title: 'The title changed.',
  links: 'The text is the same, and its links changed.',
  images: 'The text is the same, and its images changed.',
  metadata: 'The text is the same, and what it tells search engines changed.',
  bytes: 'The file changed.',
  unknown: 'The version before this one is no longer kept.',
};

/** What an edit's passages do not show. */
export const noteOn = ({ part, lost, weight }: Difference): string | undefined => {
  if (lost) return 'The body of this version or the one before is lost, so the edit cannot be shown.';
  // A weighed edit may be one of several, and its reason says what it is.
  return weight && part !== 'bytes' && part !== 'unknown' ? undefined : PARTS[part];
};
