import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { isLostBody } from '../bodies.ts';
import type { History } from '../history.ts';
import { limits } from '../limits.ts';
import { sameState, type Version } from '../model.ts';
import type { ListOptions, Pages, TimedVisit } from '../queries/pages.ts';
import { readAhead } from '../read-ahead.ts';
import type { PageFailure } from '../settling/failures.ts';
import { FAILED_VISIT_FIELDS, formatFailedVisit } from './failed-visits.ts';
import { warcLimits } from './limits.ts';
import { notModifiedFields } from './not-modified.ts';
import { formatHttpHead, formatRecord, formatWarcDate, newRecordId } from './record-writer.ts';
import { lastingHeaders, servedHeaders } from './served-headers.ts';
import { formatWarcinfo } from './warcinfo.ts';

const SAME_PAYLOAD = 'http://netpreserve.org/warc/1.1/revisit/identical-payload-digest';
const HTTP_RESPONSE = 'application/http; msgtype=response';

const compress = (bytes: Buffer): Buffer | Promise<Buffer> =>
  bytes.length <= warcLimits.smallBytes ? gzipSync(bytes) : promisify(gzip)(bytes);

export interface ExportOptions {
  /** A domain or the start of a URL as a person types it, or ranges of rows. */
  readonly under?: ListOptions['under'];
  /** The times of the first and last visits to write, both included. */
  readonly since?: number;
  readonly until?: number;
  /** Compress each record by itself, as a `.warc.gz` does. */
  readonly gzip?: boolean;
  /** The program's name and version, for the file's first record. */
  readonly software?: string;
  /** Called for each version whose body is lost, and whose visits are then left out. Without it, the export fails. */
  readonly onFailure?: (failure: PageFailure) => void;
}

export interface ExportedRecord {
  readonly kind: 'warcinfo' | 'response' | 'revisit' | 'failure';
  readonly bytes: Buffer;
}

/**
 * A page's visits, oldest first. A revisit refers only to a response before it in the same file. It yields `undefined`
 * before it reads a large body.
 */
async function* pageRecords(
  pages: Pages,
  url: string,
  { since, until, onFailure }: ExportOptions,
): AsyncGenerator<ExportedRecord | undefined, undefined> {
  const written = new Map<string, { id: string; date: string }>();
  let inForce: Version | undefined;
  let lost: Version | undefined;
  for await (const visit of pages.visits(url, { since, at: until, reverse: true })) {
    const [id, date] = [newRecordId(), formatWarcDate(visit.time)];
    const fields = (type: string): Record<string, string> => ({
      'WARC-Type': type,
      'WARC-Record-ID': id,
      'WARC-Date': date,
      'WARC-Target-URI': url,
      'Content-Type': HTTP_RESPONSE,
    });
    if (!visit.state) {
      yield {
        kind: 'failure',
        bytes: formatRecord({ ...fields('metadata'), ...FAILED_VISIT_FIELDS }, formatFailedVisit(visit)),
      };
      continue;
    }
    if (visit.dropped) continue;
    const continues = sameState(visit.state, inForce);
    const version = continues ? inForce : await pages.version(url, visit.time);
    // A writer may have removed the version since the visit was listed.
    if (!version || !sameState(visit.state, version)) continue;
    inForce = version;
    if (version === lost) continue;
    const digest = { 'WARC-Payload-Digest': `sha1:${version.sha1}` };
    const original = written.get(version.digest);
    const notModified = continues && visit.status === 304;
    if (original && (version.size > 0 || notModified)) {
      const refers = {
        'WARC-Profile': SAME_PAYLOAD,
        'WARC-Refers-To': original.id,
        'WARC-Refers-To-Target-URI': url,
        'WARC-Refers-To-Date': original.date,
        ...(notModified && notModifiedFields(lastingHeaders(visit.headers))),
      };
      const head = await headOf(pages, url, visit, version);
      yield { kind: 'revisit', bytes: formatRecord({ ...fields('revisit'), ...refers, ...digest }, head) };
      continue;
    }
    if (version.size > limits.aheadBytes) yield undefined;
    const body = await pages.body(url, version).catch((error: unknown) => {
      if (!isLostBody(error) || !onFailure) throw error;
      onFailure({ url, message: error.message });
    });
    if (!body) {
      lost = version;
      continue;
    }
    if (written.size >= warcLimits.bodiesPerPage) written.clear();
    written.set(version.digest, { id, date });
    const block = [await headOf(pages, url, visit, version), body];
    yield { kind: 'response', bytes: formatRecord({ ...fields('response'), ...digest }, ...block) };
  }
}

async function headOf(pages: Pages, url: string, visit: TimedVisit, version: Version): Promise<Buffer> {
  return formatHttpHead(version.status, await servedHeaders(pages, url, visit, version));
}

/** The records of a WARC 1.1 file that stands by itself, one for each visit, in row order and then by time. */
export async function* warcRecords(
  { db, pages }: History,
  options: ExportOptions = {},
): AsyncGenerator<ExportedRecord> {
  const pack = async ({ kind, bytes }: ExportedRecord): Promise<ExportedRecord> => ({
    kind,
    bytes: options.gzip ? await compress(bytes) : bytes,
  });
  yield await pack({ kind: 'warcinfo', bytes: formatWarcinfo(options.software ?? 'Webtable') });
  const begin = async ({ url, lastVisit }: { url: string; lastVisit: number }) => {
    const rest = pageRecords(pages, url, options);
    const first: ExportedRecord[] = [];
    if (lastVisit < (options.since ?? lastVisit)) return { first, rest: [] };
    for (let bytes = 0; db.shared && bytes < limits.aheadBytes; ) {
      const { value } = await rest.next();
      if (!value) break;
      first.push(value);
      bytes += value.bytes.length;
    }
    return { first, rest };
  };
  for await (const [, { first, rest }] of readAhead(db, pages.visited(options.under), begin)) {
    for (const record of first) yield await pack(record);
    for await (const record of rest) if (record) yield await pack(record);
  }
}
