import { ARC_START, readArcRecords } from './arc.ts';
import type { ArchiveFile } from './archive-file.ts';
import { bytesWanted } from './captures.ts';
import { Damage } from './damage.ts';
import type { Finding } from './readings.ts';
import { recordFindings } from './record-findings.ts';
import { type BytesWanted, readWarcRecords, startsWarcRecord } from './record-reader.ts';

const OTHER_FORMATS: readonly (readonly [start: RegExp, name: string])[] = [
  [/^(?:\x28\xb5\x2f\xfd|\x5d\x2a\x4d\x18)/, 'compressed with zstd; unpack it first'],
  [/^(?:BZh|\xfd7zXZ)/, 'compressed with bzip2 or xz; unpack it first'],
  [/^\x1f\x8b/, 'gzipped twice; unpack it once first'],
  [/^PK\x03\x04/, 'a zip file, which can only be read unpacked and by its name'],
  [/^(?:\xff\xfe|\xfe\xff)/, 'text in UTF-16; if it is a HAR, save it as UTF-8'],
];

/** Reads a WARC, ARC or HAR file, whichever its first bytes say that it is. Throws where it stops making sense. */
export async function* readArchive(file: ArchiveFile, maxBodyBytes: number): AsyncGenerator<Finding> {
  await file.open();
  if (!(await file.skipGap())) throw new Damage('the file is empty');
  const start = (await file.input.peek(16)).toString('latin1');
  const wanted: BytesWanted = (fields, length) => bytesWanted(fields, length, maxBodyBytes);
  if (startsWarcRecord(start)) return yield* recordFindings(readWarcRecords(file, wanted), maxBodyBytes);
  if (start.startsWith(ARC_START)) return yield* recordFindings(readArcRecords(file, wanted), maxBodyBytes);
  // Loaded only here, so that no other command waits for the JSON parser.
  if (/^\s*(?:\{|$)/.test(start)) return yield* (await import('./har.ts')).readHar(file, maxBodyBytes);
  const other = OTHER_FORMATS.find(([mark]) => mark.test(start))?.[1];
  throw new Damage(`it is ${other ?? 'not a WARC, WACZ, ARC or HAR file'}`);
}
