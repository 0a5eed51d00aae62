import { BufferView } from '../../slab.ts';

const LEAST_CHUNK_BYTES = 4 * 1024;
/** A frame up to this size starts a chunk with room for this many like it. A larger one has a chunk of its own. */
const SHARED_FRAME_BYTES = 16 * 1024;
const FRAMES_PER_CHUNK = 16;

/** A log's commit frames, laid end to end in a few large buffers, so the garbage collector has no object for each value. */
export class Arena {
  /** The open chunk, and where the next frame goes in it. */
  words = new DataView<ArrayBufferLike>(new ArrayBuffer(0));
  filled = 0;
  readonly #chunks: ArrayBufferLike[] = [this.words.buffer];

  /** It fills `first`, which must have its memory to itself, before it allocates anything. */
  constructor(first?: Buffer) {
    if (first) this.#open(first);
  }

  /** The number of the open chunk. */
  get chunk(): number {
    return this.#chunks.length - 1;
  }

  /** Room at `filled`. It is given out again unless `filled` is moved past it. */
  room(bytes: number): Buffer {
    if (this.filled + bytes > this.words.byteLength) {
      const shared = bytes <= SHARED_FRAME_BYTES;
      this.#open(Buffer.allocUnsafeSlow(shared ? Math.max(LEAST_CHUNK_BYTES, FRAMES_PER_CHUNK * bytes) : bytes));
    }
    return this.bytesAt(this.chunk, this.filled, bytes);
  }

  bytesAt(chunk: number, offset: number, length: number): Buffer {
    return new BufferView(this.#chunks[chunk] as ArrayBufferLike, offset, length);
  }

  #open({ buffer }: Buffer): void {
    // A chunk that is empty, as when its only frame could not be written, is let go.
    if (this.filled === 0) this.#chunks.pop();
    this.#chunks.push(buffer);
    this.words = new DataView(buffer);
    this.filled = 0;
  }
}
