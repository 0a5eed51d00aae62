// Cursors are synchronous. To keep one from blocking on a slow disk, it is stopped at the first bytes that it lacks, and
// started again once the thread pool has fetched them.
import { performance } from 'node:perf_hooks';
import { tuning } from '../../limits.ts';
import type { File } from './file-system.ts';
import { Gauge } from './gauge.ts';

interface Piece {
  readonly file: File;
  readonly position: number;
  /** How much was asked for. `bytes` is less at the end of the file, and undefined if the read failed. */
  readonly length: number;
  bytes?: Buffer;
}

/** A scan that has fetched this many pieces of one file fetches that many times what it asks for. */
const SCAN_PIECES = 4;

/** Stops the work of `withoutBlocking`. It is no `Error`, since it never reaches a caller and needs no stack. */
export class Unfetched {
  readonly piece: Piece;

  constructor(piece: Piece) {
    this.piece = piece;
  }
}

/** The reads of a directory's sorted files. */
export class Reads {
  readonly gauge = new Gauge();
  /** Set while the work of `withoutBlocking` runs. */
  #fetched: Piece[] | undefined;

  /** As `file.read`. */
  read(file: File, into: Buffer, position: number): number {
    const piece = this.#fetched && this.#find(this.#fetched, file, position, into.length);
    if (piece?.bytes) return piece.bytes.subarray(position - piece.position).copy(into);
    const startMs = performance.now();
    const count = file.read(into, position);
    this.gauge.note(startMs, count, tuning.slowReadMs);
    return count;
  }

  /** Calls `work`, again and again, until it has read all that it needs. */
  async withoutBlocking<T>(work: () => T): Promise<T> {
    for (const fetched: Piece[] = []; ; ) {
      let piece: Piece;
      try {
        this.#fetched = fetched;
        return work();
      } catch (error) {
        if (!(error instanceof Unfetched)) throw error;
        piece = error.piece;
      } finally {
        this.#fetched = undefined;
      }
      const bytes = Buffer.allocUnsafeSlow(piece.length);
      // After a failure `work` reads for itself, and so reports it as it does any other.
      piece.bytes = await piece.file.readLater(bytes, piece.position).then(
        (count) => bytes.subarray(0, count),
        () => undefined,
      );
      fetched.push(piece);
    }
  }

  #find(fetched: readonly Piece[], file: File, position: number, length: number): Piece {
    const own = fetched.filter((piece) => piece.file === file);
    const found = own.find((piece) => piece.position <= position && position + length <= piece.position + piece.length);
    if (found) return found;
    throw new Unfetched({ file, position, length: own.length < SCAN_PIECES ? length : SCAN_PIECES * length });
  }
}
