import type { Binary } from '../../keys/binary.ts';
import { copyOf } from '../../slab.ts';
import type { Cursor, CursorUse, SortedRun } from '../layer.ts';
import { targetOf } from '../target.ts';
import type { Block } from './block.ts';
import { type BlockCache, empty, type Slot, take } from './block-cache.ts';
import { filterMayHold } from './bloom.ts';
import { IndexBlock } from './index-block.ts';
import { ReadAhead } from './read-ahead.ts';

type Shelf = (Slot<Block> | undefined)[];

/** An index, with what the cache has of the blocks that it lists: whole ones, and the keys of large compressed ones. */
export class Index extends IndexBlock {
  blocks: Shelf | undefined;
  keys: Shelf | undefined;
}

/** A root's entry has the handle of an index, and then that of its filter. */
const FILTER = 1;

/** The file that a run is in. */
export interface BlockSource {
  readonly cache: BlockCache;
  /** The payload of the frame that a handle in the root points to. */
  follow(root: IndexBlock, entry: number, handle?: number): Buffer;
  /** The block that an entry of an index points to. */
  block(index: Index, entry: number, use?: CursorUse, ahead?: ReadAhead): Block;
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
  #index: Index | undefined;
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

  get copiesValue(): boolean {
    return this.#source.isLent(this.#block as Block);
  }

  value(): Buffer {
    const value = (this.#block as Block).value(this.#inBlock);
    return this.copiesValue ? copyOf(value) : value;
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
    } else if (this.#inIndex + 1 < (this.#index as Index).count) {
      this.#inBlock = 0;
      this.key = this.#enterBlock(this.#inIndex + 1).key(0);
    } else {
      this.seek(`${this.key}\x00`);
    }
  }

  #enterIndex(inRoot: number): Index {
    if (inRoot !== this.#inRoot) {
      this.#index = this.#run.index(inRoot, this.#use);
      this.#inRoot = inRoot;
      this.#inIndex = -1;
    }
    return this.#index as Index;
  }

  #enterBlock(inIndex: number): Block {
    if (inIndex !== this.#inIndex) {
      this.#blocksInOrder = inIndex === this.#inIndex + 1 ? this.#blocksInOrder + 1 : 0;
      if (this.#blocksInOrder <= 2) this.#ahead = undefined;
      else this.#ahead ??= new ReadAhead(this.#use === 'bulk');
      this.#block = this.#source.block(this.#index as Index, inIndex, this.#use, this.#ahead);
      this.#inIndex = inIndex;
    }
    return this.#block as Block;
  }
}

/** The cells or the deletions of a sorted file. */
export class FileRun implements SortedRun {
  readonly root: IndexBlock;
  readonly #source: BlockSource;
  /** For each entry of the root. */
  readonly #indexes: (Slot<Index> | undefined)[];
  readonly #filters: (Slot<Buffer> | undefined)[];

  constructor(source: BlockSource, root: IndexBlock) {
    this.#source = source;
    this.root = root;
    this.#indexes = new Array(root.count).fill(undefined);
    this.#filters = new Array(root.count).fill(undefined);
  }

  cursor(use?: CursorUse): Cursor {
    return new FileCursor(this.#source, this, use);
  }

  index(entry: number, use?: CursorUse): Index {
    const cached = take(this.#indexes[entry]);
    if (cached) return cached;
    const index = new Index(this.#source.follow(this.root, entry));
    if (use !== 'bulk') this.#indexes[entry] = this.#source.cache.add(index, index.bytes);
    return index;
  }

  before(key: Binary): Binary | undefined {
    const { root } = this;
    const inRoot = root.find(key);
    if (inRoot < root.count) {
      const index = this.index(inRoot);
      const inIndex = index.find(key);
      const block = inIndex < index.count ? this.#source.block(index, inIndex) : undefined;
      const inBlock = block?.find(key);
      if (inBlock) return block?.key(inBlock - 1);
      if (inIndex > 0) return index.key(inIndex - 1);
    }
    return inRoot > 0 ? root.key(inRoot - 1) : undefined;
  }

  /** The last key of the first block that ends after this byte of the file, if any does. */
  keyNear(position: number): Binary | undefined {
    const endsAfter = (index: IndexBlock, entry: number): boolean =>
      index.offset(entry) + index.length(entry) > position;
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

  /** Frees the run's cached filters and indexes, and the blocks that those list. */
  uncache(): void {
    for (const slot of this.#indexes) {
      slot?.item?.blocks?.forEach(empty);
      slot?.item?.keys?.forEach(empty);
      empty(slot);
    }
    this.#filters.forEach(empty);
  }

  #readFilter(entry: number): Buffer {
    const filter = this.#source.follow(this.root, entry, FILTER);
    this.#filters[entry] = this.#source.cache.add(filter, filter.length);
    return filter;
  }
}
