import type { Binary } from '../../keys/binary.ts';
import { timestampOf } from '../../keys/cell-key.ts';
import { tuning } from '../../limits.ts';
import type { Store } from '../../schema/catalog.ts';
import { type Directory, fileName } from '../disk/directory.ts';
import { FrameKind } from '../disk/frame.ts';
import type { FileEntry } from '../disk/manifest.ts';
import { spanAround } from './chain.ts';
import { type Effort, unpacked } from './compression.ts';
import { Output } from './output.ts';
import { RunWriter } from './run-writer.ts';

/** Writes one sorted file: a run of cells and one of deletions. Add entries in order, and `drain` whenever it is `congested`. */
export class SortedFileWriter {
  readonly #directory: Directory;
  readonly #number: number;
  readonly #store: Store;
  readonly #inode: number | undefined;
  readonly #output: Output;
  readonly #cells: RunWriter;
  readonly #deletions: RunWriter;
  #oldest = Infinity;
  #newest = -Infinity;
  #firstKey: Binary | undefined;
  #lastKey: Binary = '';

  constructor(directory: Directory, number: number, store: Store, effort: Effort = 'fair') {
    this.#directory = directory;
    this.#number = number;
    this.#store = store;
    // A merge on another thread may not know that the directory was replaced, so it touches no file but its own.
    const file = directory.create(fileName('cells', number), 'create-new');
    this.#inode = directory.status(fileName('cells', number))?.inode;
    this.#output = new Output(file, number);
    this.#cells = new RunWriter(this.#output, store, FrameKind.cells, effort);
    this.#deletions = new RunWriter(this.#output, store, FrameKind.deletions, effort);
  }

  get congested(): boolean {
    return this.#cells.congested || this.#deletions.congested;
  }

  addCell(key: Binary, value: Buffer): void {
    const timestamp = timestampOf(key);
    if (timestamp < this.#oldest) this.#oldest = timestamp;
    if (timestamp > this.#newest) this.#newest = timestamp;
    this.#firstKey ??= key;
    this.#lastKey = key;
    this.#cells.add(key, value);
  }

  addDeletion(end: Binary, start: Buffer): void {
    this.#deletions.add(end, start);
  }

  async drain(): Promise<void> {
    await this.#cells.drain();
    await this.#deletions.drain();
  }

  /** Makes the file durable. If nothing was added there is no file, and no entry. */
  async finish(): Promise<FileEntry | undefined> {
    const roots = [await this.#cells.finish(), await this.#deletions.finish()];
    const rawBytes = this.#cells.rawBytes + this.#deletions.rawBytes;
    if (rawBytes === 0) {
      await this.abandon();
      return undefined;
    }
    this.#output.add(FrameKind.footer, unpacked(Buffer.concat(roots)));
    await this.#output.sync();
    await this.#output.close();
    const timestamps = this.#cells.rawBytes > 0 ? ([this.#oldest, this.#newest] as const) : undefined;
    const chains = this.#deletions.rawBytes === 0 && rawBytes >= tuning.chainedFileBytes;
    const span = chains ? spanAround(this.#firstKey as Binary, this.#lastKey) : undefined;
    return {
      number: this.#number,
      store: this.#store.id,
      storedBytes: this.#output.offset,
      rawBytes,
      timestamps,
      span,
    };
  }

  async abandon(): Promise<void> {
    await this.#output.close();
    await this.#directory.discard(fileName('cells', this.#number), this.#inode);
  }
}
