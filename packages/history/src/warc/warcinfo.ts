// The record that starts an export, by which an import knows how the rest was written.
import { formatFields } from './fields.ts';
import { formatRecord, formatWarcDate, newRecordId } from './record-writer.ts';

export const FIELDS_TYPE = 'application/warc-fields';

const DESCRIPTION =
  'Bodies are without transfer or content encoding. Headers keep their bytes. Cookies and credentials are left out.';
const FIRST_DESCRIPTION = 'Bodies are without transfer or content encoding. Cookies and credentials are left out.';

export function formatWarcinfo(software: string): Buffer {
  const fields = {
    'WARC-Type': 'warcinfo',
    'WARC-Record-ID': newRecordId(),
    'WARC-Date': formatWarcDate(Date.now() * 1000),
    'Content-Type': FIELDS_TYPE,
  };
  const about = formatFields([
    ['software', Buffer.from(software).toString('latin1')],
    ['format', 'WARC File Format 1.1'],
    ['description', DESCRIPTION],
  ]);
  return formatRecord(fields, about);
}

/** Whether a `warcinfo` block starts an export in Webtable's first form, which encoded each header's bytes as UTF-8. */
export function announcesEncodedHeaders(block: Buffer): boolean {
  return block.includes(`\r\ndescription: ${FIRST_DESCRIPTION}\r\n`);
}
