// What one entry of a HAR 1.2 says about a page. Of its request, only the method and the URL are read.
import { isAscii } from 'node:buffer';
import { type Headers, header, isSuccess } from '@webtable/content/http';
import { withoutSecrets } from '../captures/capture.ts';
import { asBytes, parseFields } from '../captures/fields.ts';
import { httpUrl, type Reading, readTime, requireUrl, Skip, statusToStore } from '../captures/readings.ts';
import { warcLimits } from '../limits.ts';

type Json = Readonly<Record<string, unknown>>;

const NOTHING = Buffer.alloc(0);
const BOM_BYTES = 3;

const objectOf = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {});
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

function withHeader(headers: Headers, name: string, value: string): Headers {
  return [...headers.filter(([other]) => other !== name), [name, value]];
}

function headersOf(response: Json): Headers {
  const lines = (Array.isArray(response.headers) ? response.headers : []).map(objectOf).flatMap(({ name, value }) =>
    // Chromium joins a header's repeats with line feeds.
    textOf(value)
      .split('\n')
      .map((each) => `${textOf(name).trim()}: ${asBytes(each)}`),
  );
  if (lines.reduce((sum, line) => sum + line.length, 0) > warcLimits.headerBytes) throw new Skip('huge-header');
  let headers = parseFields(lines);
  // After a 304, the headers may be those of the 304, though the status and the content are the cache's.
  const type = textOf(objectOf(response.content).mimeType);
  if (!header(headers, 'content-type') && /^[\w.+-]+\/[ -~]+$/.test(type))
    headers = withHeader(headers, 'content-type', type);
  // Writers differ in how they turn a header's bytes into text, but agree on where the browser went.
  const target = httpUrl(textOf(response.redirectURL));
  if (target && !/^[ -~]+$/.test(header(headers, 'location') ?? '')) headers = withHeader(headers, 'location', target);
  return withoutSecrets(headers);
}

/** A response from the browser's cache shows the page as it was when the server sent it, which may be long before. */
function timeOf(entry: Json, response: Json, headers: Headers): number {
  const stated = textOf(entry.startedDateTime);
  // Without its zone, a time could be anyone's.
  const started = /:\d\d.*(?:Z|[+-]\d\d:?\d\d)$/i.test(stated.slice(0, 64)) ? readTime(stated) : undefined;
  if (started === undefined) throw new Skip('unreadable');
  if (!entry._fromCache && response._transferSize !== 0) return started;
  const date = header(headers, 'date') ?? '';
  const sent = date.endsWith(' GMT') ? Date.parse(date) * 1000 : Number.NaN;
  if (!(sent > 0)) throw new Skip('cached');
  return Math.min(started, sent);
}

function decodeBase64(text: string): Buffer {
  const body = Buffer.from(text, 'base64');
  // Buffer passes over what is not base 64, and stops at padding.
  if (body.length !== Math.floor((text.replace(/[\s=]/g, '').length * 3) / 4)) throw new Skip('bad-encoding');
  return body;
}

/** Undefined if the entry was saved without it. */
function bodyOf({ text, encoding, size }: Json, headers: Headers): Buffer | undefined {
  if (typeof text !== 'string' || text === '') {
    const length = Number(header(headers, 'content-length'));
    const empty = !(Number(size) > 0) && (length === 0 || (text === '' && !(length > 0)));
    return empty ? NOTHING : undefined;
  }
  if (encoding && encoding !== 'base64') throw new Skip('bad-encoding');
  return encoding ? decodeBase64(text) : Buffer.from(text);
}

/** Firefox keeps only the start of a long body. `size` may be that of the text before it was decoded, with its BOM. */
function isCutShort({ text, encoding, size }: Json, body: Buffer): boolean {
  if (encoding) return Number(size) > body.length;
  const wasUtf16 = [0, 2].includes(Number(size) - 2 * textOf(text).length);
  return Number(size) > body.length + BOM_BYTES && !wasUtf16;
}

/** A HAR holds text in UTF-8 whatever it was served in, and a header's charset overrules any that the text names. */
function labelledUtf8(headers: Headers): Headers {
  const type = header(headers, 'content-type');
  if (!type || /;\s*charset="?utf-?8\b/i.test(type)) return headers;
  return withHeader(headers, 'content-type', `${type.replace(/;\s*charset=[^;]*/gi, '')}; charset=utf-8`);
}

/** Throws `Skip` if the entry cannot be trusted or used. */
export function readHarEntry(value: unknown, maxBodyBytes: number): Reading {
  const entry = objectOf(value);
  const [request, response] = [objectOf(entry.request), objectOf(entry.response)];
  const content = objectOf(response.content);
  if (typeof request.url !== 'string' || typeof request.method !== 'string') throw new Skip('unreadable');
  const url = requireUrl(request.url);
  if (request.method.toUpperCase() !== 'GET') throw new Skip('not-get');
  const status = Number(response.status ?? 0);
  // The browser or an extension may have stopped it, so it is no failure of the site's.
  if (status < 200) throw new Skip('no-response');
  if (!Number.isInteger(status) || status > 999) throw new Skip('unreadable');
  const served = headersOf(response);
  const time = timeOf(entry, response, served);
  const bodiless: Reading = { capture: { url, time, status, headers: served, body: NOTHING } };
  // A browser reads no body of a redirect, and Firefox saves that of its target there.
  if (
    status === 204 ||
    status === 205 ||
    (status >= 300 && status < 400 && status !== 304 && header(served, 'location'))
  )
    return bodiless;

  const body = bodyOf(content, served);
  if (status === 304 && !body?.length) return { url, time, status, headers: served, original: {} };
  if (!body && !isSuccess(status)) return bodiless;
  if (response._error || response._failureText) throw new Skip('truncated');
  if (!body) throw new Skip('no-body');
  if (body.length > maxBodyBytes) throw new Skip('too-large');
  if (body.length > 0 && isCutShort(content, body)) throw new Skip('truncated');
  const wide = /charset="?utf-16/i.test(header(served, 'content-type') ?? '');
  const transcoded = !content.encoding && (wide || !isAscii(body));
  const headers = transcoded ? labelledUtf8(served) : served;
  // The content of a 304 is the cached page that it confirmed.
  const stored = status === 304 ? 200 : statusToStore({ status, headers, body: transcoded ? undefined : body });
  return { capture: { url, time, status: stored, headers, body } };
}
