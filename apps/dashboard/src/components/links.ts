import { formatTime } from '@webtable/history';
import { escapeRoute } from '@webtable/history/replay';

export type Query = Readonly<Record<string, string | number | undefined>>;

/** A path with the parameters that have a value. Slashes and colons stay readable. */
export function href(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  const search = String(new URLSearchParams(pairs)).replace(/%2F|%3A/g, decodeURIComponent);
  return search ? `${path}?${search}` : path;
}

/** `version` is a time at which the version to show was in force. */
export const pageHref = (url: string, version?: number): string =>
  href('/page', { url, version: version === undefined ? undefined : formatTime(version) });

export const siteHref = (host: string): string => href('/site', { host });

/** Without `from`, the diff is of the last change up to `to`. */
export const diffHref = (url: string, from?: number, to?: number): string =>
  href('/diff', {
    url,
    from: from === undefined ? undefined : formatTime(from),
    to: to === undefined ? undefined : formatTime(to),
  });

/** `if_` is the page without the bar, for a frame, `id_` its exact bytes, and `at_` keeps the time as the as-of, as `af_` does for a frame. */
export const replayHref = (url: string, time: number, mode: '' | 'if_' | 'id_' | 'at_' | 'af_' = ''): string =>
  `/web/${formatTime(time).replace(/\D/g, '')}${mode}/${escapeRoute(url)}`;

/** The replay of a page as it stood at the as-of time, which stays what it is. */
export const replayAsOfHref = (url: string, at: number | undefined): string =>
  at === undefined ? href('/web', { url }) : replayHref(url, at, 'at_');
