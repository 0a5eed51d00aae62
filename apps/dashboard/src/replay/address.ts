// /web/<stamp><mode>/<url>, as the Wayback Machine spells it.

import { parseAddress } from '@webtable/content/input';
import {
  escapeRoute,
  exactStamp,
  onwardFrom,
  parseStamp,
  replayLimits,
  type StoredCapture,
  type Wanted,
} from '@webtable/history/replay';
import type { RequestContext } from '../shell/env.ts';
import { oneOf, optional, readParams, required } from '../shell/params.ts';

/**
 * Without one, the page is under the bar. `if_` is the page alone, `cs_` a stylesheet, `im_` any other part, `id_` the
 * bytes. The Wayback Machine also has `fw_` for a frame, and `js_` and `oe_` for parts. A page is the closest capture, but
 * `at_` under the bar, and `af_` alone, give the one in force. `sv_` and `sf_` are like those two, and show a drawn page
 * as it was served.
 */
const MODES = ['if_', 'cs_', 'im_', 'id_', 'fw_', 'js_', 'oe_', 'at_', 'af_', 'sv_', 'sf_'] as const;
export type Mode = '' | (typeof MODES)[number];

const PARTS: readonly string[] = ['cs_', 'im_', 'fw_', 'js_', 'oe_'];
const IN_FORCE: readonly string[] = ['at_', 'af_', 'sv_', 'sf_'];

/** The stamp for now, which gives each page's latest capture. */
export const NOW = '9999';

export interface ReplayAddress {
  readonly stamp: string;
  /** With the second stamp, if there is one. */
  readonly stamps: string;
  readonly wanted: Wanted;
  readonly mode: Mode;
  /** As it was typed. */
  readonly url: string;
}

export const webPath = (stamp: string, mode: Mode, url: string): string => `/web/${stamp}${mode}/${escapeRoute(url)}`;

/**
 * Where a capture's links lead: to the versions in force at the time asked for, so that browsing does not drift, or at
 * the capture's own if a stamp's closest came later. A second stamp lets them find the rest of the capture's crawl.
 */
export function linksFrom(capture: StoredCapture, address: ReplayAddress): (url: string) => string {
  const own = exactStamp(capture.time);
  const stamp = !address.wanted.inForce && capture.time > address.wanted.end ? own : address.stamp;
  const { from } = onwardFrom(capture, parseStamp(stamp));
  return (url) => webPath(from === undefined ? stamp : `${stamp}-${own}`, 'at_', url);
}

/**
 * The stamps at which a capture asks for its parts. Those fetched in the hour after it may be its own. A second stamp ends
 * that hour early, at the page's next capture or at the moment that is being shown.
 */
export function partStamps({ time }: StoredCapture, { wanted }: ReplayAddress, next = Infinity): string {
  const own = exactStamp(time);
  // A moment that is the capture's own time names the capture, whose parts all came a little later.
  const moment = wanted.inForce && wanted.end > time && exactStamp(wanted.end) !== own ? wanted.end : Infinity;
  const until = Math.min(next - 1000, moment, wanted.partUntil ?? Infinity);
  return until < time + replayLimits.sameCrawlMicros ? `${own}-${exactStamp(until)}` : own;
}

/** All of a request's path and query after a prefix, since the query belongs to the archived URL. */
export function tailOf(c: RequestContext, prefix: string): string {
  const { href, origin } = new URL(c.req.url);
  return href.slice(origin.length + prefix.length);
}

/** Clients and proxies escape the whole URL, or merge its two slashes. */
export function archivedUrl(tail: string): string {
  const unescaped = /^https?%3a/i.test(tail) ? (new URLSearchParams(`u=${tail}`).get('u') as string) : tail;
  const url = unescaped.replace(/^(https?:)\/(?!\/)/i, '$1//');
  return readParams({ url: required(optional((text) => parseAddress(text) && text)) }, { url }).url;
}

export function readReplayAddress(stamps: string, mode: string, tail: string): ReplayAddress {
  const [inForce, isPart] = [IN_FORCE.includes(mode), PARTS.includes(mode)];
  const [, stamp = stamps, second] = ((mode === 'at_' || isPart) && /^(\d+)-(\d{4,})$/.exec(stamps)) || [];
  const read = readParams({ stamp: required(optional(parseStamp)), mode: optional(oneOf(...MODES)) }, { stamp, mode });
  const other = readParams({ stamp: optional(parseStamp) }, { stamp: second }).stamp?.end;
  const bound = isPart ? { partUntil: other ?? read.stamp.end + replayLimits.sameCrawlMicros } : { from: other };
  return { stamp, stamps, wanted: { ...read.stamp, inForce, ...bound }, mode: read.mode ?? '', url: archivedUrl(tail) };
}
