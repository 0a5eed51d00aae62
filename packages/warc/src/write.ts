import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { WebtableError } from '@webtable/engine';
import { warcLimits } from './limits.ts';
import type { WaczContents } from './wacz-lists.ts';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'its folder does not exist',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
};

/** Fills a file beside the target, and puts it in place only once it is whole and on disk. */
async function replaceFile(file: string, fill: (output: Writable) => Promise<void>): Promise<void> {
  const old = await stat(file).catch(() => undefined);
  // A device or a pipe must be written to, not replaced.
  if (old && !old.isFile()) return fill(createWriteStream(file));
  const target = old ? await realpath(file) : file;
  const partial = path.join(path.dirname(target), `.webtable-${randomUUID().slice(0, 8)}.partial`);
  const options = { flags: 'wx', flush: true, mode: old?.mode, highWaterMark: warcLimits.chunkBytes };
  const output = createWriteStream(partial, options);
  const closed = new Promise<void>((resolve) => output.once('close', resolve));
  try {
    await fill(output);
    await rename(partial, target);
  } catch (error) {
    await closed;
    await rm(partial, { force: true });
    throw error;
  }
}

/** Compresses one record by itself, as a `.warc.gz` does. */
export const gzipRecord = (bytes: Buffer): Buffer | Promise<Buffer> =>
  bytes.length <= warcLimits.smallBytes ? gzipSync(bytes) : promisify(gzip)(bytes);

/** Writes records to a stream or a file. An existing file is replaced only by a complete one. Throws `IO_FAILED`. */
export async function writeArchive(
  target: string | Writable,
  records: AsyncIterable<Buffer>,
  signal?: AbortSignal,
): Promise<void> {
  const fill = (output: Writable): Promise<void> => pipeline(records, output, { signal });
  if (typeof target !== 'string') return fill(target);
  await replaceFile(target, fill).catch((cause: NodeJS.ErrnoException) => {
    if (!cause.syscall) throw cause;
    const message = `Could not write ${target}: ${CAUSES[cause.code ?? ''] ?? cause.message}.`;
    throw new WebtableError('IO_FAILED', message, { cause });
  });
}

/** As `writeArchive`, but packs the records as a WACZ, with an index, a list of pages and digests. */
export async function writeWacz(
  target: string | Writable,
  contents: WaczContents,
  signal?: AbortSignal,
): Promise<void> {
  const { waczChunks } = await import('./wacz-writer.ts');
  return writeArchive(target, waczChunks(contents), signal);
}
