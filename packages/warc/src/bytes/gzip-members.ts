// A .warc.gz is a gzip member for each record. Node's own gunzip hides where members start, and drops good records
// that it had buffered when it meets a bad one.
import { constants, crc32, createInflateRaw, type InflateRaw, inflateRawSync } from 'node:zlib';
import { warcLimits } from '../limits.ts';
import type { ByteReader } from './byte-reader.ts';
import { CUT_OFF, Damage } from './damage.ts';

export const GZIP_START = '\x1f\x8b';
const FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16 };

/** Inflates one deflate stream, as far as it goes, and leaves the input just after it. */
export async function* inflate(input: ByteReader): AsyncGenerator<Buffer> {
  const inflater = createInflateRaw({ finishFlush: constants.Z_SYNC_FLUSH });
  const feed = async (): Promise<void> => {
    for (let chunk = await input.some(); chunk.length > 0; chunk = await input.some()) {
      const before = inflater.bytesWritten;
      await new Promise((resolve) => inflater.write(chunk, resolve));
      const used = inflater.bytesWritten - before;
      if (used < chunk.length) return input.unread(chunk.subarray(used));
    }
    inflater.end();
  };
  const fed = feed().catch((error: Error) => void inflater.destroy(error));
  yield* inflater;
  await fed;
}

/** Most members are so small that handing them to another thread costs more than inflating them. */
async function inflateSmall(input: ByteReader): Promise<Buffer[] | undefined> {
  const { packedBytes, bytes } = warcLimits.unpackedInline;
  const start = await input.peek(packedBytes);
  try {
    const options = { info: true, maxOutputLength: bytes };
    const { buffer, engine } = inflateRawSync(start, options) as unknown as { buffer: Buffer; engine: InflateRaw };
    await input.skip(engine.bytesWritten);
    return [buffer];
  } catch {
    // It is larger, or damaged, and the stream tells which.
    return undefined;
  }
}

async function exactly(input: ByteReader, length: number): Promise<Buffer> {
  const bytes = await input.read(length);
  if (bytes.length < length) throw new Damage(CUT_OFF);
  return bytes;
}

async function skipHeader(input: ByteReader): Promise<void> {
  if (!GZIP_START.startsWith((await input.peek(2)).toString('latin1')))
    throw new Damage('what follows is not gzip data');
  const flags = (await exactly(input, 10)).readUInt8(3);
  if (flags & FLAGS.extra) await input.skip((await exactly(input, 2)).readUInt16LE());
  if (flags & FLAGS.name) await input.through(0, 0);
  if (flags & FLAGS.comment) await input.through(0, 0);
  if (flags & FLAGS.headerCrc) await input.skip(2);
}

/** Where a member starts in the file, and in what the file unpacks to. */
export interface GzipMember {
  readonly offset: number;
  readonly unpacked: number;
}

/** What the members hold. The end of each is given only once its checksum has passed. */
export async function* gunzipMembers(
  input: ByteReader,
  onMember: (member: GzipMember) => void,
): AsyncGenerator<Buffer> {
  let unpacked = 0;
  // Tape archives and some downloads pad a file with zeros.
  while (await input.skipWhile((byte) => byte === 0)) {
    onMember({ offset: input.position, unpacked });
    await skipHeader(input);
    let checksum = 0;
    // Two chunks, since the last may hold nothing but the line ends after a record.
    const held: Buffer[] = [];
    for await (const chunk of (await inflateSmall(input)) ?? inflate(input)) {
      checksum = crc32(chunk, checksum);
      unpacked += chunk.length;
      if (held.push(chunk) > 2) yield held.shift() as Buffer;
    }
    const trailer = await input.read(8);
    if (trailer.length >= 4 && trailer.readUInt32LE() !== checksum)
      throw new Damage('its compressed data does not match its checksum');
    yield* held;
    if (trailer.length < 8) throw new Damage(CUT_OFF);
  }
}
