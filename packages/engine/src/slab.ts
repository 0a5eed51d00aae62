// Small buffers, cut from a larger one. It is like Node's own pool, but with room for enough values that allocating it is
// not most of their cost.

const SLAB_BYTES = 32 * 1024;
/** Anything longer has a buffer of its own. */
const MOST_SHARED_BYTES = SLAB_BYTES / 4;

/** What `subarray` calls in the end, after looking up a buffer's memory, which takes as long again. */
export const BufferView = (Buffer as unknown as Record<symbol, unknown>)[Symbol.species] as new (
  memory: ArrayBufferLike,
  offset: number,
  length: number,
) => Buffer;

let slab = Buffer.alloc(0);
let memory = slab.buffer;
let filled = 0;

function makeRoom(bytes: number): void {
  if (filled + bytes <= slab.length) return;
  slab = Buffer.allocUnsafeSlow(SLAB_BYTES);
  memory = slab.buffer;
  filled = 0;
}

/** Takes what was just written to the slab. */
function claim(length: number): Buffer {
  const start = filled;
  // Aligned, so that a caller may lay a typed array over it.
  filled = (start + length + 7) & ~7;
  return new BufferView(memory, start, length);
}

export function copyOf(bytes: Buffer): Buffer {
  if (bytes.length > MOST_SHARED_BYTES) return Buffer.from(bytes);
  makeRoom(bytes.length);
  slab.set(bytes, filled);
  return claim(bytes.length);
}

export function utf8Of(text: string): Buffer {
  // A UTF-16 unit takes three bytes at most.
  const mostBytes = 3 * text.length;
  if (mostBytes > MOST_SHARED_BYTES) return Buffer.from(text);
  makeRoom(mostBytes);
  return claim(slab.write(text, filled));
}

/** The bytes in memory of their own. A view keeps all of its buffer alive, which a cache would not count. */
export function ownBuffer(bytes: Buffer): Buffer {
  if (bytes.length === bytes.buffer.byteLength) return bytes;
  const own = Buffer.allocUnsafeSlow(bytes.length);
  own.set(bytes);
  return own;
}
