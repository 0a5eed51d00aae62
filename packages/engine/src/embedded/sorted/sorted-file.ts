import { ioFailure, type WebtableError } from '../../errors.ts';
import { BufferView } from '../../slab.ts';
import { type Directory, fileName } from '../disk/directory.ts';
import type { FileStatus } from '../disk/file-system.ts';
import { type Frame, FrameReader } from '../disk/frame.ts';
import type { FileEntry } from '../disk/manifest.ts';
import { Unfetched } from '../disk/reads.ts';
import type { CursorUse, Layer } from '../layer.ts';
import { Block } from './block.ts';
import { type BlockCache, take } from './block-cache.ts';
import { unpack, unpackHead } from './compression.ts';
import { type BlockSource, FileRun, type Index } from './file-run.ts';
import { FOOTER_BYTES, HANDLE_BYTES, lengthOf, offsetOf } from './handle.ts';
import { IndexBlock } from './index-block.ts';
import type { ReadAhead } from './read-ahead.ts';

const QUICK_BYTES = 32 * 1024;

type Runs = Record<'cells' | 'deletions', FileRun | undefined>;

/** An open sorted file. It stays readable after a writer deletes it, until its last user releases it. */
export class SortedFile implements Layer, BlockSource {
  readonly entry: FileEntry;
  readonly timestamps: Layer['timestamps'];
  readonly cache: BlockCache;
  readonly #directory: Directory;
  readonly #status: FileStatus | undefined;
  readonly #frames: FrameReader;
  #runs: Runs | undefined;
  #users = 0;
  /** The buffer for brief cursors, since a new one costs more than reading into it does, and the block that it holds. */
  #memory = new ArrayBuffer(0);
  #lent: Block | undefined;
  #lentOffset = -1;

  constructor(directory: Directory, entry: FileEntry, cache: BlockCache) {
    this.entry = entry;
    this.timestamps = entry.timestamps;
    this.#directory = directory;
    this.#status = directory.status(fileName('cells', entry.number));
    this.#frames = new FrameReader(directory.require(fileName('cells', entry.number)), entry.number);
    this.cache = cache;
  }

  get cells(): FileRun | undefined {
    return (this.#runs ?? this.#readRoots()).cells;
  }

  get deletions(): FileRun | undefined {
    return (this.#runs ?? this.#readRoots()).deletions;
  }

  /** Whether its name now stands for other bytes, which is never a writer's doing. */
  isReplaced(): boolean {
    const [then, now] = [this.#status, this.#directory.status(fileName('cells', this.entry.number))];
    if (!now) return false;
    return now.inode !== then?.inode || now.size !== then.size || now.modifiedMs !== then.modifiedMs;
  }

  retain(): void {
    this.#users++;
  }

  release(): void {
    if (--this.#users > 0) return;
    // Or a small database that is often compacted would fill the cache with the blocks of files that are gone.
    this.#runs?.cells?.uncache();
    this.#runs?.deletions?.uncache();
    this.#frames.file.close();
  }

  follow(root: IndexBlock, entry: number, handle?: number): Buffer {
    return this.#frame(root.offset(entry, handle), root.length(entry, handle)).payload;
  }

  /**
   * A block that is quick to read again enters the cache only when it is missed twice, and never from a scan. Otherwise
   * scattered reads would push out the indexes, and make the garbage collector promote every block only to drop it.
   */
  block(index: Index, entry: number, use?: CursorUse, ahead?: ReadAhead): Block {
    const known = take(index.blocks?.[entry]) ?? (use === 'keys' ? take(index.keys?.[entry]) : undefined);
    if (known) return known;
    const offset = index.offset(entry);
    if (offset === this.#lentOffset && use === 'brief') return this.#lent as Block;

    const length = index.length(entry);
    const once = length <= QUICK_BYTES && !ahead && !this.cache.missedAgain(this.entry.number, offset);
    const lends = once && use === 'brief';
    const frame = this.#frame(offset, length, ahead, lends ? this.#takeBack(length) : undefined);
    const head = use === 'keys' ? unpackHead(frame) : undefined;
    const keys = head && Block.ofKeys(head);
    if (keys) return this.#keep(index, 'keys', entry, keys);

    const block = new Block(unpack(frame));
    const plain = block.payload === frame.payload;
    if (plain && lends) {
      this.#lent = block;
      this.#lentOffset = offset;
    }
    return use === 'bulk' || (plain && (once || ahead)) ? block : this.#keep(index, 'blocks', entry, block);
  }

  isLent(block: Block): boolean {
    return block === this.#lent;
  }

  /** The file's bytes from `offset`, as many as fit. */
  readRaw(into: Buffer, offset: number): Buffer {
    const count = this.#directory.reads.read(this.#frames.file, into, offset);
    return count < into.length ? into.subarray(0, count) : into;
  }

  damaged(how: string): WebtableError {
    return this.#directory.damaged(fileName('cells', this.entry.number), how);
  }

  #keep(index: Index, shelf: 'blocks' | 'keys', entry: number, block: Block): Block {
    index[shelf] ??= new Array(index.count).fill(undefined);
    index[shelf][entry] = this.cache.add(block, block.bytes);
    return block;
  }

  #takeBack(length: number): Buffer {
    this.#lentOffset = -1;
    if (this.#memory.byteLength < length) this.#memory = new ArrayBuffer(length);
    return new BufferView(this.#memory, 0, length);
  }

  #readRoots(): Runs {
    const footer = this.#frame(this.entry.storedBytes - FOOTER_BYTES, FOOTER_BYTES).payload;
    const run = (handle: Buffer): FileRun | undefined =>
      lengthOf(handle)
        ? new FileRun(this, new IndexBlock(this.#frame(offsetOf(handle), lengthOf(handle)).payload))
        : undefined;
    this.#runs = { cells: run(footer), deletions: run(footer.subarray(HANDLE_BYTES)) };
    return this.#runs;
  }

  #frame(offset: number, length: number, ahead?: ReadAhead, into?: Buffer): Frame {
    let frame: Frame | undefined;
    try {
      const bytes = ahead
        ? ahead.read(this, offset, length)
        : this.readRaw(into ?? Buffer.allocUnsafeSlow(length), offset);
      frame = this.#frames.verify(bytes, offset, length);
    } catch (error) {
      if (error instanceof Unfetched) throw error;
      throw ioFailure(`read ${this.#directory.pathOf(fileName('cells', this.entry.number))}`, error);
    }
    if (frame) return frame;
    throw this.damaged(`the block at byte ${offset} fails its checksum`);
  }
}
