import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { formatTime } from '../input/time.ts';
import type { Headers } from '../model.ts';
import { formatFields } from './fields.ts';
import { sha1Of } from './stated-digests.ts';

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** To the microsecond, without the zeros that end a fraction. */
export function formatWarcDate(time: number): string {
  const micros = String(((time % 1000) + 1000) % 1000).padStart(3, '0');
  const [seconds, millis] = formatTime(time).slice(0, -1).split('.');
  const fraction = `${millis}${micros}`.replace(/(?:000)+$/, '');
  return `${seconds}${fraction && `.${fraction}`}Z`;
}

export function formatHttpHead(status: number, headers: Headers): Buffer {
  return formatFields(headers, `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'Unknown'}`);
}

/** A whole record. Fields without a value are left out, and the block's digest and length are added. */
export function formatRecord(fields: Readonly<Record<string, string | undefined>>, ...block: Buffer[]): Buffer {
  const all = Object.entries({
    ...fields,
    'WARC-Block-Digest': sha1Of(...block),
    'Content-Length': String(block.reduce((sum, part) => sum + part.length, 0)),
  }).filter((field): field is [string, string] => field[1] !== undefined);
  return Buffer.concat([formatFields(all, 'WARC/1.1'), ...block, Buffer.from('\r\n\r\n')]);
}
