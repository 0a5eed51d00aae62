// A WACZ is a zip file with WARC files in it. Its indexes and page lists say nothing that those do not.
import { createReadStream } from 'node:fs';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import type { ArchiveStream } from './bytes/archive-file.ts';
import { ByteReader } from './bytes/byte-reader.ts';
import { Damage } from './bytes/damage.ts';
import { inflate } from './bytes/gzip-members.ts';
import { warcLimits } from './limits.ts';

export const ZIP_START = 'PK\x03\x04';
const [STORED, DEFLATED] = [0, 8];
const LOCAL_HEADER_BYTES = 30;

interface Entry {
  readonly name: string;
  readonly method: number;
  readonly encrypted: boolean;
  readonly start: number;
  readonly length: number;
  readonly checksum?: number;
}

const isArchive = (name: string): boolean =>
  /^archive\/.*[^/]$|\.(?:(?:w?arc|har)(?:\.gz)?|wacz)$/i.test(name) && !/(?:^|\/)(?:__MACOSX\/|\.)/.test(name);

function open(path: string, start: number, length: number = Infinity): ByteReader {
  return new ByteReader(createReadStream(path, { start, end: start + length, highWaterMark: warcLimits.chunkBytes }));
}

async function* contentsOf(path: string, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.encrypted) throw new Damage('it is encrypted');
  if (entry.method !== STORED && entry.method !== DEFLATED)
    throw new Damage(`it is packed by zip method ${entry.method}; unpack it first`);
  const input = open(path, entry.start, entry.length);
  try {
    let checksum = 0;
    for await (const chunk of entry.method === STORED ? input.chunks(entry.length) : inflate(input)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== (entry.checksum ?? checksum)) throw new Damage('it does not match its checksum in the zip file');
  } finally {
    await input.close();
  }
}

async function* listedEntries(zip: yauzl.ZipFile): AsyncGenerator<Entry> {
  try {
    for await (const entry of zip.eachEntry()) {
      if (!isArchive(entry.fileName)) continue;
      yield {
        name: entry.fileName,
        method: entry.compressionMethod,
        encrypted: entry.isEncrypted(),
        start: (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart,
        length: entry.compressedSize,
        checksum: entry.crc32,
      };
    }
  } catch (error) {
    throw new Damage(`its list of files is damaged (${(error as Error).message})`);
  } finally {
    zip.close();
  }
}

/** A zip's list of files is at its end, so those of a cut one are found by the header in front of each. */
async function* unlistedEntries(path: string): AsyncGenerator<Entry> {
  const input = open(path, 0);
  try {
    while (await input.through(ZIP_START.charCodeAt(0), 0)) {
      if (!(await input.startsWith(ZIP_START.slice(1)))) continue;
      const head = Buffer.concat([Buffer.from('P'), await input.read(LOCAL_HEADER_BYTES - 1)]);
      if (head.length < LOCAL_HEADER_BYTES) break;
      const name = (await input.peek(head.readUInt16LE(26))).toString();
      if (!isArchive(name) || /\p{Cc}/u.test(name)) continue;
      await input.skip(head.readUInt16LE(26) + head.readUInt16LE(28));
      const [flags, method, length] = [head.readUInt16LE(6), head.readUInt16LE(8), head.readUInt32LE(18)];
      // A zip that was written as a stream, or a very large one, does not state the length here.
      const stated = length > 0 && length < 0xffff_ffff;
      yield { name, method, encrypted: (flags & 1) === 1, start: input.position, length: stated ? length : Infinity };
    }
    throw new Damage(`the zip file is cut off or damaged at its end, byte ${input.position}`);
  } finally {
    await input.close();
  }
}

export async function* archivesInZip(path: string): AsyncGenerator<ArchiveStream> {
  const zip = await yauzl.openPromise(path, { autoClose: false }).catch(() => undefined);
  let found = false;
  for await (const entry of zip ? listedEntries(zip) : unlistedEntries(path)) {
    found = true;
    yield { name: entry.name, chunks: contentsOf(path, entry) };
  }
  if (!found) throw new Damage('it is a zip file with no WARC, ARC or HAR file in it');
}
