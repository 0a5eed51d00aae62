import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import type { Compression } from '../../schema/definition.ts';
import { ownBuffer } from '../../slab.ts';
import type { Frame } from '../disk/frame.ts';
import { deflate } from './deflate.ts';

/** A block's bytes as stored, with the number that its frame gives their compression. */
export interface Packed {
  readonly compression: number;
  readonly bytes: Buffer;
}

const [NONE, DEFLATE, BROTLI] = [0, 1, 2];
const CHUNK_BYTES = 256 * 1024;
const HEAD_BYTES = 4 * 1024;

const brotli = promisify(zlib.brotliCompress);

/**
 * An encoder holds megabytes until its result is collected, and the C allocator keeps the most that a pool thread ever
 * held. So blocks wait their turn in a few lanes: as many as there are cores, or threads in Node's pool.
 */
const lanes = Array.from({ length: Math.min(4, availableParallelism()) }, (): Promise<unknown> => Promise.resolve());

function brotliInTurn(bytes: Buffer, quality: number): Promise<Buffer> {
  const packed = (lanes.shift() as Promise<unknown>).then(() => brotli(bytes, brotliOptions(bytes.length, quality)));
  lanes.push(packed.catch(() => {}));
  return packed;
}

export function unpacked(bytes: Buffer): Packed {
  return { compression: NONE, bytes };
}

/** A flush is `quick`, since writers and `close` wait for it. Merges are `fair`, and those that were asked for `best`. */
export type Effort = 'quick' | 'fair' | 'best';

const LEVELS = { quick: { deflate: 1, brotli: 2 }, fair: { deflate: 6, brotli: 5 }, best: { deflate: 9, brotli: 9 } };

/**
 * Quality 10 saves a tenth more than 9, in ten times the time. That is spent on large blocks, which a family has if size
 * matters most to it, and not on pictures and the like, which a quick trial shows up. Past `most` it takes too much memory.
 */
const SMALLEST = { quality: 10, least: 512 * 1024, most: 4 * 1024 * 1024, trialRatio: 2 };

async function brotliWith(effort: Effort, bytes: Buffer): Promise<Buffer> {
  const { quality, least, most, trialRatio } = SMALLEST;
  const isLarge = effort === 'best' && bytes.length >= least && bytes.length <= most;
  const isWorthIt = isLarge && (await brotliInTurn(bytes, LEVELS.quick.brotli)).length * trialRatio < bytes.length;
  return brotliInTurn(bytes, isWorthIt ? quality : LEVELS[effort].brotli);
}

function brotliOptions(bytes: number, quality: number): zlib.BrotliOptions {
  const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_LGWIN, BROTLI_PARAM_SIZE_HINT } = zlib.constants;
  // The window spans the block, so that a version can refer to the one before it.
  const windowBits = Math.min(24, Math.max(16, Math.ceil(Math.log2(bytes))));
  return {
    chunkSize: Math.min(CHUNK_BYTES, bytes + zlib.constants.Z_MIN_CHUNK),
    params: { [BROTLI_PARAM_QUALITY]: quality, [BROTLI_PARAM_LGWIN]: windowBits, [BROTLI_PARAM_SIZE_HINT]: bytes },
  };
}

/** Compresses on the thread pool. A block that barely shrinks is kept as it is, which is quicker to read. */
export async function pack(bytes: Buffer, compression: Exclude<Compression, 'none'>, effort: Effort): Promise<Packed> {
  const packed =
    compression === 'deflate'
      ? { compression: DEFLATE, bytes: await deflate(bytes, LEVELS[effort].deflate) }
      : { compression: BROTLI, bytes: await brotliWith(effort, bytes) };
  return packed.bytes.length < bytes.length * 0.95 ? packed : unpacked(bytes);
}

/** The start of what `unpack` gives, from an eighth of the work. Undefined if that would save little. */
export function unpackHead({ compression, payload }: Frame): Buffer | undefined {
  if (compression === NONE || payload.length < 2 * HEAD_BYTES) return undefined;
  const head = payload.subarray(0, Math.max(HEAD_BYTES, payload.length >>> 3));
  return compression === DEFLATE
    ? zlib.inflateRawSync(head, { finishFlush: zlib.constants.Z_SYNC_FLUSH })
    : zlib.brotliDecompressSync(head, { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
}

export function unpack({ compression, payload }: Frame): Buffer {
  if (compression === NONE) return payload;
  // zlib gives even a tiny result as a view of 16 KiB.
  return ownBuffer(compression === DEFLATE ? zlib.inflateRawSync(payload) : zlib.brotliDecompressSync(payload));
}
