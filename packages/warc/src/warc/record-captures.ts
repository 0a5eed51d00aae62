// What one WARC record says about a page.
import { essence } from '@webtable/content';
import { escapeHighBytes, type Headers, header, isAnswer, isSuccess } from '@webtable/content/http';
import { withoutSecrets } from '../captures/capture.ts';
import { codingsIn, decodeBody, type HttpMessage, joinChunks, parseResponse } from '../captures/http-message.ts';
import { httpUrl, type Reading, readTime, requireUrl, Skip, statusToStore } from '../captures/readings.ts';
import { isDigestOf, readDigest } from '../captures/stated-digests.ts';
import { warcLimits } from '../limits.ts';
import { drawingIn } from './drawings.ts';
import { isFailedVisit, notModifiedIn, parseFailedVisit } from './extensions.ts';
import type { WarcRecord } from './record-reader.ts';

const NOTHING = Buffer.alloc(0);

export const typeOf = (fields: Headers): string => header(fields, 'warc-type')?.toLowerCase() ?? '';
export const unbracketed = (text: string | undefined): string | undefined => text?.replace(/^<(.*)>$/, '$1');

const uriIn = (fields: Headers, name: string): string => escapeHighBytes(unbracketed(header(fields, name)) ?? '');

/** Whether the record is of a visit, as opposed to a request, a log or a note. */
export function isCapture(fields: Headers): boolean {
  const type = typeOf(fields);
  if (type === 'metadata') return isFailedVisit(fields);
  if (type === 'resource') return httpUrl(uriIn(fields, 'warc-target-uri')) !== undefined;
  return type === 'response' || type === 'revisit';
}

function responseIn({ block, encodedHeaders }: WarcRecord): HttpMessage {
  const message = parseResponse(block);
  if (!encodedHeaders) return message;
  return {
    ...message,
    headers: message.headers.map(([name, value]) => [name, Buffer.from(value, 'latin1').toString()]),
  };
}

function readRevisit(record: WarcRecord, url: string, time: number): Reading {
  const { fields, block } = record;
  const head = block.length > 4 ? responseIn(record) : undefined;
  const message = head && (notModifiedIn(fields, head.headers) ?? head);
  const notModified = header(fields, 'warc-profile')?.includes('server-not-modified');
  const status = message ? statusToStore(message) : notModified ? 304 : undefined;
  const headers = message && withoutSecrets(message.headers);
  const digest = readDigest(header(fields, 'warc-payload-digest'));
  const empty = digest !== undefined && isDigestOf(digest, NOTHING);
  // A 304 has no body of its own, and some writers give the digest of that.
  const confirms = status === 304 || notModified;
  if (status && headers && !confirms && (empty || !isAnswer(status)))
    return { capture: { url, time, status, headers, body: NOTHING } };
  const original = {
    digest: empty && confirms ? undefined : digest,
    id: unbracketed(header(fields, 'warc-refers-to')),
    url: httpUrl(uriIn(fields, 'warc-refers-to-target-uri')),
    time: readTime(header(fields, 'warc-refers-to-date')),
  };
  return { url, time, status, headers, original };
}

/** The payload without its codings, and the forms on the way, any of which a writer may have taken the digest of. */
async function readBody({ status, headers, payload }: HttpMessage, maxBytes: number): Promise<[Buffer, ...Buffer[]]> {
  const transfer = codingsIn(headers, 'transfer-encoding');
  const codings = [...codingsIn(headers, 'content-encoding'), ...transfer.filter((coding) => coding !== 'chunked')];
  const chunks = transfer.includes('chunked') ? joinChunks(payload) : undefined;
  const encoded = chunks?.body ?? payload;
  const body = await decodeBody(encoded, codings, maxBytes);
  if (body.length > maxBytes) throw new Skip('too-large');
  // The stated length is of the bytes as sent, which a writer that decoded them no longer has.
  const asSent = transfer.length === 0 && (codings.length === 0 || body !== encoded || body.length === 0);
  const short = chunks ? !chunks.whole : asSent && payload.length < Number(header(headers, 'content-length'));
  if (short && isSuccess(status) && status !== 204) throw new Skip('truncated');
  return [body, encoded, payload];
}

/** Throws `Skip` if the record cannot be trusted or used. */
export async function readCapture(record: WarcRecord, maxBodyBytes: number): Promise<Reading> {
  const { fields, block } = record;
  const type = typeOf(fields);
  const url = requireUrl(uriIn(fields, 'warc-target-uri'));
  const time = readTime(header(fields, 'warc-date'));
  if (time === undefined) throw new Skip('unreadable', 'its date is not a time');
  if (type === 'revisit') return readRevisit(record, url, time);
  if (block.length < record.length) throw new Skip('too-large');
  if (type === 'metadata') return { capture: parseFailedVisit(url, time, block) };
  if (header(fields, 'warc-segment-number')) throw new Skip('segmented');
  if (header(fields, 'warc-truncated')) throw new Skip('truncated');

  const contentType = header(fields, 'content-type') ?? '';
  const message: HttpMessage =
    type === 'resource' && essence(contentType) !== 'application/http'
      ? { status: 200, headers: [['content-type', contentType]], payload: block }
      : responseIn(record);
  const headers = withoutSecrets(message.headers);
  if (message.status === 304) return { url, time, status: 304, headers, original: {} };

  const forms = await readBody(message, maxBodyBytes);
  const digest = readDigest(header(fields, 'warc-payload-digest'));
  const blockDigest = readDigest(header(fields, 'warc-block-digest'));
  // Writers differ in what they take digests of, so one that fits is enough.
  const fits =
    (digest && [...new Set(forms)].some((form) => isDigestOf(digest, form))) ||
    (blockDigest && isDigestOf(blockDigest, block));
  if ((digest || blockDigest) && !fits) throw new Skip('bad-digest', 'it does not match its digest');
  const [body] = forms;
  return {
    capture: { url, time, status: statusToStore({ ...message, body }), headers, body },
    digest,
    id: unbracketed(header(fields, 'warc-record-id')),
  };
}

/** How much of a record's block an import reads. */
export function bytesWanted(fields: Headers, length: number, maxBodyBytes: number): number {
  const type = typeOf(fields);
  if (type === 'request') return 'OPTIONS '.length;
  if (type === 'warcinfo') return warcLimits.smallBytes;
  if (type === 'revisit') return warcLimits.headerBytes + 1;
  if (drawingIn(fields)) return length <= maxBodyBytes ? length : 0;
  const most = warcLimits.headerBytes + (type === 'metadata' ? warcLimits.headerBytes : maxBodyBytes);
  return isCapture(fields) && length <= most ? length : 0;
}
