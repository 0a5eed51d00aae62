// Servers and optimisers write times, comments and their own names into an image, and leave its picture as it was.

const PNG_METADATA = new Set(['tEXt', 'zTXt', 'iTXt', 'tIME', 'eXIf', 'pHYs']);
const [APP0, APP1, APP13, COMMENT, START_OF_SCAN] = [0xe0, 0xe1, 0xed, 0xfe, 0xda];
const JPEG_METADATA = new Set([APP0, APP1, APP13, COMMENT]);
/** Past this many chunks, the rest of a file counts whole. */
const CHUNKS = 10_000;

/** The chunks from `start` that are no metadata, as far as `chunkAt` finds any, and then the rest. */
function keptChunks(
  body: Buffer,
  start: number,
  chunkAt: (at: number) => { bytes: number; isMetadata: boolean } | undefined,
): Buffer[] {
  const kept: Buffer[] = [];
  let at = start;
  for (let count = 0; count < CHUNKS && at + 8 <= body.length; count++) {
    const chunk = chunkAt(at);
    if (!chunk || at + chunk.bytes > body.length) break;
    if (!chunk.isMetadata) kept.push(body.subarray(at, at + chunk.bytes));
    at += chunk.bytes;
  }
  return [...kept, body.subarray(at)];
}

/** The parts of a PNG or a JPEG that are not metadata, and all of any other body. */
export function withoutMetadata(body: Buffer): Buffer[] {
  const start = body.toString('latin1', 0, 4);
  if (start === '\x89PNG')
    return keptChunks(body, 8, (at) => ({
      bytes: 12 + body.readUInt32BE(at),
      isMetadata: PNG_METADATA.has(body.toString('latin1', at + 4, at + 8)),
    }));
  if (!start.startsWith('\xff\xd8\xff')) return [body];
  return keptChunks(body, 2, (at) => {
    const marker = body[at + 1] as number;
    if (body[at] !== 0xff || marker === START_OF_SCAN) return undefined;
    return { bytes: 2 + body.readUInt16BE(at + 2), isMetadata: JPEG_METADATA.has(marker) };
  });
}
