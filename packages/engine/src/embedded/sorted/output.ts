import { tuning } from '../../limits.ts';
import type { File } from '../disk/file-system.ts';
import { finishFrame, HEADER_BYTES } from '../disk/frame.ts';
import type { BlockBuilder } from './block.ts';
import type { Packed } from './compression.ts';
import { encodeHandle } from './handle.ts';

const FIRST_BYTES = 64 * 1024;

const ignore = (): void => {};

/**
 * Lays frames end to end, and writes them in large pieces. One piece is filled while the last is written. The file is
 * synced as it grows, since one sync of a gigabyte at the end would hold up every other file on the disk.
 */
export class Output {
  offset = 0;
  readonly #file: File;
  readonly #number: number;
  #buffer: Buffer = Buffer.allocUnsafeSlow(FIRST_BYTES);
  #filled = 0;
  /** The buffer of the last piece. */
  #other: Buffer | undefined;
  #writing: Promise<void> | undefined;
  #syncing: Promise<void> | undefined;
  #unsyncedBytes = 0;

  constructor(file: File, number: number) {
    this.#file = file;
    this.#number = number;
  }

  get full(): boolean {
    return this.#filled >= tuning.writtenPieceBytes;
  }

  /** Returns the frame's handle. */
  add(kind: number, { compression, bytes }: Packed): Buffer {
    const frame = this.#reserve(bytes.length);
    frame.set(bytes, HEADER_BYTES);
    return this.#finish(frame, kind, compression);
  }

  /** Like `add`, laying the block out in place. */
  addBlock(kind: number, block: BlockBuilder, hashes?: number[]): Buffer {
    return this.#finish(block.finish(this.#reserve(block.length), HEADER_BYTES, hashes), kind);
  }

  /** Starts to write what has been added. A failure is reported by a later call. */
  async write(): Promise<void> {
    await this.#writing;
    const buffer = this.#buffer;
    this.#writing = this.#send(buffer.subarray(0, this.#filled), this.offset - this.#filled);
    this.#writing.catch(ignore);
    this.#buffer = this.#other ?? Buffer.alloc(0);
    this.#other = buffer;
    this.#filled = 0;
  }

  /** Makes all that was added durable. */
  async sync(): Promise<void> {
    await this.write();
    await this.#writing;
    await this.#syncing;
    await this.#file.sync();
  }

  /** Waits for the calls that are under way, which would otherwise reach the next file to get this one's descriptor. */
  async close(): Promise<void> {
    await this.#writing?.catch(ignore);
    await this.#syncing?.catch(ignore);
    this.#file.close();
  }

  #reserve(payloadBytes: number): Buffer {
    const end = this.#filled + HEADER_BYTES + payloadBytes;
    if (end > this.#buffer.length) {
      const wanted = Math.min(4 * end, end + tuning.writtenPieceBytes);
      const larger = Buffer.allocUnsafeSlow(Math.max(wanted, this.#other?.length ?? 0));
      this.#buffer.copy(larger, 0, 0, this.#filled);
      this.#buffer = larger;
    }
    return this.#buffer.subarray(this.#filled, end);
  }

  #finish(frame: Buffer, kind: number, compression?: number): Buffer {
    const { length } = finishFrame(frame, this.#number, this.offset, kind, compression);
    this.#filled += length;
    this.offset += length;
    return encodeHandle(this.offset - length, length);
  }

  async #send(piece: Buffer, position: number): Promise<void> {
    await this.#file.write(piece, position);
    this.#unsyncedBytes += piece.length;
    if (this.#unsyncedBytes < tuning.unsyncedBytes) return;
    await this.#syncing;
    this.#unsyncedBytes = 0;
    this.#syncing = this.#file.sync();
    this.#syncing.catch(ignore);
  }
}
