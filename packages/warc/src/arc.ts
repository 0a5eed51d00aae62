// ARC came before WARC. A record is one line of fields and then the response, and is read as the WARC record that
// would say the same. The line is "URL IP-address date type length", and version 2 has five more before the length.
import type { Headers } from '@webtable/content/http';
import type { ArchiveFile } from './bytes/archive-file.ts';
import { CUT_OFF, Damage, WRONG_LENGTH } from './bytes/damage.ts';
import { warcLimits } from './limits.ts';
import { type BytesWanted, readBlock, readLength, type WarcRecord } from './warc/record-reader.ts';

export const ARC_START = 'filedesc:';
const LF = 0x0a;
/** The next record's URL, or the end of the file. */
const AFTER_RECORD = /^[\r\n\0]*(?:[a-z][a-z\d+.-]*:|$)|^[\r\n]+[a-z]+$/i;

/** Against the rules, writers leave spaces in URLs and types, so the fields are found from the date. */
function parseLine(line: string): { url: string; date: string; type: string; length: number } {
  const parts = line.trimEnd().split(' ');
  if (parts.length < 4 || !parts[0]?.includes(':')) throw new Damage('what follows is not an ARC record');
  const length = readLength(parts.pop());
  const at = parts.findIndex((part, index) => index > 1 && /^\d{12,}$/.test(part));
  if (at < 0) return { url: parts[0], date: '', type: '', length };
  const [date = '', type = ''] = parts.slice(at);
  return {
    url: parts.slice(0, at - 1).join(' '),
    // Seventeen digits have milliseconds. What other writers put after the seconds is not defined.
    date: date.length === 17 ? date : date.slice(0, 14),
    type: type === 'no-type' ? '' : type,
    length,
  };
}

/** Throws where the file stops making sense. */
export async function* readArcRecords(file: ArchiveFile, wanted: BytesWanted): AsyncGenerator<WarcRecord> {
  const { input } = file;
  while (await file.skipGap()) {
    const { place } = file;
    file.current = place;
    const line = (await input.through(LF, warcLimits.headerBytes))?.toString('latin1');
    if (line === undefined) throw new Damage(CUT_OFF);
    const { url, date, type, length } = parseLine(line);
    const start = (await input.peek(Math.min(length, 16))).toString('latin1');
    // A server that spoke HTTP/0.9 sent the body alone.
    const bare = /^https?:/i.test(url) && length > 0 && !/^\s*HTTP/i.test(start);
    const fields: Headers = [
      ['warc-type', url.startsWith(ARC_START) ? 'filedesc' : bare ? 'resource' : 'response'],
      ['warc-target-uri', url],
      ['warc-date', date],
      ['content-type', type],
    ];
    const block = await readBlock(input, length, Math.min(length, wanted(fields, length)));
    // There is no digest, so only what follows shows that the length was right.
    if (!AFTER_RECORD.test((await input.peek(16)).toString('latin1')))
      throw new Damage(`${WRONG_LENGTH}. Copy the file as binary, if a transfer may have changed its line ends`);
    file.current = undefined;
    yield { fields, hugeHeader: false, length, block, place };
  }
}
