import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { Headers } from '@webtable/content/http';
import { formatTime } from '@webtable/content/input';
import { lastingHeaders, type Response } from '../captures/capture.ts';
import { formatFields } from '../captures/fields.ts';
import { sha1Of } from '../captures/stated-digests.ts';
import type { IndexedRecord } from '../wacz-lists.ts';
import {
  DRAWING_TYPES,
  type DrawingKind,
  type DrawingMarks,
  drawingFields,
  OF_A_VISIT,
  targetFields,
} from './drawings.ts';
import {
  DESCRIPTION,
  FAILED_VISIT_FIELDS,
  type FailedVisit,
  FIELDS_TYPE,
  formatFailedVisit,
  notModifiedFields,
} from './extensions.ts';

const SAME_PAYLOAD = 'http://netpreserve.org/warc/1.1/revisit/identical-payload-digest';
const HTTP_RESPONSE = 'application/http; msgtype=response';

/** Where and when a record's visit was made. */
interface Place {
  readonly url: string;
  readonly time: number;
}

/** What a revisit names its original by. */
export interface RecordRef extends Place {
  readonly id: string;
}

/** A response without its body, which `sha1` names in base 32. */
export interface ResponseHead extends Place, DrawingMarks, Pick<Response, 'status' | 'headers'> {
  readonly sha1: string;
}

const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** To the microsecond, without the zeros that end a fraction. */
function formatWarcDate(time: number): string {
  const micros = String(((time % 1000) + 1000) % 1000).padStart(3, '0');
  const [seconds, millis] = formatTime(time).slice(0, -1).split('.');
  const fraction = `${millis}${micros}`.replace(/(?:000)+$/, '');
  return `${seconds}${fraction && `.${fraction}`}Z`;
}

function formatHttpHead({ status, headers }: ResponseHead): Buffer {
  return formatFields(headers, `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'Unknown'}`);
}

/** A whole record. Fields without a value are left out, and the block's digest and length are added. */
function formatRecord(fields: Readonly<Record<string, string | undefined>>, ...block: Buffer[]): Buffer {
  const all = Object.entries({
    ...fields,
    'WARC-Block-Digest': sha1Of(...block),
    'Content-Length': String(block.reduce((sum, part) => sum + part.length, 0)),
  }).filter((field): field is [string, string] => field[1] !== undefined);
  return Buffer.concat([formatFields(all, 'WARC/1.1'), ...block, Buffer.from('\r\n\r\n')]);
}

function visitFields(
  type: string,
  visit: Place & DrawingMarks,
  id: string = newRecordId(),
): Record<string, string | undefined> {
  return {
    'WARC-Type': type,
    'WARC-Record-ID': id,
    'WARC-Date': formatWarcDate(visit.time),
    ...targetFields(visit.url),
    'Content-Type': HTTP_RESPONSE,
    ...drawingFields(visit),
  };
}

export function responseRecord(head: ResponseHead, body: Buffer): { bytes: Buffer; ref: RecordRef } {
  const ref = { url: head.url, time: head.time, id: newRecordId() };
  const fields = { ...visitFields('response', head, ref.id), 'WARC-Payload-Digest': `sha1:${head.sha1}` };
  return { bytes: formatRecord(fields, formatHttpHead(head), body), ref };
}

/** A visit that found the body of `original` again. If the server answered 304, `notModified` has its headers. */
export function revisitRecord(head: ResponseHead, original: RecordRef, notModified?: Headers): Buffer {
  const fields = {
    ...visitFields('revisit', head),
    'WARC-Profile': SAME_PAYLOAD,
    'WARC-Refers-To': original.id,
    'WARC-Refers-To-Target-URI': original.url.split('#', 1)[0],
    'WARC-Refers-To-Date': formatWarcDate(original.time),
    ...(notModified && notModifiedFields(lastingHeaders(notModified))),
    'WARC-Payload-Digest': `sha1:${head.sha1}`,
  };
  return formatRecord(fields, formatHttpHead(head));
}

export function failureRecord(visit: Place & FailedVisit): Buffer {
  return formatRecord({ ...visitFields('metadata', visit), ...FAILED_VISIT_FIELDS }, formatFailedVisit(visit));
}

/** What a browser made of a page at a visit. Unless `ofVisit` is false, the record of that visit must follow and name `id`. */
export function drawingRecord(
  kind: DrawingKind,
  { url, time }: Place,
  content: Buffer,
  { ofVisit = true }: { readonly ofVisit?: boolean } = {},
): { kind: DrawingKind; bytes: Buffer; id: string; indexed: IndexedRecord } {
  const [id, digest] = [newRecordId(), sha1Of(content)];
  const indexed = {
    url: `urn:${kind}:${url}`,
    time,
    type: DRAWING_TYPES[kind],
    status: 200,
    sha1: digest.slice('sha1:'.length),
  };
  const fields = {
    'WARC-Type': 'resource',
    'WARC-Record-ID': id,
    'WARC-Date': formatWarcDate(time),
    'WARC-Target-URI': indexed.url,
    'Content-Type': indexed.type,
    'WARC-Payload-Digest': digest,
    ...(ofVisit && OF_A_VISIT),
  };
  return { kind, bytes: formatRecord(fields, content), id, indexed };
}

/** The first record of a file. */
export function warcinfoRecord(software: string): Buffer {
  const fields = {
    'WARC-Type': 'warcinfo',
    'WARC-Record-ID': newRecordId(),
    'WARC-Date': formatWarcDate(Date.now() * 1000),
    'Content-Type': FIELDS_TYPE,
  };
  const about = formatFields([
    ['software', Buffer.from(software).toString('latin1')],
    ['format', 'WARC File Format 1.1'],
    ['description', DESCRIPTION],
  ]);
  return formatRecord(fields, about);
}
