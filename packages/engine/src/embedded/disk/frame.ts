// Logs and sorted files are sequences of frames: checksum (4), magic (2), kind (1), compression (1), length (4), payload.
// The checksum is seeded with the file's number and the frame's offset, so a frame is valid only where it was written.
import { crc32 } from 'node:zlib';
import { BufferView } from '../../slab.ts';
import type { File } from './file-system.ts';

export const HEADER_BYTES = 12;

export const FrameKind = {
  commit: 1,
  synced: 2,
  sealed: 3,
  cells: 4,
  deletions: 5,
  index: 6,
  filter: 7,
  footer: 8,
} as const;

export interface Frame {
  readonly offset: number;
  readonly end: number;
  readonly checksum: number;
  readonly kind: number;
  readonly compression: number;
  readonly payload: Buffer;
}

const MAGIC = Buffer.from([0xb7, 0x57]);
const MAGIC_NUMBER = MAGIC.readUInt16LE();
const MAGIC_AT = 4;
const SEARCH_BYTES = 64 * 1024;

/** `checked` is the frame from its magic on. */
function checksum(checked: Buffer, fileNumber: number, offset: number): number {
  return crc32(checked, (Math.imul(fileNumber, 0x9e3779b1) + offset) >>> 0);
}

/** Fills in the header of `bytes`, whose payload is in place. */
export function finishFrame(bytes: Buffer, fileNumber: number, offset: number, kind: number, compression = 0): Buffer {
  bytes.writeUInt16LE(MAGIC_NUMBER, MAGIC_AT);
  bytes[6] = kind;
  bytes[7] = compression;
  bytes.writeUInt32LE(bytes.length - HEADER_BYTES, 8);
  bytes.writeUInt32LE(checksum(bytes.subarray(MAGIC_AT), fileNumber, offset), 0);
  return bytes;
}

/** Reads the frames of one file. Each method gives undefined where there is no whole, intact frame. */
export class FrameReader {
  readonly file: File;
  readonly #number: number;

  constructor(file: File, fileNumber: number) {
    this.file = file;
    this.#number = fileNumber;
  }

  /** The frame at `offset` that takes `length` bytes, in one read. */
  exactly(offset: number, length: number): Frame | undefined {
    const bytes = Buffer.allocUnsafeSlow(length);
    return this.file.read(bytes, offset) < length ? undefined : this.verify(bytes, offset, length);
  }

  /** Like `exactly`, for bytes that were read already. */
  verify(bytes: Buffer, offset: number, length: number): Frame | undefined {
    if (bytes.length < length || length < HEADER_BYTES) return undefined;
    const { buffer, byteOffset } = bytes;
    const found = checksum(new BufferView(buffer, byteOffset + MAGIC_AT, length - MAGIC_AT), this.#number, offset);
    if (bytes.readUInt32LE(0) !== found) return undefined;
    return {
      offset,
      end: offset + length,
      checksum: found,
      kind: bytes[6] as number,
      compression: bytes[7] as number,
      payload: new BufferView(buffer, byteOffset + HEADER_BYTES, length - HEADER_BYTES),
    };
  }

  at(offset: number): Frame | undefined {
    const header = Buffer.allocUnsafe(HEADER_BYTES);
    if (this.file.read(header, offset) < HEADER_BYTES || header.readUInt16LE(MAGIC_AT) !== MAGIC_NUMBER)
      return undefined;
    const kind = header.readUInt8(6);
    if (kind < FrameKind.commit || kind > FrameKind.footer) return undefined;
    const length = HEADER_BYTES + header.readUInt32LE(8);
    return length <= SEARCH_BYTES || offset + length <= this.file.size() ? this.exactly(offset, length) : undefined;
  }

  /** What the frame at `offset` gives as its checksum, unverified. */
  checksumAt(offset: number): number | undefined {
    const bytes = Buffer.allocUnsafe(MAGIC_AT);
    return this.file.read(bytes, offset) < MAGIC_AT ? undefined : bytes.readUInt32LE(0);
  }

  /** Every intact frame from `offset` on, stepping over damage. */
  *from(offset: number): Generator<Frame> {
    for (let frame = this.#search(offset); frame; frame = this.#search(frame.end)) yield frame;
  }

  #search(offset: number): Frame | undefined {
    const here = this.at(offset);
    if (here) return here;
    const chunk = Buffer.allocUnsafe(SEARCH_BYTES);
    for (let start = offset + MAGIC_AT; ; start += SEARCH_BYTES - 1) {
      const bytes = chunk.subarray(0, this.file.read(chunk, start));
      for (let found = bytes.indexOf(MAGIC); found >= 0; found = bytes.indexOf(MAGIC, found + 1)) {
        const frame = this.at(start + found - MAGIC_AT);
        if (frame) return frame;
      }
      if (bytes.length < SEARCH_BYTES) return undefined;
    }
  }
}
