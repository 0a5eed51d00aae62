// The manifest is one line, written twice so that `repair` has a second copy:
//   webtable <checksum of the rest> <format> <generation> <JSON>
// Every format keeps the first three fields, which is how a newer one is told from damage.
import { crc32 } from 'node:zlib';
import { WebtableError } from '../../errors.ts';
import type { Span } from '../../keys/binary.ts';
import type { Catalog } from '../../schema/catalog.ts';
import { type Directory, MANIFEST, NEXT_MANIFEST } from './directory.ts';

export const FORMAT = 1;

export interface FileEntry {
  readonly number: number;
  readonly store: number;
  readonly storedBytes: number;
  readonly rawBytes: number;
  /** The range of its cells' timestamps, if it has any cells. */
  readonly timestamps?: readonly [oldest: number, newest: number];
  /** Takes in all its keys. Only a file that may be chained has one: it is large, and has no deletions. */
  readonly span?: Span;
}

export interface Manifest {
  readonly generation: number;
  /** The first log that is not yet in files. */
  readonly log: number;
  /** How many commits the files hold. */
  readonly sequence: number;
  readonly clock: number;
  /** How often the clock was set, which tells readers to go back with it. */
  readonly clockResets?: number;
  readonly nextFile: number;
  readonly catalog: Catalog;
  /** Newest first within each store. */
  readonly files: readonly FileEntry[];
}

const LINE = /^webtable ([\da-f]{8}) ((\d+) (.*))$/s;
const STAMP_BYTES = 40;

function checksum(text: string): string {
  return crc32(text).toString(16).padStart(8, '0');
}

export function encodeManifest({ generation, ...rest }: Manifest, format = FORMAT): Buffer {
  const body = `${format} ${generation} ${JSON.stringify(rest)}`;
  return Buffer.from(`webtable ${checksum(body)} ${body}\n`.repeat(2));
}

/** Replaces the manifest, atomically and durably. */
export async function writeManifest(directory: Directory, manifest: Manifest): Promise<void> {
  const file = directory.create(NEXT_MANIFEST);
  try {
    await file.write(encodeManifest(manifest), 0);
    await file.sync();
  } finally {
    file.close();
  }
  // The files that it names must be there before it is.
  await directory.sync();
  await directory.fs.rename(directory.pathOf(NEXT_MANIFEST), directory.pathOf(MANIFEST));
  await directory.sync();
}

function readBytes(directory: Directory, maxBytes?: number): Buffer {
  const file = directory.require(MANIFEST);
  try {
    const bytes = Buffer.allocUnsafe(maxBytes ?? file.size());
    return bytes.subarray(0, file.read(bytes, 0));
  } finally {
    file.close();
  }
}

/** Text that differs whenever the manifest does, and is cheap to read. */
export function readStamp(directory: Directory): string {
  return readBytes(directory, STAMP_BYTES).toString('latin1');
}

function parseCopy(directory: Directory, bytes: Buffer): Manifest | undefined {
  const [, sum, body = '', format, rest = ''] = LINE.exec(bytes.toString().split('\n')[0] as string) ?? [];
  if (sum !== checksum(body)) return undefined;
  if (Number(format) > FORMAT) {
    throw new WebtableError(
      'NEWER_FORMAT',
      `${directory.path} is in format ${format}, and this release of Webtable reads up to format ${FORMAT}; upgrade to open it.`,
    );
  }
  return { generation: Number.parseInt(rest, 10), ...JSON.parse(rest.slice(rest.indexOf(' '))) };
}

/** The manifest from either copy, and whether both are intact. */
export function salvageManifest(directory: Directory): { manifest: Manifest; intact: boolean } {
  const bytes = readBytes(directory);
  const [first, second] = [bytes.subarray(0, bytes.length >>> 1), bytes.subarray(bytes.length >>> 1)];
  const manifest = parseCopy(directory, bytes) ?? parseCopy(directory, second);
  if (manifest) return { manifest, intact: first.equals(second) };
  if (bytes.includes('webtable ') || directory.numbers('log').length > 0)
    throw directory.manifestLost('neither of its two copies can be read');
  throw notADatabase(directory);
}

export function readManifest(directory: Directory): Manifest {
  const { manifest, intact } = salvageManifest(directory);
  if (!intact) throw directory.damaged(MANIFEST, 'its two copies differ');
  return manifest;
}

export function notADatabase(directory: Directory): WebtableError {
  return new WebtableError(
    'NOT_A_DATABASE',
    `${directory.path} holds other files and is not a Webtable database; name a database, or a new or empty directory.`,
  );
}
