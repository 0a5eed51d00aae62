import type { Pages } from '@webtable/history';
import { escapeRoute, firstCaptureTime, type StoredCapture, stampBefore } from '@webtable/history/replay';
import type { RequestContext } from '../shell/env.ts';
import { originOf } from '../shell/origin.ts';
import { type Mode, webPath } from './address.ts';

export const httpDate = (time: number): string => new Date(Math.floor(time / 1000)).toUTCString();

/** One link of a `Link` header or a TimeMap. A normalised URL holds no angle bracket. */
export function link(url: string, rel: string, more: Readonly<Record<string, string>> = {}): string {
  return [`<${url}>`, ...Object.entries({ rel, ...more }).map(([name, value]) => `${name}="${value}"`)].join('; ');
}

export const TIMEMAP_TYPE = 'application/link-format';
export const timeGateOf = (origin: string, url: string): string => `${origin}/timegate/${escapeRoute(url)}`;
export const timeMapOf = (origin: string, url: string): string => `${origin}/timemap/link/${escapeRoute(url)}`;

/** The lasting address of one capture. */
export async function mementoPath(pages: Pages, { url, time }: StoredCapture, mode: Mode): Promise<string> {
  const next = await firstCaptureTime(pages, url, { since: time + 1, oldestFirst: true });
  return webPath(stampBefore(time, next), mode, url);
}

/** What RFC 7089 asks of a response that is an archived copy. */
export function mementoHeaders(c: RequestContext, { url, time }: StoredCapture): Record<string, string> {
  const origin = originOf(c);
  const links = [
    link(url, 'original'),
    link(timeGateOf(origin, url), 'timegate'),
    link(timeMapOf(origin, url), 'timemap', { type: TIMEMAP_TYPE }),
  ];
  return { 'Memento-Datetime': httpDate(time), Link: links.join(', ') };
}
