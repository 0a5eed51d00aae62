import type { ApplyOptions, Backend, CompactOptions, Guard, Mutation, PackedPuts } from '../backend.ts';
import { ioFailure } from '../errors.ts';
import { limits, tuning } from '../limits.ts';
import type { Catalog } from '../schema/catalog.ts';
import { CommitQueue } from './commit-queue.ts';
import { type Directory, fileName } from './disk/directory.ts';
import { holdsDatabase, requireDatabase, startDatabase } from './disk/layout.ts';
import { readManifest, salvageManifest } from './disk/manifest.ts';
import { WriterDirectory } from './disk/writer-directory.ts';
import { EmbeddedBackend, type EmbeddedOptions } from './embedded-backend.ts';
import { RowGuard } from './guards.ts';
import { LogWriter } from './log/log-writer.ts';
import { LoggedPuts } from './log/packed-puts.ts';
import { MergeThread } from './merge/merge-thread.ts';
import { recover } from './recovery.ts';
import { Tablet } from './tablet.ts';
import { Compactor } from './upkeep/compactor.ts';
import { Flusher } from './upkeep/flusher.ts';
import { ManifestKeeper } from './upkeep/manifest-keeper.ts';
import { Reclaimer } from './upkeep/reclaimer.ts';

/** The one opener that writes. */
export class WritableBackend extends EmbeddedBackend implements Backend {
  readonly readOnly = false;
  readonly #directory: WriterDirectory;
  readonly #tablet: Tablet;
  readonly #log: LogWriter;
  readonly #queue: CommitQueue;
  readonly #manifest: ManifestKeeper;
  readonly #thread: MergeThread;
  readonly #flusher: Flusher;
  readonly #compactor: Compactor;
  readonly #reclaimer: Reclaimer;
  readonly #unlock: () => Promise<void>;

  static async open(directory: Directory, options: EmbeddedOptions): Promise<WritableBackend> {
    // Someone else's directory, or a newer format's, is refused before the lock is put in it.
    if (!options.create) requireDatabase(directory);
    if (holdsDatabase(directory)) salvageManifest(directory);
    else await directory.make();
    const unlock = await directory.fs.lock(directory.path);
    let tablet: Tablet | undefined;
    try {
      if (!holdsDatabase(directory)) await startDatabase(directory);
      const own = new WriterDirectory(directory);
      tablet = new Tablet(own, readManifest(own), options);
      await recover(tablet);
      return new WritableBackend(own, tablet, options, unlock);
    } catch (error) {
      tablet?.close();
      await unlock();
      throw error;
    }
  }

  private constructor(
    directory: WriterDirectory,
    tablet: Tablet,
    { memtableBytes, inlineMergeBytes }: EmbeddedOptions,
    unlock: () => Promise<void>,
  ) {
    super();
    this.#directory = directory;
    this.#tablet = tablet;
    this.#unlock = unlock;
    this.#log = new LogWriter(directory, tablet.active.log);
    this.#manifest = new ManifestKeeper(tablet);
    this.#thread = new MergeThread(directory, inlineMergeBytes);
    this.#compactor = new Compactor(tablet, this.#manifest, this.#thread);
    this.#flusher = new Flusher(tablet, this.#manifest, () => this.#compactor.schedule());
    this.#queue = new CommitQueue(tablet, this.#log, () => {
      if (this.#manifest.failure) throw this.#manifest.failure;
      return tablet.active.bytes >= memtableBytes ? this.#seal(Math.min(memtableBytes, limits.batchBytes)) : undefined;
    });
    this.#reclaimer = new Reclaimer(tablet, this.#compactor, () => this.flush());
    this.#compactor.schedule();
  }

  protected current(): Tablet {
    this.#directory.verifyNowAndThen(tuning.replacementCheckMs);
    return this.#tablet;
  }

  /** This is asked for each row of a batch. The look at the directory can wait for the write or read that follows. */
  override catalog(): Catalog {
    return (this.#directory.lost ? this.current() : this.#tablet).manifest.catalog;
  }

  guard(): Guard {
    return new RowGuard(this.#queue.guards);
  }

  /** It has no `server-side updates`, so it is given only puts and deletes. */
  apply(mutations: readonly Mutation[], options: ApplyOptions): Promise<boolean> {
    return this.#queue.write(mutations, options);
  }

  packPuts(): PackedPuts {
    return new LoggedPuts();
  }

  saveCatalog(catalog: Catalog): Promise<void> {
    return this.#queue.exclusively(async () => {
      await this.#log.sync();
      await this.#manifest.update(() => ({ catalog }));
    });
  }

  async setClock(clock: number): Promise<void> {
    // The commits in the log hold the old time.
    await this.flush();
    await this.#manifest.update(({ clockResets = 0 }) => ({ clock, clockResets: clockResets + 1 }));
  }

  async flush(): Promise<void> {
    await this.#queue.exclusively(async () => {
      if (this.#tablet.active.bytes > 0) await this.#seal();
    });
    await this.#flusher.flush();
    await this.#queue.exclusively(async () => this.#log.forget(this.#tablet.manifest.log));
  }

  async compact(stores: readonly number[], options?: CompactOptions): Promise<void> {
    await this.flush();
    for (const store of stores) await this.#compactor.compact(store, options);
  }

  async close(): Promise<void> {
    try {
      await this.#reclaimer.close();
      // Flushing only makes the next opening quicker. If it fails, the log still has everything.
      if (this.#log.bytes > tuning.keptLogBytes) await this.flush().catch(() => {});
      await this.#queue.exclusively(() => this.#log.sync());
      // The writes are safe without this, which only lets a later loss be noticed.
      await this.#recordClosing().catch(() => {});
    } catch (error) {
      // There is nothing to save in a directory that has gone.
      if (!this.#directory.lost) throw error;
    } finally {
      await this.#flusher.idle();
      await this.#compactor.close();
      await this.#thread.close();
      this.#log.close();
      this.#tablet.close();
      await this.#unlock();
    }
  }

  /** A log cannot vouch for its own end, so the manifest says how far it goes. */
  async #recordClosing(): Promise<void> {
    const { manifest, active } = this.#tablet;
    if (active.sequence > (manifest.closedAt ?? 0) || manifest.lastLog !== active.log)
      await this.#manifest.update(({ clock }) => ({ clock, closedAt: active.sequence, lastLog: active.log }));
  }

  /** Starts a new memtable and log. This is where writers wait for flushes and compactions that are behind. */
  async #seal(expectedBytes?: number): Promise<void> {
    await this.#flusher.flush();
    await this.#compactor.keepUp();
    if (this.#tablet.manifest.lastLog === this.#log.number) await this.#manifest.update(() => ({ lastLog: undefined }));
    this.#log.forget(this.#tablet.manifest.log);
    try {
      await this.#log.rotate();
    } catch (error) {
      throw ioFailure(`start ${this.#tablet.directory.pathOf(fileName('log', this.#log.number + 1))}`, error);
    }
    this.#tablet.rotate(this.#log.number, expectedBytes);
    // A failure is met again, and reported, by whoever next has to wait for this flush.
    this.#flusher.flush().catch(() => {});
  }
}
