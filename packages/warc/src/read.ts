import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { ARC_START, readArcRecords } from './arc.ts';
import { ArchiveFile, type ArchiveStream } from './bytes/archive-file.ts';
import { ByteReader } from './bytes/byte-reader.ts';
import { Damage, damageIn } from './bytes/damage.ts';
import type { Screenshot } from './captures/capture.ts';
import type { Finding, Reading, SkipReason } from './captures/readings.ts';
import { warcLimits } from './limits.ts';
import { archivesInZip, ZIP_START } from './wacz.ts';
import { bytesWanted } from './warc/record-captures.ts';
import { recordFindings } from './warc/record-findings.ts';
import { type BytesWanted, readWarcRecords, startsWarcRecord } from './warc/record-reader.ts';

/** The path of a WARC, WACZ, ARC or HAR file, or a stream of any but WACZ. */
export type ArchiveSource = string | ArchiveStream;

/** What reading a file gives. Each `problem` and `note` is a sentence that names the file. */
export type ArchiveEvent = { readonly file: string } & (
  | { readonly reading: Reading }
  | { readonly skipped: SkipReason }
  /** Damage to a record or to the file. */
  | { readonly problem: string }
  /** What a sound file holds, if it holds no captures. */
  | { readonly note: string }
);

export interface ReadOptions {
  /** A body that is larger, as archived or once decoded, is skipped. */
  readonly maxBodyBytes?: number;
  readonly signal?: AbortSignal;
  /** Is given each screenshot that is not part of a capture, such as those of Browsertrix. */
  readonly onScreenshot?: (screenshot: Screenshot) => void | Promise<void>;
}

const OTHER_FORMATS: readonly (readonly [start: RegExp, name: string])[] = [
  [/^(?:\x28\xb5\x2f\xfd|\x5d\x2a\x4d\x18)/, 'compressed with zstd; unpack it first'],
  [/^(?:BZh|\xfd7zXZ)/, 'compressed with bzip2 or xz; unpack it first'],
  [/^\x1f\x8b/, 'gzipped twice; unpack it once first'],
  [/^PK\x03\x04/, 'a zip file, which can only be read unpacked and by its name'],
  [/^(?:\xff\xfe|\xfe\xff)/, 'text in UTF-16; if it is a HAR, save it as UTF-8'],
];

/** Reads a WARC, ARC or HAR file, whichever its first bytes say that it is. Throws where it stops making sense. */
async function* readFormat(file: ArchiveFile, maxBodyBytes: number): AsyncGenerator<Finding> {
  await file.open();
  if (!(await file.skipGap())) throw new Damage('the file is empty');
  const start = (await file.input.peek(16)).toString('latin1');
  const wanted: BytesWanted = (fields, length) => bytesWanted(fields, length, maxBodyBytes);
  if (startsWarcRecord(start)) return yield* recordFindings(readWarcRecords(file, wanted), maxBodyBytes);
  if (start.startsWith(ARC_START)) return yield* recordFindings(readArcRecords(file, wanted), maxBodyBytes);
  // Loaded only here, so that no other command waits for the JSON parser.
  if (/^\s*(?:\{|$)/.test(start)) return yield* (await import('./har/har.ts')).readHar(file, maxBodyBytes);
  const other = OTHER_FORMATS.find(([mark]) => mark.test(start))?.[1];
  throw new Damage(`it is ${other ?? 'not a WARC, WACZ, ARC or HAR file'}`);
}

/** The files that a source holds, whatever its name says. Each must be read before the next is asked for. */
async function* archivesIn(source: ArchiveSource): AsyncGenerator<{ name: string; input: ByteReader }> {
  const isFile = typeof source === 'string' && (await stat(source)).isFile();
  const { name, chunks } =
    typeof source === 'string'
      ? { name: source, chunks: createReadStream(source, { highWaterMark: warcLimits.chunkBytes }) }
      : source;
  const whole = new ByteReader(chunks);
  try {
    if (!isFile || !(await whole.startsWith(ZIP_START))) return yield { name, input: whole };
    for await (const entry of archivesInZip(name)) {
      const input = new ByteReader(entry.chunks);
      try {
        yield { name: `${name}, ${entry.name}`, input };
      } finally {
        await input.close();
      }
    }
  } finally {
    await whole.close();
  }
}

const TYPES = new Set(['warcinfo', 'filedesc', 'request', 'resource', 'metadata', 'conversion', 'continuation']);

const HINTS: Readonly<Record<string, string>> = {
  conversion: ' A WET file has only the text of pages; import the WARC file that it was made from.',
  metadata: ' A WAT file has only facts about pages; import the WARC file that it was made from.',
};

/** Counts the records of a file that are no captures, to say what it holds if it holds nothing else. */
class OtherRecords {
  readonly #counts = new Map<string, number>();

  add(type: string): void {
    const name = TYPES.has(type) ? type : 'unknown';
    this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
  }

  explain(file: string): string {
    const counts = [...this.#counts].sort(([, a], [, b]) => b - a);
    if (counts.length === 0) return `${file} holds no captures: its list of entries is empty.`;
    const kinds = counts.map(([type, count]) => `${count.toLocaleString('en')} ${type} record${count > 1 ? 's' : ''}`);
    const commonest = counts.find(([type]) => type !== 'warcinfo')?.[0] ?? '';
    return `${file} holds no captures, only ${new Intl.ListFormat('en-GB').format(kinds)}.${HINTS[commonest] ?? ''}`;
  }
}

async function* readFile(
  name: string,
  file: ArchiveFile,
  { maxBodyBytes = warcLimits.bodyBytes, signal, onScreenshot }: ReadOptions,
): AsyncGenerator<ArchiveEvent> {
  const others = new OtherRecords();
  let [anyRecord, anyCapture] = [false, false];
  try {
    for await (const finding of readFormat(file, maxBodyBytes)) {
      signal?.throwIfAborted();
      anyRecord = true;
      anyCapture ||= 'screenshot' in finding ? onScreenshot !== undefined : !('other' in finding);
      if ('other' in finding) others.add(finding.other);
      else if ('screenshot' in finding)
        await (onScreenshot ? onScreenshot(finding.screenshot) : others.add('resource'));
      else if ('reading' in finding) yield { file: name, reading: finding.reading };
      else {
        const { skip, place } = finding;
        yield { file: name, skipped: skip.reason };
        if (skip.reason === 'bad-digest')
          yield { file: name, problem: `${name}, ${place}: a record is left out, because ${skip.message}.` };
      }
    }
    if (!anyCapture) yield { file: name, note: others.explain(name) };
  } catch (error) {
    const where = `${name}, ${anyRecord ? file.place : 'at its start'}`;
    yield { file: name, problem: `${where}: ${damageIn(error)}.${anyCapture ? ' What came before is imported.' : ''}` };
  }
}

/**
 * The captures in a WARC, WACZ, ARC or HAR file, in the file's order. Damage ends a file with a `problem`, and is not thrown.
 *
 * @example
 * for await (const event of readArchive('crawl.warc.gz')) if ('reading' in event) console.log(event.reading);
 */
export async function* readArchive(source: ArchiveSource, options: ReadOptions = {}): AsyncGenerator<ArchiveEvent> {
  try {
    for await (const { name, input } of archivesIn(source)) yield* readFile(name, new ArchiveFile(input), options);
  } catch (error) {
    const file = typeof source === 'string' ? source : source.name;
    yield { file, problem: `${file}: ${damageIn(error)}.` };
  }
}
