// Archives keep a response as it came, or keep its headers with a body that the writer has already decoded.
import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import { decodeContent, type Headers } from '@webtable/content/http';
import { WebtableError } from '@webtable/engine';
import { GZIP_START } from '../bytes/gzip-members.ts';
import { warcLimits } from '../limits.ts';
import { parseFields } from './fields.ts';
import { Skip } from './readings.ts';

const STATUS_LINE = /^\s*HTTP\/[\d.]+ +([1-9]\d\d)\b/i;
const CHUNK_LINE = /^(?:\r?\n)?([\da-f]{1,16})[ \t]*(?:;[^\n]*)?\r?\n/i;

export interface HttpMessage {
  readonly status: number;
  readonly headers: Headers;
  /** All after the header, as archived. */
  readonly payload: Buffer;
}

/** The final response in a block, which interim ones such as 100 Continue may come before. */
export function parseResponse(block: Buffer): HttpMessage {
  const message = parseWithin(block, warcLimits.usualHeaderBytes) ?? parseWithin(block, warcLimits.headerBytes);
  if (!message) throw new Skip('huge-header');
  return message;
}

/** Undefined if the header may go on past so many bytes. */
function parseWithin(block: Buffer, bytes: number): HttpMessage | undefined {
  const start = block.toString('latin1', 0, bytes);
  const blankLine = /\r?\n\r?\n|$/g;
  for (let from = 0; ; from = blankLine.lastIndex) {
    const { index, 0: blank } = blankLine.exec(start) as RegExpExecArray;
    const [line = '', ...lines] = start.slice(from, index).trimStart().split(/\r?\n/);
    const status = Number(STATUS_LINE.exec(line)?.[1]);
    const isCut = !blank && start.length < block.length;
    if (isCut && (status || bytes < warcLimits.headerBytes)) return undefined;
    if (!status) throw new Skip('unreadable', 'it holds no HTTP response');
    if (status < 200 && status !== 101 && blank) continue;
    return { status, headers: parseFields(lines), payload: block.subarray(index + blank.length) };
  }
}

/** The codings that all headers of one name list, in the order applied. */
export function codingsIn(headers: Headers, name: string): string[] {
  return headers
    .flatMap(([each, value]) => (each === name ? value.toLowerCase().split(',') : []))
    .map((coding) => coding.trim())
    .filter((coding) => coding && coding !== 'identity');
}

/** The chunks joined, or undefined if the payload is not in chunks after all. */
export function joinChunks(payload: Buffer): { body: Buffer; whole: boolean } | undefined {
  const body = Buffer.allocUnsafe(payload.length);
  let length = 0;
  for (let [at, count] = [0, 0]; ; count++) {
    const line = CHUNK_LINE.exec(payload.toString('latin1', at, payload.indexOf('\n', at + 2) + 1 || at + 3));
    const rest = payload.length - at;
    // A plain body may start with a line that reads as a size, but then no second one stands where that says.
    if (count === 0 ? !line?.[0].endsWith('\r\n') : count === 1 && !line && rest > 20) return undefined;
    // Some writers stop before the empty chunk that ends a body.
    if (!line) return { body: body.subarray(0, length), whole: rest <= '\r\n0\r'.length };
    const size = Number.parseInt(line[1] as string, 16);
    if (size === 0) return { body: body.subarray(0, length), whole: true };
    at += line[0].length;
    length += payload.copy(body, length, at, Math.min(at + size, payload.length));
    at += size;
    if (at > payload.length) return { body: body.subarray(0, length), whole: false };
  }
}

/** Undoes content codings, unless the writer has done so already. */
export async function decodeBody(encoded: Buffer, codings: readonly string[], maxBytes: number): Promise<Buffer> {
  const outer = codings.at(-1);
  if (!outer || encoded.length === 0) return encoded;
  if (outer.endsWith('gzip') && encoded.toString('latin1', 0, 2) !== GZIP_START) return encoded;
  // Other codings have no signature, but their output is never a long stretch of valid text.
  if (encoded.length > 32 && isUtf8(encoded) && !/[\0-\x08]/.test(encoded.toString('latin1', 0, 512))) return encoded;
  try {
    return await decodeContent(Readable.from([encoded]), codings.join(', '), maxBytes);
  } catch (error) {
    if (!(error instanceof WebtableError)) throw error;
    if (error.code === 'TOO_LARGE') throw new Skip('too-large');
    if (isUtf8(encoded)) return encoded;
    throw new Skip('bad-encoding');
  }
}
