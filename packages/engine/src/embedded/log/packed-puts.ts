// The puts of a large batch, laid out as a commit has them as soon as they are made. They cost no objects, and go to the
// log in one copy.
import type { Mutation, PackedCell, PackedPuts } from '../../backend.ts';
import type { Binary } from '../../keys/binary.ts';
import { cellKey, columnOf, timestampOf } from '../../keys/cell-key.ts';
import { INTEGER_BYTES } from '../../keys/integer.ts';
import { tuning } from '../../limits.ts';
import { copyOf } from '../../slab.ts';
import { ByteReader, ByteWriter, MAX_VARINT_BYTES } from '../disk/bytes.ts';
import { PUT } from './kinds.ts';

/** Stands first in a timestamp that is not known until the commit. No real one starts with it. */
const UNSTAMPED = 0xff;

/** Chunks are used again, since memory that is new to the process costs more than filling it does. */
const spareChunks: Buffer[] = [];

export class LoggedPuts implements PackedPuts {
  count = 0;
  readonly stores = new Set<number>();
  #chunks: ByteWriter[] = [];
  #lastStore = -1;

  /** Their size in a commit. */
  get bytes(): number {
    return this.#chunks.reduce((sum, { offset }) => sum + offset, 0);
  }

  add(store: number, row: Binary, qualifier: Binary, timestamp: number | undefined, value: Buffer): void {
    const keyBytes = row.length + qualifier.length + INTEGER_BYTES;
    const out = this.#room(keyBytes + value.length + 4 * MAX_VARINT_BYTES);
    out.varint(PUT);
    out.varint(store);
    out.varint(keyBytes);
    out.binary(row);
    out.binary(qualifier);
    if (timestamp === undefined) {
      out.buffer[out.offset] = UNSTAMPED;
      out.offset += INTEGER_BYTES;
    } else {
      out.binary(cellKey('', timestamp));
    }
    out.varint(value.length);
    out.bytes(value);
    this.count++;
    if (store !== this.#lastStore) this.stores.add(store);
    this.#lastStore = store;
  }

  /** Appends them to a commit, with `now` for those that have no timestamp. */
  copyTo(out: ByteWriter, now: number): void {
    const stamp = Buffer.from(cellKey('', now), 'latin1');
    const { buffer } = out;
    const input = new ByteReader(buffer, out.offset);
    for (const chunk of this.#chunks) {
      out.bytes(chunk.buffer.subarray(0, chunk.offset));
      while (input.offset < out.offset) {
        input.varint();
        input.varint();
        input.skip(input.varint());
        const stampAt = input.offset - INTEGER_BYTES;
        if (buffer[stampAt] === UNSTAMPED)
          for (let at = 0; at < INTEGER_BYTES; at++) buffer[stampAt + at] = stamp[at] as number;
        input.skip(input.varint());
      }
    }
  }

  *cells(): Generator<PackedCell> {
    for (const { buffer, offset } of this.#chunks) {
      for (const input = new ByteReader(buffer); input.offset < offset; ) {
        input.varint();
        const store = input.varint();
        const key = input.binary(input.varint());
        const timestamp = buffer[input.offset - INTEGER_BYTES] === UNSTAMPED ? undefined : timestampOf(key);
        yield { store, column: columnOf(key), timestamp, value: copyOf(input.bytes(input.varint())) };
      }
    }
  }

  mutations(now: number): Mutation[] {
    return Array.from(this.cells(), ({ store, column, timestamp = now, value }) => {
      return { kind: 'put', store, key: cellKey(column, timestamp), value };
    });
  }

  release(): void {
    const { chunkBytes, spareChunks: most } = tuning.packedPuts;
    for (const { buffer } of this.#chunks.splice(0))
      if (buffer.length === chunkBytes && spareChunks.length < most) spareChunks.push(buffer);
  }

  #room(bytes: number): ByteWriter {
    const open = this.#chunks[this.#chunks.length - 1];
    if (open && open.offset + bytes <= open.buffer.length) return open;
    const { chunkBytes } = tuning.packedPuts;
    const spare = bytes <= chunkBytes ? spareChunks.pop() : undefined;
    const chunk = new ByteWriter(spare ?? Buffer.allocUnsafeSlow(Math.max(bytes, chunkBytes)));
    this.#chunks.push(chunk);
    return chunk;
  }
}
