// Splits a WARC file into its records.
import { type Headers, header } from '@webtable/content/http';
import type { ArchiveFile } from '../bytes/archive-file.ts';
import type { ByteReader } from '../bytes/byte-reader.ts';
import { CUT_OFF, Damage, WRONG_LENGTH } from '../bytes/damage.ts';
import { parseFields } from '../captures/fields.ts';
import { warcLimits } from '../limits.ts';

const LF = 0x0a;

export interface WarcRecord {
  readonly fields: Headers;
  /** Set if the header was past the limit, so that `fields` lacks some. */
  readonly hugeHeader: boolean;
  /** The length that the record states. */
  readonly length: number;
  /** As much of the block as was asked for. */
  readonly block: Buffer;
  readonly place: string;
  /** Set if its HTTP headers were encoded as UTF-8 by the writer, and must be decoded to give their bytes. */
  readonly encodedHeaders?: boolean;
}

/** Says how many bytes of a record's block to keep. */
export type BytesWanted = (fields: Headers, length: number) => number;

/** Whether 16 bytes, or all that are left, are the start of a record. */
export function startsWarcRecord(start: string): boolean {
  return /^WARC\/\d+\.\d+\s*(?:\n|$)/.test(start) || 'WARC/1.'.startsWith(start);
}

export function readLength(stated = ''): number {
  if (!/^\d{1,15}$/.test(stated)) throw new Damage('a record does not state its length');
  return Number(stated);
}

/** Takes a block, and gives the first `kept` bytes of it. */
export async function readBlock(input: ByteReader, length: number, kept: number): Promise<Buffer> {
  const start = await input.read(kept);
  if (start.length < kept || !(await input.skip(length - kept))) throw new Damage(CUT_OFF);
  return start;
}

async function readHeader(input: ByteReader): Promise<Pick<WarcRecord, 'fields' | 'hugeHeader'>> {
  const start = input.position;
  const lines: string[] = [];
  let lengthLine: string[] = [];
  for (;;) {
    const line = (await input.through(LF, warcLimits.headerBytes))?.toString('latin1');
    if (line === undefined) throw new Damage(CUT_OFF);
    const hugeHeader = input.position - start > warcLimits.headerBytes;
    if (!line.trim()) return { fields: parseFields([...lines, ...lengthLine]), hugeHeader };
    if (!hugeHeader) lines.push(line);
    // The length is all that it takes to reach the next record.
    else if (/^content-length\s*:/i.test(line)) lengthLine = [line];
  }
}

/** Takes the last bytes of a block whose stated length falls a little short, as some writers' do. */
async function readOverrun(input: ByteReader): Promise<Buffer> {
  if (await input.startsWith('\r\n\r\n')) return Buffer.alloc(0);
  const ahead = (await input.peek(warcLimits.overrunBytes)).toString('latin1');
  const overrun = /^(?:\r?\n){0,2}(?:WARC\/\d|\r?$)/.test(ahead)
    ? ''
    : /^(.*?)(?:\r\n\r\n|\n\n)(?:WARC\/\d|$)/s.exec(ahead)?.[1];
  if (overrun === undefined) throw new Damage(WRONG_LENGTH);
  return input.read(overrun.length);
}

/** Throws where the file stops making sense. */
export async function* readWarcRecords(file: ArchiveFile, wanted: BytesWanted): AsyncGenerator<WarcRecord> {
  const { input } = file;
  while (await file.skipGap()) {
    const { place } = file;
    file.current = place;
    if (!startsWarcRecord((await input.peek(16)).toString('latin1')))
      throw new Damage('what follows is not a WARC record');
    const { fields, hugeHeader } = await readHeader(input);
    const length = readLength(header(fields, 'content-length'));
    const kept = hugeHeader ? 0 : Math.min(length, wanted(fields, length));
    const start = await readBlock(input, length, kept);
    const overrun = await readOverrun(input);
    const block = kept === length && overrun.length > 0 ? Buffer.concat([start, overrun]) : start;
    file.current = undefined;
    yield { fields, hugeHeader, length, block, place };
  }
}
