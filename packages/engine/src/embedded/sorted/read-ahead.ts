import { BufferView } from '../../slab.ts';

const FIRST_BYTES = 16 * 1024;
/** Pieces are small because a row that a caller keeps holds on to the piece that it was read in. */
const MAX_BYTES = 64 * 1024;

/** Reads a file forwards in pieces that grow, so that a scan makes one call for many blocks. */
export class ReadAhead {
  readonly #overwrites: boolean;
  #memory: ArrayBufferLike = new ArrayBuffer(0);
  /** The part of the file that it holds. */
  #offset = 0;
  #end = 0;

  /** With `overwrites`, bytes are good until the next read. In a merge, new pieces would outlive the young generation. */
  constructor(overwrites: boolean) {
    this.#overwrites = overwrites;
  }

  /** There are fewer bytes only at the end of the file. */
  read(file: { readRaw(into: Buffer, offset: number): Buffer }, offset: number, length: number): Buffer {
    if (offset < this.#offset || offset + length > this.#end) {
      const wanted = Math.min(MAX_BYTES, Math.max(FIRST_BYTES, 2 * (this.#end - this.#offset)));
      const bytes = 2 * length > wanted ? length : wanted;
      const fits = this.#overwrites && bytes <= this.#memory.byteLength;
      const piece = fits ? new BufferView(this.#memory, 0, bytes) : Buffer.allocUnsafeSlow(bytes);
      this.#end = offset + file.readRaw(piece, offset).length;
      this.#memory = piece.buffer;
      this.#offset = offset;
    }
    return new BufferView(this.#memory, offset - this.#offset, Math.min(length, this.#end - offset));
  }
}
