import type { Writable } from 'node:stream';
import {
  failureRecord,
  gzipRecord,
  type RecordRef,
  responseRecord,
  revisitRecord,
  warcinfoRecord,
  warcLimits,
  writeArchive,
} from '@webtable/warc';
import { isRemote, readAhead } from '../cluster.ts';
import type { PageFailure } from '../derived/failures.ts';
import type { History } from '../history.ts';
import { limits } from '../limits.ts';
import type { Pages } from '../queries/pages.ts';
import { servedHeaders } from '../queries/served-headers.ts';
import { isLostBody } from '../record/bodies.ts';
import { sameState, type Version } from '../schema/model.ts';
import type { Under } from '../schema/site.ts';

export interface ExportOptions {
  readonly under?: Under;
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

export interface ExportSummary {
  /** Visits written, which are the three kinds below together. */
  readonly captures: number;
  readonly responses: number;
  readonly revisits: number;
  readonly failures: number;
  readonly bytes: number;
}

interface ExportedRecord {
  readonly kind: 'warcinfo' | 'response' | 'revisit' | 'failure';
  readonly bytes: Buffer;
}

/**
 * A page's visits, oldest first. A revisit refers only to a response before it in the same file. It yields `undefined`
 * before it reads a large body, which tells reading ahead to stop there.
 */
async function* pageRecords(
  pages: Pages,
  url: string,
  { since, until, onFailure }: ExportOptions,
): AsyncGenerator<ExportedRecord | undefined, undefined> {
  const written = new Map<string, RecordRef>();
  let inForce: Version | undefined;
  let lost: Version | undefined;
  for await (const visit of pages.visits(url, { since, at: until, reverse: true })) {
    if (!visit.state) {
      yield { kind: 'failure', bytes: failureRecord({ ...visit, url }) };
      continue;
    }
    if (visit.dropped) continue;
    const continues = sameState(visit.state, inForce);
    const version = continues ? inForce : await pages.version(url, visit.time);
    // A writer may have removed the version since the visit was listed.
    if (!version || !sameState(visit.state, version)) continue;
    inForce = version;
    if (version === lost) continue;
    const { status, sha1 } = version;
    const head = { url, time: visit.time, status, sha1, headers: await servedHeaders(pages, url, visit, version) };
    const original = written.get(version.digest);
    const notModified = continues && visit.status === 304;
    if (original && (version.size > 0 || notModified)) {
      yield { kind: 'revisit', bytes: revisitRecord(head, original, notModified ? (visit.headers ?? []) : undefined) };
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
    const { bytes, ref } = responseRecord(head, body);
    written.set(version.digest, ref);
    yield { kind: 'response', bytes };
  }
}

/** The records of a WARC 1.1 file that stands by itself, one for each visit, in row order and then by time. */
async function* warcRecords({ db, pages }: History, options: ExportOptions = {}): AsyncGenerator<ExportedRecord> {
  yield { kind: 'warcinfo', bytes: warcinfoRecord(options.software ?? 'Webtable') };
  const begin = async ({ url, lastVisit }: { url: string; lastVisit: number }) => {
    const rest = pageRecords(pages, url, options);
    const first: ExportedRecord[] = [];
    if (lastVisit < (options.since ?? lastVisit)) return { first, rest: [] };
    for (let bytes = 0; isRemote(db) && bytes < limits.aheadBytes; ) {
      const { value } = await rest.next();
      if (!value) break;
      first.push(value);
      bytes += value.bytes.length;
    }
    return { first, rest };
  };
  for await (const [, { first, rest }] of readAhead(db, pages.visited(options.under), begin)) {
    yield* first;
    for await (const record of rest) if (record) yield record;
  }
}

/**
 * Writes visits as WARC 1.1, to a stream or a file. A file whose name ends in `.gz` is compressed, and one that exists
 * is replaced only by a complete export.
 *
 * @example
 * await exportWarc(history, 'june.warc.gz', { under: 'example.org', since: parseTime('2024-06', 'start') });
 */
export async function exportWarc(
  history: History,
  target: string | Writable,
  options: ExportOptions & { readonly signal?: AbortSignal } = {},
): Promise<ExportSummary> {
  const counts = { warcinfo: 0, response: 0, revisit: 0, failure: 0, bytes: 0 };
  const { signal, gzip = typeof target === 'string' && /\.gz$/i.test(target) } = options;
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const record of warcRecords(history, options)) {
      const bytes = gzip ? await gzipRecord(record.bytes) : record.bytes;
      counts[record.kind]++;
      counts.bytes += bytes.length;
      yield bytes;
    }
  }
  await writeArchive(target, chunks(), signal);
  const { response: responses, revisit: revisits, failure: failures, bytes } = counts;
  return { captures: responses + revisits + failures, responses, revisits, failures, bytes };
}
