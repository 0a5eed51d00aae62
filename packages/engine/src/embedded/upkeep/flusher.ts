import { storesOf } from '../../schema/catalog.ts';
import { fileName } from '../disk/directory.ts';
import type { FileEntry } from '../disk/manifest.ts';
import type { Memtable } from '../memory/memtable.ts';
import { writeMerged } from '../merge/write-merged.ts';
import type { Tablet } from '../tablet.ts';
import type { ManifestKeeper } from './manifest-keeper.ts';

/** Turns sealed memtables into sorted files, oldest first. */
export class Flusher {
  readonly #tablet: Tablet;
  readonly #manifest: ManifestKeeper;
  readonly #afterFlush: () => void;
  #running: Promise<void> | undefined;

  constructor(tablet: Tablet, manifest: ManifestKeeper, afterFlush: () => void) {
    this.#tablet = tablet;
    this.#manifest = manifest;
    this.#afterFlush = afterFlush;
  }

  /** Resolves once the memtables that are sealed now are in files. After a failure, the next call tries again. */
  async flush(): Promise<void> {
    const { log } = this.#tablet.active;
    // A flush that began earlier may fail for a reason that has passed, so only a later one's failure is reported.
    if (this.#running) await this.#running.catch(() => {});
    while (this.#oldest().log < log) await this.#start();
  }

  /** Resolves when no flush is running, whatever became of it. */
  async idle(): Promise<void> {
    while (this.#running) await this.#running.catch(() => {});
  }

  #oldest(): Memtable {
    return this.#tablet.memtables.at(-1) as Memtable;
  }

  #start(): Promise<void> {
    this.#running ??= this.#write(this.#oldest()).finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  async #write(memtable: Memtable): Promise<void> {
    const written = await this.#writeFiles(memtable);
    const { log } = this.#tablet.memtables.at(-2) as Memtable;
    await this.#manifest.update(({ files }) => ({ files: [...written, ...files], log, sequence: memtable.sequence }));
    this.#afterFlush();
  }

  /** Writes a file for each store that has anything to keep. If one fails, none is left. */
  async #writeFiles(memtable: Memtable): Promise<FileEntry[]> {
    const { directory, manifest, files, clock } = this.#tablet;
    const layers = memtable.snapshot();
    const now = clock.now();
    const written: FileEntry[] = [];
    try {
      for (const store of storesOf(manifest.catalog)) {
        const layer = layers.get(store.id);
        if (!layer) continue;
        const bottom = files.of(store.id).length === 0;
        const merge = { store, layers: [layer], bottom, now, effort: 'quick' } as const;
        const entry = await writeMerged(directory, this.#manifest.newFileNumber(), merge);
        if (entry) written.push(entry);
      }
      return written;
    } catch (error) {
      for (const { number } of written) await directory.discard(fileName('cells', number));
      throw error;
    }
  }
}
