// A failed visit has no stored body, so as a response record it would tell other tools of a page that never was. It
// travels as a metadata record of named fields, which is the one kind of metadata that their indexers pass over.
import { type Capture, type Headers, header, type Visit } from '../model.ts';
import { withoutSecrets } from './secrets.ts';
import { Skip } from './skips.ts';
import { FIELDS_TYPE } from './warcinfo.ts';

export const FAILED_VISIT_FIELDS = { 'Content-Type': FIELDS_TYPE, 'Webtable-Visit': 'failed' };
const FIELD_START = 'failed-visit: ';
/** Exports in Webtable's first form have the JSON alone, under this type. */
const JSON_TYPE = 'application/vnd.webtable.failed-visit+json';

/** Whether a metadata record with these fields is one. */
export function isFailedVisit(fields: Headers): boolean {
  return header(fields, 'webtable-visit') === 'failed' || header(fields, 'content-type') === JSON_TYPE;
}

export function formatFailedVisit({ status, headers, error, message }: Visit): Buffer {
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
