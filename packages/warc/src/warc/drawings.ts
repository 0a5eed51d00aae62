// What a browser made of a page, as `resource` records. Browsertrix names such a record `urn:<kind>:<page's URL>`, and has
// the kinds `fullPage`, `view`, `text` and `pageinfo`. It keeps no drawn HTML, so `dom` is ours. Our exports put them before the record
// of their visit, which names them, so a file that is cut off never gives a page without its drawing.
import { type Headers, header } from '@webtable/content/http';
import { routeOf } from '@webtable/engine/web';
import type { Response, Screenshot } from '../captures/capture.ts';
import { httpUrl, type Reading, readTime, requireUrl, Skip } from '../captures/readings.ts';
import { isDigestOf, readDigest } from '../captures/stated-digests.ts';
import type { WarcRecord } from './record-reader.ts';

export const DRAWING_TYPES = {
  dom: 'text/html; charset=utf-8',
  text: 'text/plain; charset=utf-8',
  fullPage: 'image/png',
  pageinfo: 'application/json',
} as const;

export type DrawingKind = keyof typeof DRAWING_TYPES;

/** What the record of a visit says about drawing. */
export interface DrawingMarks extends Pick<Response, 'drawError' | 'loaded'> {
  /** The ids of the last `dom`, `fullPage` and `pageinfo` records before it, if they belong to it. */
  readonly drawnId?: string;
  readonly screenshotId?: string;
  readonly loadsId?: string;
  readonly wasPassedOver?: boolean;
}

/** Marks a resource record that the record of a visit will name. */
export const OF_A_VISIT = { 'Webtable-Visit': 'drawn' };

const READ_KINDS = /^<?urn:(dom|pageinfo|fullPage|fullPageFinal|view):(https?:.*?)>?$/;
const MISSING = 'The archive lacks its drawn page.';

export function drawingFields(marks: DrawingMarks): Record<string, string | undefined> {
  return {
    'Webtable-Drawn': marks.drawnId,
    'Webtable-Screenshot': marks.screenshotId,
    'Webtable-Loads': marks.loadsId,
    'Webtable-Draw-Error': marks.drawError && new URLSearchParams({ '': marks.drawError }).toString().slice(1),
    'Webtable-Passed-Over': marks.wasPassedOver ? 'true' : undefined,
    'Webtable-Loaded': marks.loaded ? 'true' : undefined,
  };
}

/** No request has a fragment, so a route has a field of its own, and other readers see a capture of the URL without it. */
export function targetFields(url: string): Record<string, string | undefined> {
  return { 'WARC-Target-URI': url.split('#', 1)[0], 'Webtable-Route': routeOf(url) || undefined };
}

/** The kind and the page of a resource record that an import uses. */
export function drawingIn(fields: Headers): { kind: string; page: string } | undefined {
  if (header(fields, 'warc-type') !== 'resource') return undefined;
  const [, kind, page] = READ_KINDS.exec(header(fields, 'warc-target-uri') ?? '') ?? [];
  const isUsed = header(fields, 'webtable-visit') === 'drawn' || (kind !== 'dom' && kind !== 'pageinfo');
  return kind && page && isUsed ? { kind, page } : undefined;
}

/** The content of a `pageinfo` record, which lists the URLs that a page loaded. */
export function formatPageInfo(url: string, loads: readonly string[]): Buffer {
  return Buffer.from(JSON.stringify({ url, urls: Object.fromEntries(loads.map((each) => [each, {}])) }));
}

function loadsIn(pageInfo: Buffer | undefined): string[] | undefined {
  try {
    return pageInfo && Object.keys(JSON.parse(pageInfo.toString()).urls).flatMap((url) => httpUrl(url) ?? []);
  } catch {
    throw new Skip('unreadable');
  }
}

function contentOf({ fields, block, length }: WarcRecord): Buffer {
  if (block.length < length) throw new Skip('too-large');
  const digest = readDigest(header(fields, 'warc-block-digest') ?? header(fields, 'warc-payload-digest'));
  if (digest && !isDigestOf(digest, block)) throw new Skip('bad-digest', 'it does not match its digest');
  return block;
}

/** Reads one file's drawings, and gives each to the visit that names it. */
export class Drawings {
  /** The last of each kind, by its kind. */
  readonly #last = new Map<string, { id: string | undefined; content: Buffer }>();

  /** Takes a record that `drawingIn` knows, and gives it back if it is a screenshot that no visit will name. Throws `Skip`. */
  read(record: WarcRecord, { kind, page }: { kind: string; page: string }): Screenshot | undefined {
    const { fields } = record;
    const content = contentOf(record);
    if (header(fields, 'webtable-visit') === 'drawn') {
      this.#last.set(kind, { id: header(fields, 'warc-record-id'), content });
      return undefined;
    }
    const time = readTime(header(fields, 'warc-date'));
    if (time === undefined || content.toString('latin1', 0, 4) !== '\x89PNG') throw new Skip('unreadable');
    return { url: requireUrl(page) + routeOf(page), time, png: content, wholePage: kind !== 'view' };
  }

  /** A reading with all that its record's fields say about drawing. */
  mark(reading: Reading, fields: Headers): Reading {
    if (!fields.some(([name]) => name.startsWith('webtable-'))) return reading;
    const named = (kind: DrawingKind, field: string): Buffer | undefined => {
      const last = this.#last.get(kind);
      return last?.id !== undefined && last.id === header(fields, field) ? last.content : undefined;
    };
    const { url } = 'capture' in reading ? reading.capture : reading;
    const route = routeOf(url + (header(fields, 'webtable-route') ?? ''));
    const html = named('dom', 'webtable-drawn');
    const loads = loadsIn(named('pageinfo', 'webtable-loads'));
    const passed = header(fields, 'webtable-passed-over') === 'true' && { wasPassedOver: true };
    const stated = new URLSearchParams(`=${header(fields, 'webtable-draw-error') ?? ''}`).get('');
    const drawError = stated || (!html && header(fields, 'webtable-drawn') && MISSING);
    const marks = {
      ...(route && { url: url + route, route: true }),
      ...(html && { drawn: { html, screenshot: named('fullPage', 'webtable-screenshot'), loads, ...passed } }),
      ...(drawError && { drawError }),
      ...(header(fields, 'webtable-loaded') === 'true' && { loaded: true }),
    };
    return 'capture' in reading ? { ...reading, capture: { ...reading.capture, ...marks } } : { ...reading, ...marks };
  }
}
