import { pipeline, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { WebtableError } from '@webtable/engine';

// Browsers show a stream that stops short of its trailer. Whether the response was whole is for HTTP to say.
const ZLIB = { finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
const BROTLI = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH, chunkSize: 64 * 1024 };
const MAX_CODINGS = 4;

const DECODERS = new Map<string, (first: Buffer) => Transform>([
  ['gzip', () => zlib.createGunzip(ZLIB)],
  ['x-gzip', () => zlib.createGunzip(ZLIB)],
  ['br', () => zlib.createBrotliDecompress(BROTLI)],
  // Many servers leave out the zlib header, whose first four bits are always 8.
  [
    'deflate',
    (first) => (((first[0] as number) & 0x0f) === 8 ? zlib.createInflate(ZLIB) : zlib.createInflateRaw(ZLIB)),
  ],
]);
/** Any other name, such as `none` or `utf-8`, is a server's mistake that browsers pass over. */
const UNSUPPORTED = /^(?:zstd|compress|x-compress|dcb|dcz|sdch)$/;

async function* decodeOne(chunks: AsyncIterable<Buffer>, coding: string): AsyncGenerator<Buffer> {
  const source = chunks[Symbol.asyncIterator]();
  let first = await source.next();
  while (!first.done && first.value.length === 0) first = await source.next();
  if (first.done) return;
  let sourceFailed = false;
  async function* rest(): AsyncGenerator<Buffer> {
    try {
      for (let next = first; !next.done; ) {
        yield next.value;
        next = await source.next().catch((error: unknown) => {
          sourceFailed = true;
          throw error;
        });
      }
    } finally {
      await source.return?.();
    }
  }
  try {
    yield* pipeline(rest(), (DECODERS.get(coding) as (first: Buffer) => Transform)(first.value), () => {});
  } catch (cause) {
    throw sourceFailed
      ? cause
      : new WebtableError('CORRUPT', `The body is not the ${coding} that its header says.`, { cause });
  }
}

/** A body without its `Content-Encoding`, piece by piece. Throws `CORRUPT`, and whatever `chunks` throws. */
export function decodeChunks(chunks: AsyncIterable<Buffer>, encoding: string | undefined): AsyncIterable<Buffer> {
  const named =
    encoding
      ?.toLowerCase()
      .split(',')
      .map((coding) => coding.trim()) ?? [];
  const codings = named.filter((coding) => DECODERS.has(coding));
  if (codings.length > MAX_CODINGS || named.some((coding) => UNSUPPORTED.test(coding))) {
    throw new WebtableError(
      'CORRUPT',
      `The body's encoding, ${named.slice(0, MAX_CODINGS + 1).join(', ')}, cannot be read.`,
    );
  }
  return codings.reduceRight(decodeOne, chunks);
}

/** The whole of `decodeChunks`. Throws `TOO_LARGE` as soon as it passes `maxBytes`. */
export async function decodeContent(
  chunks: AsyncIterable<Buffer>,
  encoding: string | undefined,
  maxBytes: number,
): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of decodeChunks(chunks, encoding)) {
    size += part.length;
    if (size > maxBytes)
      throw new WebtableError('TOO_LARGE', `The body is larger than the limit of ${maxBytes} bytes.`);
    parts.push(part);
  }
  return Buffer.concat(parts, size);
}
