// What Webtable's exports add to WARC, so that an import gets back all that was stored.

import { type Headers, header } from '@webtable/content/http';
import { type Capture, type Failure, type Response, withoutSecrets } from '../captures/capture.ts';
import { Skip } from '../captures/readings.ts';

export const FIELDS_TYPE = 'application/warc-fields';

// A failed visit has no stored body, and a response record would show other tools a page that never existed. It is
// written as a metadata record of named fields, which is the one kind of metadata that their indexers skip.
export const FAILED_VISIT_FIELDS = { 'Content-Type': FIELDS_TYPE, 'Webtable-Visit': 'failed' };
const FIELD_START = 'failed-visit: ';
/** Exports in Webtable's first form have the JSON alone, under this type. */
const JSON_TYPE = 'application/vnd.webtable.failed-visit+json';

/** Whether a metadata record with these fields is one. */
export function isFailedVisit(fields: Headers): boolean {
  return header(fields, 'webtable-visit') === 'failed' || header(fields, 'content-type') === JSON_TYPE;
}

export type FailedVisit = Partial<Pick<Response, 'status' | 'headers'> & Pick<Failure, 'error' | 'message'>>;

export function formatFailedVisit({ status, headers, error, message }: FailedVisit): Buffer {
  const json = JSON.stringify({ status, headers: headers && withoutSecrets(headers), error, message });
  return Buffer.from(`${FIELD_START}${json}\r\n`);
}

const isField = (field: unknown): field is [string, string] =>
  Array.isArray(field) && field.length === 2 && field.every((part) => typeof part === 'string');

export function parseFailedVisit(url: string, time: number, block: Buffer): Capture {
  const text = block.toString();
  const json = text.startsWith(FIELD_START) ? text.slice(FIELD_START.length) : text;
  try {
    const { status, headers = [], error, message } = JSON.parse(json);
    if (Number.isInteger(status) && headers.every(isField))
      return { url, time, status, headers: withoutSecrets(headers), body: new Uint8Array() };
    if (typeof error === 'string' && typeof message === 'string') return { url, time, error, message };
  } catch {
    // Refused below, like JSON of another shape.
  }
  throw new Skip('unreadable');
}

// Replayers such as pywb send a revisit's HTTP head as it is, so a 304 there shows as a blank page. The head written is
// therefore that of the page which the 304 confirmed, and two fields of the record say what the server really sent.
export function notModifiedFields(sent: Headers): Record<string, string | undefined> {
  const names = [...new Set(sent.map(([name]) => name))].join(' ');
  return { 'Webtable-Visit': 'not-modified', 'Webtable-Visit-Headers': names || undefined };
}

/** The status and headers of the 304 that a revisit stands for, or undefined if it stands for none. */
export function notModifiedIn(fields: Headers, head: Headers): { status: number; headers: Headers } | undefined {
  if (header(fields, 'webtable-visit') !== 'not-modified') return undefined;
  const names = new Set(header(fields, 'webtable-visit-headers')?.split(' '));
  return { status: 304, headers: head.filter(([name]) => names.has(name)) };
}

/** In the `warcinfo` record that starts an export. It tells an import how the rest was written. */
export const DESCRIPTION =
  'Bodies are without transfer or content encoding. Headers keep their bytes. Cookies and credentials are left out.';
const FIRST_DESCRIPTION = 'Bodies are without transfer or content encoding. Cookies and credentials are left out.';

/** Whether a `warcinfo` block starts an export in Webtable's first form, which encoded each header's bytes as UTF-8. */
export function announcesEncodedHeaders(block: Buffer): boolean {
  return block.includes(`\r\ndescription: ${FIRST_DESCRIPTION}\r\n`);
}
