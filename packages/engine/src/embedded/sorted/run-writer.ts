// A run is blocks, an index of every so many blocks with a Bloom filter of their rows, and a root that lists the indexes.
// Only roots must stay in memory, so a file may be of any size.
import type { Binary } from '../../keys/binary.ts';
import { inOneColumn } from '../../keys/cell-key.ts';
import { tuning } from '../../limits.ts';
import type { Store } from '../../schema/catalog.ts';
import { FrameKind } from '../disk/frame.ts';
import { BlockBuilder } from './block.ts';
import { buildFilter } from './bloom.ts';
import { type Effort, type Packed, pack, unpacked } from './compression.ts';
import { DeltaBase } from './delta.ts';
import { NO_HANDLE } from './handle.ts';
import type { Output } from './output.ts';

/** Blocks are compressed side by side until this much waits. */
const BACKLOG_BYTES = 2 * 1024 * 1024;
const BACKLOG_BLOCKS = 16;

export class RunWriter {
  rawBytes = 0;
  readonly #output: Output;
  readonly #store: Store;
  readonly #kind: number;
  readonly #effort: Effort;
  readonly #takesDeltas: boolean;
  readonly #block = new BlockBuilder();
  readonly #index = new BlockBuilder();
  readonly #root = new BlockBuilder();
  #backlog: { lastKey: Binary; hashes: number[]; packed: Promise<Packed> }[] = [];
  #backlogBytes = 0;
  #hashes: number[] = [];
  #lastKey: Binary = '';
  #rank = 0;
  /** The block's last whole value, and the size of the block with it. */
  #base: { key: Binary; value: Buffer; entry: number; blockBytes: number; indexed?: DeltaBase } | undefined;

  constructor(output: Output, store: Store, kind: number, effort: Effort) {
    this.#effort = effort;
    this.#takesDeltas = kind === FrameKind.cells && store.compression !== 'none';
    this.#output = output;
    this.#store = store;
    this.#kind = kind;
  }

  get congested(): boolean {
    return this.#output.full || this.#backlogBytes >= BACKLOG_BYTES || this.#backlog.length >= BACKLOG_BLOCKS;
  }

  add(key: Binary, value: Buffer): void {
    const block = this.#block;
    const { least, most } = tuning.deltaBytes;
    const mostBytes = this.#effort === 'quick' ? Math.min(most, tuning.flushedDeltaBytes) : most;
    const fits = this.#takesDeltas && value.length >= least && value.length <= mostBytes;
    // Reading a column's newest version must not cost more with each older one.
    if (this.#store.compression !== 'none' && this.#rankOf(key) === tuning.versionsBesideNewest) this.#endBlock();
    else if (fits && this.#addDelta(key, value)) return;
    // A value that would fill a block starts one, so that reading it does not cost its neighbours' time too.
    if (block.bytes > 0 && Math.max(block.bytes, value.length) >= this.#store.blockBytes) this.#endBlock();
    block.add(key, value);
    this.#base = fits
      ? { key, value: block.lastValue(), entry: block.keys.length - 1, blockBytes: block.bytes }
      : undefined;
  }

  /** How many versions of its column came before it. */
  #rankOf(key: Binary): number {
    this.#rank = inOneColumn(key, this.#lastKey) ? this.#rank + 1 : 0;
    this.#lastKey = key;
    return this.#rank;
  }

  /** Deltas stay with their base, even in a full block, until they would fill another. */
  #addDelta(key: Binary, value: Buffer): boolean {
    const base = this.#base;
    if (!base || !inOneColumn(key, base.key) || this.#block.bytes - base.blockBytes >= this.#store.blockBytes)
      return false;
    base.indexed ??= new DeltaBase(base.value);
    const delta = base.indexed.deltaTo(value);
    if (!delta) return false;
    this.#block.addDelta(key, delta, base.entry);
    this.rawBytes += value.length - delta.length;
    return true;
  }

  async drain(): Promise<void> {
    for (const { lastKey, hashes, packed } of this.#backlog) {
      for (const hash of hashes) this.#hashes.push(hash);
      this.#list(lastKey, this.#output.add(this.#kind, await packed));
    }
    this.#backlog = [];
    this.#backlogBytes = 0;
    if (this.#output.full) await this.#output.write();
  }

  /** Returns the root's handle. */
  async finish(): Promise<Buffer> {
    if (this.#block.keys.length > 0) this.#endBlock();
    await this.drain();
    if (this.#index.keys.length > 0) this.#endIndex();
    return this.#root.keys.length > 0 ? this.#output.addBlock(FrameKind.index, this.#root) : NO_HANDLE;
  }

  #endBlock(): void {
    const lastKey = this.#block.keys.at(-1) as Binary;
    const hasRows = this.#kind === FrameKind.cells;
    const { compression } = this.#store;
    this.rawBytes += this.#block.length;
    if (compression === 'none') {
      this.#list(lastKey, this.#output.addBlock(this.#kind, this.#block, hasRows ? this.#hashes : undefined));
      return;
    }
    const hashes: number[] = [];
    const bytes = this.#block.finish(undefined, 0, hasRows ? hashes : undefined);
    const packed = pack(bytes, compression, this.#effort);
    // `drain` reports a failure. If the file is abandoned first, nobody needs to.
    packed.catch(() => {});
    this.#backlog.push({ lastKey, hashes, packed });
    this.#backlogBytes += bytes.length;
  }

  #list(lastKey: Binary, handle: Buffer): void {
    this.#index.add(lastKey, handle);
    if (this.#index.keys.length >= tuning.blocksPerIndex) this.#endIndex();
  }

  #endIndex(): void {
    const lastKey = this.#index.keys.at(-1) as Binary;
    const index = this.#output.addBlock(FrameKind.index, this.#index);
    const filter = this.#output.add(FrameKind.filter, unpacked(buildFilter(this.#hashes)));
    this.#root.add(lastKey, Buffer.concat([index, filter]));
    this.#hashes = [];
  }
}
