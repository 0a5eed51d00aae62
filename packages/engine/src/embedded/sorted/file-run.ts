import type { Binary } from '../../keys/binary.ts';
import { copyOf } from '../../slab.ts';
import type { Cursor, CursorUse, SortedRun } from '../layer.ts';
import { targetOf } from '../target.ts';
import { Block } from './block.ts';
import { type BlockCache, type Slot, take } from './block-cache.ts';
import { filterMayHold } from './bloom.ts';
import { HANDLE_BYTES, lengthOf, offsetOf } from './handle.ts';
import { IndexBlock } from './index-block.ts';
import { ReadAhead } from './read-ahead.ts';

/** The file that a run is in. */
export interface BlockSource {
  readonly cache: BlockCache;
  /** The payload of the frame whose handle is at `at` in a block. */
  follow(block: Block, at: number): Buffer;
  /** The block that an entry of an index points to. */
  block(index: Block, entry: number, use?: CursorUse, ahead?: ReadAhead): Block;
  /** Whether a block lies in the buffer that is lent to brief cursors. */
  isLent(block: Block): boolean;
  damaged(how: string): Error;
}

/** In the root and in an index, an entry's key is the last key under it. */
class FileCursor implements Cursor {
  key: Binary | undefined;
  readonly #source: BlockSource;
  readonly #run: FileRun;
  readonly #use: CursorUse | undefined;
  #index: Block | undefined;
  #block: Block | undefined;
  #inRoot = -1;
  #inIndex = -1;
  #inBlock = 0;
  #blocksInOrder = 0;
  #ahead: ReadAhead | undefined;

  constructor(source: BlockSource, run: FileRun, use: CursorUse | undefined) {
    this.#source = source;
    this.#run = run;
    this.#use = use;
  }

  value(): Buffer {
    const block = this.#block as Block;
    const value = block.value(this.#inBlock);
    return this.#source.isLent(block) ? copyOf(value) : value;
  }

  seek(key: Binary): void {
    const { root } = this.#run;
    const inRoot = root.find(key);
    if (inRoot === root.count) {
      this.key = undefined;
      return;
    }
    const block = this.#enterBlock(this.#enterIndex(inRoot).find(key));
    this.#inBlock = block.find(key);
    // Checksums do not show this if another database's file has been copied over this one.
    if (this.#inBlock === block.count) throw this.#source.damaged('a block does not match its index');
    this.key = block.key(this.#inBlock);
  }

  next(): void {
    const block = this.#block as Block;
    if (++this.#inBlock < block.count) {
      this.key = block.key(this.#inBlock);
    } else if (this.#inIndex + 1 < (this.#index as Block).count) {
      this.#inBlock = 0;
      this.key = this.#enterBlock(this.#inIndex + 1).key(0);
    } else {
      this.seek(`${this.key}\x00`);
    }
  }

  #enterIndex(inRoot: number): Block {
    if (inRoot !== this.#inRoot) {
      this.#index = this.#run.index(inRoot, this.#use);
      this.#inRoot = inRoot;
      this.#inIndex = -1;
    }
    return this.#index as Block;
  }

  #enterBlock(inIndex: number): Block {
    if (inIndex !== this.#inIndex) {
      this.#blocksInOrder = inIndex === this.#inIndex + 1 ? this.#blocksInOrder + 1 : 0;
      if (this.#blocksInOrder <= 2) this.#ahead = undefined;
      else this.#ahead ??= new ReadAhead();
      this.#block = this.#source.block(this.#index as Block, inIndex, this.#use, this.#ahead);
      this.#inIndex = inIndex;
    }
    return this.#block as Block;
  }
}

/** The cells or the deletions of a sorted file. */
export class FileRun implements SortedRun {
  readonly root: Block;
  readonly #source: BlockSource;
  /** For each entry of the root. */
  readonly #indexes: (Slot<Block> | undefined)[];
  readonly #filters: (Slot<Buffer> | undefined)[];

  constructor(source: BlockSource, root: Block) {
    this.#source = source;
    this.root = root;
    this.#indexes = new Array(root.count).fill(undefined);
    this.#filters = new Array(root.count).fill(undefined);
  }

  cursor(use?: CursorUse): Cursor {
    return new FileCursor(this.#source, this, use);
  }

  index(entry: number, use?: CursorUse): Block {
    const cached = take(this.#indexes[entry]);
    if (cached) return cached;
    const payload = this.#source.follow(this.root, this.root.valueAt(entry));
    if (use === 'bulk') return new Block(payload);
    const index = new IndexBlock(payload);
    this.#indexes[entry] = this.#source.cache.add(index, index.bytes);
    return index;
  }

  before(key: Binary): Binary | undefined {
    let best: Binary | undefined;
    let block = this.root;
    for (let depth = 0; ; depth++) {
      const at = block.find(key);
      if (at > 0) best = block.key(at - 1);
      if (depth === 2 || at === block.count) return best;
      block = depth === 0 ? this.index(at) : this.#source.block(block, at);
    }
  }

  /** The last key of the first block that ends after this byte of the file, if any does. */
  keyNear(position: number): Binary | undefined {
    const endsAfter = (block: Block, entry: number): boolean =>
      offsetOf(block.payload, block.valueAt(entry)) + lengthOf(block.payload, block.valueAt(entry)) > position;
    let inRoot = 0;
    while (inRoot < this.root.count && !endsAfter(this.root, inRoot)) inRoot++;
    if (inRoot === this.root.count) return undefined;
    const index = this.index(inRoot, 'bulk');
    let inIndex = 0;
    while (inIndex < index.count - 1 && !endsAfter(index, inIndex)) inIndex++;
    return index.key(inIndex);
  }

  mayHold(_row: Binary, key: Binary): boolean {
    const at = this.root.find(key);
    if (at === this.root.count) return false;
    return filterMayHold(take(this.#filters[at]) ?? this.#readFilter(at), targetOf(key).rowHash);
  }

  #readFilter(entry: number): Buffer {
    const filter = this.#source.follow(this.root, this.root.valueAt(entry) + HANDLE_BYTES);
    this.#filters[entry] = this.#source.cache.add(filter, filter.length);
    return filter;
  }
}
