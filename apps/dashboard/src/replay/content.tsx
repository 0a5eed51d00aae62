// The responses that carry archived content.

import { essence, hasSource } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { formatStamp, notFound } from '@webtable/content/input';
import { type Locate, replayedText, rewritePage, rewriteStylesheet } from '@webtable/content/rewrite';
import type { History } from '@webtable/history';
import {
  endsCrawl,
  exactStamp,
  firstCaptureTime,
  followRedirects,
  onwardFrom,
  type StoredCapture,
} from '@webtable/history/replay';
import { formatBytes } from '../components/index.ts';
import type { RequestContext } from '../shell/env.ts';
import { linksFrom, partStamps, type ReplayAddress, webPath } from './address.ts';
import { mementoHeaders, mementoPath } from './memento-links.ts';
import { placeholderPage } from './placeholder.tsx';
import { RAW_HEADERS, REWRITTEN_HEADERS, safeType } from './policy.ts';

const HTML = 'text/html; charset=utf-8';
const FRAMED: readonly string[] = ['if_', 'fw_', 'af_', 'sf_'];
const MODES = { frame: 'fw_', stylesheet: 'cs_', asset: 'im_' } as const;

function answer(body: string | Buffer, status: number, headers: Record<string, string>): Response {
  const bytes = (typeof body === 'string' ? Buffer.from(body) : body) as Buffer<ArrayBuffer>;
  if (status === 204 || status === 205) return new Response(null, { status, headers });
  return new Response(bytes, { status, headers: { ...headers, 'Content-Length': String(bytes.length) } });
}

/** The bytes and status of a capture. A redirect stays one, and leads into the archive. */
export async function exactBytes(
  c: RequestContext,
  history: History,
  address: ReplayAddress,
  capture?: StoredCapture,
): Promise<Response> {
  if (!capture) throw notFound(`There is no capture of ${address.url}.`);
  const { url, time, version } = capture;
  // Clients of the Wayback Machine cannot read milliseconds, so only those who sent some get them.
  const stamp = address.stamp.length > 'yyyyMMddHHmmss'.length ? exactStamp(time) : formatStamp(time);
  return answer(await history.pages.body(url, version), version.status, {
    ...RAW_HEADERS,
    ...mementoHeaders(c, capture),
    ...(version.location && { Location: webPath(stamp, 'id_', version.location) }),
    'Content-Type': safeType(version.type),
    'Content-Location': await mementoPath(history.pages, capture, 'id_'),
  });
}

function locator(link: (url: string) => string, partsStamp: string): Locate {
  return (url, purpose) => (purpose === 'link' ? link(url) : webPath(partsStamp, MODES[purpose], url));
}

/** What a frame shows of a capture that is not HTML. A sandbox has no viewer for PDF, so that is shown as its text. */
async function framed({ pages }: History, { url, time, version }: StoredCapture, body: Buffer): Promise<string> {
  const { kind, type, size, status } = version;
  const [source, media] = [webPath(exactStamp(time), 'im_', url), essence(type).split('/')[0]];
  if (size === 0) return placeholderPage(url, <p>The server answered {status} with nothing to show.</p>);
  if (media === 'image') return placeholderPage(url, <img src={source} alt={url} />);
  if (media === 'video' || media === 'audio') {
    const Player = media;
    return placeholderPage(url, <Player src={source} controls />);
  }
  if (hasSource(kind, type)) return placeholderPage(url, <pre>{replayedText({ url, type, body })}</pre>);
  const lines = kind === 'pdf' ? (await pages.read(url, version)).lines : [];
  if (lines.length > 0) return placeholderPage(url, <article>{lines.join('\n')}</article>);
  const about = `${essence(type) || 'of no stated type'}, ${formatBytes(size)}`;
  return placeholderPage(url, <p>This file ({about}) cannot be shown here. Download it to open it.</p>);
}

function missing(title: string, message: string): Response {
  return answer(placeholderPage(title, <p>{message}</p>), 404, { ...REWRITTEN_HEADERS, 'Content-Type': HTML });
}

/** A page or a part of one, with all that it refers to in the archive. */
export async function rewritten(
  c: RequestContext,
  history: History,
  address: ReplayAddress,
  capture?: StoredCapture,
): Promise<Response> {
  const { mode, stamps, wanted } = address;
  if (!capture) return missing(address.url, `There is no capture of ${address.url}.`);
  const { url, version } = capture;
  const headers = { ...REWRITTEN_HEADERS, ...mementoHeaders(c, capture) };
  if (version.location) {
    const end = await followRedirects(history, capture, wanted);
    if (end) {
      const moved = endsCrawl(end, onwardFrom(capture, wanted)) && wanted.inForce;
      return answer('', 302, { ...headers, Location: webPath(moved ? exactStamp(end.time) : stamps, mode, end.url) });
    }
    return missing(url, `This redirected to ${version.location}, which leads to no captured page.`);
  }

  const { kind, type } = version;
  const status = isSuccess(version.status) ? 200 : version.status;
  const { pages } = history;
  const source =
    mode === 'sf_' ? { url, type, body: await pages.body(url, version) } : await pages.source(url, version);
  const link = linksFrom(capture, address);
  const as = (sentType: string, body: string | Buffer): Response =>
    answer(body, status, { ...headers, 'Content-Type': sentType });
  // What a drawn page loaded is stored as an asset, even the page in a frame.
  const isPage = kind === 'html' || (version.loaded && essence(type) === 'text/html');
  if (isPage && source.body.length > 0) {
    const next = await firstCaptureTime(pages, url, { since: capture.time + 1, oldestFirst: true });
    return as(HTML, rewritePage(source, locator(link, partStamps(capture, address, next))));
  }
  if (FRAMED.includes(mode)) return as(HTML, await framed(history, capture, source.body));
  // A stylesheet is asked for at its page's time, which holds for its own parts too.
  if (kind === 'stylesheet' || (kind === 'text' && mode === 'cs_'))
    return as('text/css; charset=utf-8', rewriteStylesheet(source, locator(link, stamps)));
  return answer(source.body, status, { ...headers, ...RAW_HEADERS, 'Content-Type': safeType(type) });
}
