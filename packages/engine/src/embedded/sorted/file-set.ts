import type { Directory } from '../disk/directory.ts';
import type { FileEntry } from '../disk/manifest.ts';
import type { Layer } from '../layer.ts';
import type { BlockCache } from './block-cache.ts';
import { layersOf } from './chain.ts';
import { SortedFile } from './sorted-file.ts';

interface Lineage {
  readonly directory: Directory;
  readonly cache: BlockCache;
  /** Every set of this database that is still in use. */
  readonly sets: Set<FileSet>;
}

/** The open files of one manifest. They stay open while any view or compaction uses the set. */
export class FileSet {
  closed = false;
  /** What its views throw once it is closed, unless it was closed with the database. */
  closedBy: Error | undefined;
  readonly #lineage: Lineage;
  readonly #byNumber = new Map<number, SortedFile>();
  readonly #byStore = new Map<number, SortedFile[]>();
  readonly #layers = new Map<number, Layer[]>();
  #users = 1;

  constructor(lineage: Lineage, entries: readonly FileEntry[], open?: ReadonlyMap<number, SortedFile>) {
    this.#lineage = lineage;
    lineage.sets.add(this);
    try {
      for (const entry of entries) {
        const file = open?.get(entry.number) ?? new SortedFile(lineage.directory, entry, lineage.cache);
        file.retain();
        this.#byNumber.set(entry.number, file);
        this.#byStore.set(entry.store, [...this.of(entry.store), file]);
      }
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  /** A set for a later manifest, which shares the files that are in both. */
  next(entries: readonly FileEntry[]): FileSet {
    return new FileSet(this.#lineage, entries, this.#byNumber);
  }

  /** A store's files, newest first. */
  of(store: number): readonly SortedFile[] {
    return this.#byStore.get(store) ?? [];
  }

  /** The same, with those that form a chain as one. */
  layers(store: number): readonly Layer[] {
    const layers = this.#layers.get(store) ?? layersOf(this.of(store));
    this.#layers.set(store, layers);
    return layers;
  }

  hasReplacedFile(): boolean {
    return [...this.#byNumber.values()].some((file) => file.isReplaced());
  }

  retain(): void {
    this.#users++;
  }

  release(): void {
    if (--this.#users === 0) this.#close();
  }

  /** Closes this set and every older one, in use or not. */
  closeAll(reason?: Error): void {
    for (const set of this.#lineage.sets) {
      set.closedBy = reason;
      set.#close();
    }
  }

  #close(): void {
    if (this.closed) return;
    this.closed = true;
    this.#lineage.sets.delete(this);
    for (const file of this.#byNumber.values()) file.release();
  }
}
