// A read-only opener takes no lock and writes nothing. Before each read it follows the log and looks at the manifest,
// so it sees every write that was acknowledged. Files that the writer deletes stay readable through open descriptors.
//
// If the directory has been replaced, what it holds is of another database, so it lets go of all of it and starts again.
import { isDeepStrictEqual } from 'node:util';
import type { Backend, ChangeListener } from '../backend.ts';
import { ioFailure, WebtableError } from '../errors.ts';
import { EARLIEST } from '../keys/cell-key.ts';
import { tuning } from '../limits.ts';
import { type Directory, MANIFEST } from './disk/directory.ts';
import { holdsDatabase, requireDatabase } from './disk/layout.ts';
import { type Manifest, readManifest, readStamp } from './disk/manifest.ts';
import { EmbeddedBackend, type EmbeddedOptions } from './embedded-backend.ts';
import { LogReader } from './log/log-reader.ts';
import { Tablet } from './tablet.ts';

export class ReadOnlyBackend extends EmbeddedBackend implements Backend {
  readonly readOnly = true;
  readonly #directory: Directory;
  readonly #options: EmbeddedOptions;
  #tablet: Tablet | undefined;
  #log: LogReader | undefined;
  #stamp: string | undefined;
  #stored: Manifest | undefined;
  #timesReplaced: number | undefined;
  #lookedAtMs = 0;
  #poll: NodeJS.Timeout | undefined;

  constructor(directory: Directory, options: EmbeddedOptions) {
    super();
    requireDatabase(directory);
    this.#directory = directory;
    this.#options = options;
    try {
      this.current();
    } catch (error) {
      void this.close();
      throw error;
    }
  }

  protected current(): Tablet {
    for (let stamp = this.#stamp ?? readStamp(this.#directory), looks = this.#isLookDue(); ; ) {
      let failure: unknown;
      try {
        if (stamp !== this.#stamp || looks || this.#log?.isRewritten()) this.#load(stamp);
        const tablet = this.#tablet as Tablet;
        this.#log?.catchUp(tablet, tablet.manifest);
      } catch (error) {
        failure = error;
      }
      // What was read counts only if the manifest stood still meanwhile. A missing file is otherwise just a newer one.
      const after = readStamp(this.#directory);
      if (after === stamp && !failure) return this.#tablet as Tablet;
      if (after === stamp) {
        // The files may be in the middle of being copied, so the next read looks at them all.
        this.#lookedAtMs = -Infinity;
        throw ioFailure(`read ${this.#directory.path}`, failure);
      }
      stamp = after;
    }
  }

  override subscribe(listener: ChangeListener): () => void {
    const unsubscribe = super.subscribe(listener);
    this.#poll ??= setInterval(() => this.#look(), tuning.watchPollMs);
    return unsubscribe;
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    this.#log?.close();
    this.#tablet?.close();
  }

  guard = (): never => this.#refuse();
  apply = (): never => this.#refuse();
  saveCatalog = (): never => this.#refuse();
  setClock = (): never => this.#refuse();
  flush = (): never => this.#refuse();
  compact = (): never => this.#refuse();

  #refuse(): never {
    throw new WebtableError('READ_ONLY', `${this.#directory.path} was opened read-only.`);
  }

  #isLookDue(): boolean {
    return performance.now() - this.#lookedAtMs >= tuning.replacementCheckMs;
  }

  #load(stamp: string): void {
    const manifest = stamp === this.#stamp && this.#stored ? this.#stored : this.#readManifest();
    if (this.#isReplacedBy(manifest)) {
      // A writer may have moved on since the manifest was read, and then the caller tries again.
      if (readStamp(this.#directory) !== stamp) return;
      this.#startAgain();
    }
    if (stamp !== this.#stamp) this.#install(manifest);
    [this.#stamp, this.#stored, this.#lookedAtMs] = [stamp, manifest, performance.now()];
  }

  #readManifest(): Manifest {
    if (!this.#directory.status(MANIFEST) && !holdsDatabase(this.#directory)) {
      this.#startAgain();
      throw new WebtableError(
        'NOT_FOUND',
        `The database at ${this.#directory.path} has been removed. It is read again as soon as one is there.`,
      );
    }
    return readManifest(this.#directory);
  }

  /** Whether `manifest` and the files beside it cannot have come from a writer of the database that is held. */
  #isReplacedBy(manifest: Manifest): boolean {
    const held = this.#stored;
    if (!held || !this.#tablet || !this.#log) return false;
    if (manifest.id !== held.id || manifest.generation < held.generation || manifest.log < held.log) return true;
    if (manifest.generation === held.generation && !isDeepStrictEqual(manifest, held)) return true;
    return this.#log.isRewritten() || this.#log.isReplaced(manifest) || this.#tablet.files.hasReplacedFile();
  }

  #startAgain(): void {
    if (!this.#tablet) return;
    const replaced = `${this.#directory.path} has been removed or replaced`;
    this.#tablet.endListeners(new WebtableError('WATCH_LAGGED', `${replaced}. Watch again, then scan.`));
    this.#tablet.close(new WebtableError('SNAPSHOT_EXPIRED', `${replaced} since this read began. Read it again.`));
    this.#log?.close();
    [this.#tablet, this.#log, this.#stamp] = [undefined, undefined, undefined];
    this.#options.clock.restartAt(EARLIEST);
    this.#timesReplaced = (this.#timesReplaced ?? 0) + 1;
  }

  #install(stored: Manifest): void {
    const manifest = { ...stored, catalog: { ...stored.catalog, timesReplaced: this.#timesReplaced } };
    if (this.#tablet && this.#log && this.#tablet.listeners.size > 0)
      this.#finishLog(this.#tablet, this.#log, manifest.sequence);
    const behind = !this.#log || this.#log.number < manifest.log;
    const log = behind ? new LogReader(this.#directory, manifest) : this.#log;
    try {
      if (this.#tablet) this.#tablet.install(manifest);
      else this.#tablet = new Tablet(this.#directory, manifest, this.#options);
    } catch (error) {
      if (behind) log?.close();
      throw error;
    }
    if (behind) this.#log?.close();
    this.#log = log;
  }

  /** Gives watchers what is left of a log that is about to be dropped, or tells them what they missed. */
  #finishLog(tablet: Tablet, log: LogReader, sequence: number): void {
    log.advance(tablet);
    if (tablet.active.sequence >= sequence) return;
    tablet.endListeners(
      new WebtableError(
        'WATCH_LAGGED',
        'The writer discarded its log before this watcher had read it. Watch again, then scan.',
      ),
    );
  }

  #look(): void {
    try {
      if (this.current().listeners.size > 0) return;
    } catch (error) {
      this.#tablet?.endListeners(error as Error);
    }
    clearInterval(this.#poll);
    this.#poll = undefined;
  }
}
