// The lines of a WACZ's index and of its list of pages.
import { essence } from '@webtable/content';
import { formatTime } from '@webtable/content/input';

export const WACZ_ARCHIVE = 'data.warc.gz';

export interface WaczContents {
  /** Gzipped one by one. */
  readonly records: AsyncIterable<Buffer>;
  /** What `indexLine` gave, in sorted order. It is called once all records have been read. */
  readonly index: () => AsyncIterable<string>;
  /** Likewise for `pageLine`, in any order. */
  readonly pages: () => AsyncIterable<string>;
  readonly title: string;
  readonly software: string;
}

/** A record that replayers may look up. */
export interface IndexedRecord {
  readonly url: string;
  readonly time: number;
  /** The payload's content type, or `warc/revisit`. */
  readonly type: string;
  readonly status: number;
  /** The payload's SHA-1 in base 32, by which a revisit finds its original. */
  readonly sha1?: string;
}

/** A line of CDXJ. `key` is the URL in SURT form, and `offset` and `length` are of the gzipped record. */
export function indexLine(key: string, record: IndexedRecord, offset: number, length: number): string {
  const { url, time, type, status, sha1 } = record;
  const fields = {
    url,
    mime: essence(type).slice(0, 255) || 'unk',
    status: String(status),
    digest: sha1 && `sha1:${sha1}`,
    length: String(length),
    offset: String(offset),
    filename: WACZ_ARCHIVE,
  };
  return `${key} ${formatTime(time).replace(/\D/g, '')} ${JSON.stringify(fields)}`;
}

export function pageLine({ url, time, title }: { url: string; time: number; title?: string }): string {
  return JSON.stringify({ url, ts: formatTime(time), title: title ?? url });
}
