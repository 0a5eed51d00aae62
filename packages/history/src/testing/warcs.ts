import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import type { ArchiveSource } from '@webtable/warc';
import { onTestFinished } from 'vitest';
import type { History } from '../history.ts';
import { importArchives } from '../import/import.ts';
import { HOME, newHistory } from './histories.ts';

type Fields = Record<string, string | number>;

const lines = (fields: Fields): string =>
  Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('');

/** A record of a path on `HOME`, or of any URL, at noon on a day of January 2024. */
export function warcRecord(type: string, url: string, day: number, block: string | Buffer, more: Fields = {}): Buffer {
  const fields = {
    'WARC-Type': type,
    'WARC-Target-URI': url.startsWith('/') ? new URL(url, HOME).href : url,
    'WARC-Date': `2024-01-${String(day).padStart(2, '0')}T12:00:00Z`,
    'Content-Length': Buffer.byteLength(block),
    ...more,
  };
  return Buffer.concat([`WARC/1.0\r\n${lines(fields)}\r\n`, block, '\r\n\r\n'].map((part) => Buffer.from(part)));
}

export function http(body: string | Buffer, headers: Fields = {}, status = 200): Buffer {
  const head = `HTTP/1.1 ${status} Whatever\r\n${lines({ 'Content-Type': 'text/html', ...headers })}\r\n`;
  return Buffer.concat([Buffer.from(head), Buffer.from(body)]);
}

/** A path in a directory of its own, which goes when the test ends. */
export function scratchFile(name: string, ...contents: Buffer[]): string {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-warc-'));
  onTestFinished(() => fs.rmSync(directory, { recursive: true }));
  if (contents.length > 0) fs.writeFileSync(path.join(directory, name), Buffer.concat(contents));
  return path.join(directory, name);
}

export function zip(files: Record<string, Buffer>, deflate = false): Buffer {
  const words = (...values: number[]): Buffer => Buffer.from(new Uint16Array(values).buffer);
  const longs = (...values: number[]): Buffer => Buffer.from(new Uint32Array(values).buffer);
  const [entries, list]: [Buffer[], Buffer[]] = [[], []];
  for (const [name, contents] of Object.entries(files)) {
    const data = deflate ? deflateRawSync(contents) : contents;
    const sizes = longs(crc32(contents), data.length, contents.length);
    const about = [words(20, 0, deflate ? 8 : 0, 0, 0), sizes, words(name.length, 0)];
    const offset = Buffer.concat(entries).length;
    list.push(longs(0x02014b50), words(20), ...about, words(0, 0, 0), longs(0, offset), Buffer.from(name));
    entries.push(longs(0x04034b50), ...about, Buffer.from(name), data);
  }
  const [start, directory, count] = [Buffer.concat(entries), Buffer.concat(list), Object.keys(files).length];
  const end = [longs(0x06054b50), words(0, 0, count, count), longs(directory.length, start.length), words(0)];
  return Buffer.concat([start, directory, ...end]);
}

/** Each version as "path day body", oldest first. */
export async function stored({ pages }: History): Promise<string[]> {
  const found: string[] = [];
  for await (const { url } of pages.visited())
    for await (const version of pages.versions(url, { reverse: true }))
      found.push(
        `${url.replace(HOME, '/')} ${new Date(version.time / 1000).getUTCDate()} ${await pages.body(url, version)}`,
      );
  return found;
}

export async function imported(...files: ArchiveSource[]) {
  const history = await newHistory();
  const summary = await importArchives(history, files, { maxBodyBytes: 1_000_000 });
  return { history, ...summary, stored: await stored(history), messages: summary.problems.map((each) => each.message) };
}
