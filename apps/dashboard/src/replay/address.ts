// /web/<stamp><mode>/<url>, as the Wayback Machine spells it.

import { parseAddress } from '@webtable/content/input';
import { exactStamp, onwardFrom, parseStamp, type StoredCapture, type Wanted } from '@webtable/history/replay';
import type { RequestContext } from '../shell/env.ts';
import { oneOf, optional, readParams, required } from '../shell/params.ts';

/**
 * Without one, the page is under the bar. `if_` is the page alone, `cs_` a stylesheet, `im_` any other part, `id_` the
 * bytes. The Wayback Machine also has `fw_` for a frame, and `js_` and `oe_` for parts. All those give the closest
 * capture. `at_` under the bar, and `af_` alone, give the one in force.
 */
const MODES = ['if_', 'cs_', 'im_', 'id_', 'fw_', 'js_', 'oe_', 'at_', 'af_'] as const;
export type Mode = '' | (typeof MODES)[number];

export interface ReplayAddress {
  readonly stamp: string;
  readonly wanted: Wanted;
  readonly mode: Mode;
  /** As it was typed. */
  readonly url: string;
}

export const webPath = (stamp: string, mode: Mode, url: string): string => `/web/${stamp}${mode}/${url}`;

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
  const inForce = mode === 'at_' || mode === 'af_';
  const [, stamp = stamps, linked] = (mode === 'at_' && /^(\d+)-(\d{4,})$/.exec(stamps)) || [];
  const read = readParams({ stamp: required(optional(parseStamp)), mode: optional(oneOf(...MODES)) }, { stamp, mode });
  const from = readParams({ stamp: optional(parseStamp) }, { stamp: linked }).stamp?.end;
  return { stamp, wanted: { ...read.stamp, inForce, from }, mode: read.mode ?? '', url: archivedUrl(tail) };
}
