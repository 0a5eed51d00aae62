import type { Writable } from 'node:stream';
import { gzipRecord, warcinfoRecord, writeArchive, writeWacz } from '@webtable/warc';
import { isRemote, readAhead } from '../cluster.ts';
import type { PageFailure } from '../derived/failures.ts';
import type { History } from '../history.ts';
import { limits } from '../limits.ts';
import { areasOf, inAreas, type Under } from '../schema/site.ts';
import { Assets } from './assets.ts';
import { type ExportedRecord, type PageRange, PageRecords } from './page-records.ts';
import { Scratch } from './scratch.ts';
import { WaczLists } from './wacz-lists.ts';

export interface ExportOptions {
  readonly under?: Under;
  /** The times of the first and last visits to write, both included. */
  readonly since?: number;
  readonly until?: number;
  /** Compress each record by itself, as a `.warc.gz` does. */
  readonly gzip?: boolean;
  /** Pack the WARC as a WACZ. That implies `gzip` and `withAssets`. */
  readonly wacz?: boolean;
  /** Add the styles, images, scripts and frames of the pages, even from outside `under` and the times. */
  readonly withAssets?: boolean;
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
  /** The size of the WARC. */
  readonly bytes: number;
  /** How many drawn pages and screenshots go with the visits, if any. */
  readonly drawnPages?: number;
  readonly screenshots?: number;
  /** With assets, how many URLs that the pages use are not stored, if any. */
  readonly missingAssets?: number;
}

/** The pages to write in row order, and then their assets from elsewhere. */
async function* rangesOf({ pages }: History, options: ExportOptions, assets?: Assets): AsyncGenerator<PageRange> {
  const { under, since, until } = options;
  for await (const { url, key, lastVisit } of pages.visited(under)) {
    const asset = await assets?.rangeOf(key);
    if (asset || lastVisit >= (since ?? lastVisit)) yield asset ?? { url, since, until };
  }
  const areas = areasOf(under);
  for await (const [key, range] of assets?.all() ?? []) if (!inAreas(areas, key)) yield range;
}

/** The records of a WARC 1.1 file that stands by itself, page by page and then by time. */
async function* warcRecords(history: History, options: ExportOptions, assets?: Assets): AsyncGenerator<ExportedRecord> {
  const { db, pages } = history;
  yield { kind: 'warcinfo', bytes: warcinfoRecord(options.software ?? 'Webtable') };
  const begin = async (range: PageRange) => {
    const rest = new PageRecords(pages, range, options.onFailure).all();
    const first: ExportedRecord[] = [];
    for (let bytes = 0; isRemote(db) && bytes < limits.aheadBytes; ) {
      const { value } = await rest.next();
      if (!value) break;
      first.push(value);
      bytes += value.bytes.length;
    }
    return { first, rest };
  };
  for await (const [, { first, rest }] of readAhead(db, rangesOf(history, options, assets), begin)) {
    yield* first;
    for await (const record of rest) if (record) yield record;
  }
}

/**
 * Writes visits as WARC 1.1, to a stream or a file. A file whose name ends in `.gz` is compressed, one that ends in
 * `.wacz` is a WACZ, and one that exists is replaced only by a complete export.
 *
 * @example
 * await exportWarc(history, 'june.warc.gz', { under: 'example.org', since: parseTime('2024-06', 'start') });
 */
export async function exportWarc(
  history: History,
  target: string | Writable,
  options: ExportOptions & { readonly signal?: AbortSignal } = {},
): Promise<ExportSummary> {
  const name = typeof target === 'string' ? target : '';
  const { under, since, until, signal, software = 'Webtable' } = options;
  const { wacz = /\.wacz$/i.test(name), gzip = /\.gz$/i.test(name) } = options;
  const counts = {
    warcinfo: 0,
    response: 0,
    revisit: 0,
    failure: 0,
    dom: 0,
    text: 0,
    fullPage: 0,
    pageinfo: 0,
    bytes: 0,
  };
  async function* chunks(assets?: Assets, lists?: WaczLists): AsyncGenerator<Buffer> {
    for await (const record of warcRecords(history, options, assets)) {
      const bytes = gzip || wacz ? await gzipRecord(record.bytes) : record.bytes;
      await lists?.add(record, counts.bytes, bytes.length);
      counts[record.kind]++;
      counts.bytes += bytes.length;
      yield bytes;
    }
  }

  const scratch = new Scratch();
  let assets: Assets | undefined;
  try {
    if (wacz || options.withAssets)
      assets = await Assets.of(history, history.pages.visited(under), { since, until }, scratch, signal);
    if (wacz) {
      const lists = await WaczLists.open(scratch);
      const title = typeof under === 'string' ? under : 'Webtable export';
      const contents = { records: chunks(assets, lists), index: lists.index, pages: lists.pages, title, software };
      await writeWacz(target, contents, signal);
    } else await writeArchive(target, chunks(assets), signal);
  } finally {
    await scratch.remove();
  }
  const { response: responses, revisit: revisits, failure: failures, bytes } = counts;
  return {
    ...{ captures: responses + revisits + failures, responses, revisits, failures, bytes },
    ...(counts.dom > 0 && { drawnPages: counts.dom }),
    ...(counts.fullPage > 0 && { screenshots: counts.fullPage }),
    ...(assets?.missing ? { missingAssets: assets.missing } : {}),
  };
}
