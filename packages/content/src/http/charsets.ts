import { isAscii, isUtf8 } from 'node:buffer';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { decodeBuffer } from 'encoding-sniffer';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { limits } from '../limits.ts';
import { essence, kindOf } from './content-kind.ts';

const PIECE_BYTES = 1024;
const STEP_BYTES = 128;
const UTF_8 = new TextDecoder();

/** The encoding of a body, by its byte order mark, its header or what it declares, and otherwise UTF-8. */
export function charsetOf(body: Buffer, contentType = ''): string {
  const served = /;\s*charset\s*=\s*["']?([^\s"';]+)/i.exec(contentType)?.[1];
  const atRule = essence(contentType) === 'text/css' && /^@charset "([\w-]+)";/.exec(body.toString('latin1', 0, 64));
  const maxBytes = kindOf(contentType, body) === 'html' ? limits.charsetBytes : PIECE_BYTES;
  const sniffer = new Sniffer({
    maxBytes,
    transportLayerEncodingLabel: served ?? (atRule ? atRule[1] : undefined),
    defaultEncoding: 'utf-8',
  });
  // The sniffer reads all that it is given, even once it has its answer.
  for (let at = 0; at < Math.min(body.length, maxBytes); at += STEP_BYTES) {
    sniffer.write(body.subarray(at, at + STEP_BYTES));
    // A `<meta>` near the start overrules an XML declaration.
    const mayChange = sniffer.resultType === ResultType.XML_ENCODING && (at + STEP_BYTES) % PIECE_BYTES !== 0;
    if (sniffer.resultType !== ResultType.DEFAULT && !mayChange) break;
  }
  return sniffer.encoding;
}

export function decodeAs(body: Buffer, charset: string): string {
  // The other decoders take a while to load.
  if (charset === 'UTF-8') return isAscii(body) ? body.toString('latin1') : UTF_8.decode(body);
  // The Encoding Standard gives this name to a few, such as ISO-2022-KR, that it has no decoder for. Their markup is ASCII.
  return charset === 'replacement' ? body.toString() : decodeBuffer(body, { userEncoding: charset, maxBytes: 3 });
}

/** What `decodeAs` gives, in UTF-8. Most bodies are that already, and start with no byte order mark. */
export function toUtf8(body: Buffer, charset: string): Buffer {
  return charset === 'UTF-8' && body[0] !== 0xef && isUtf8(body) ? body : Buffer.from(decodeAs(body, charset));
}

/** A body as text, in the encoding that `charsetOf` finds. */
export function decodeText(body: Buffer, contentType = ''): string {
  return decodeAs(body, charsetOf(body, contentType));
}

/** A reference with its query in the charset of the document that it is in, as a browser sends it. Paths stay UTF-8. */
export function encodeQuery(reference: string, charset: string): string {
  if (/^(?:UTF-|replacement)/.test(charset) || !/[^\0-\x7f]/.test(reference)) return reference;
  return reference.replace(/^(?!\s*data:)([^?#]*\?)([^#]*)/i, (_, before: string, query: string) =>
    before.concat(query.replace(/[^\0-\x7f]+/g, (run) => percentEncodeAfterEncoding(charset, run, ` "#'<>`))),
  );
}
