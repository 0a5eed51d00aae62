// A read-only opener takes no lock and writes nothing. Before each read it follows the log and looks at the manifest,
// so it sees every write that was acknowledged. Files that the writer deletes stay readable through open descriptors.
import type { Backend, ChangeListener } from '../backend.ts';
import { ioFailure, WebtableError } from '../errors.ts';
import { tuning } from '../limits.ts';
import type { Directory } from './disk/directory.ts';
import { requireDatabase } from './disk/layout.ts';
import { readManifest, readStamp } from './disk/manifest.ts';
import { EmbeddedBackend, type EmbeddedOptions } from './embedded-backend.ts';
import { LogReader } from './log/log-reader.ts';
import { Tablet } from './tablet.ts';

export class Reader extends EmbeddedBackend implements Backend {
  readonly readOnly = true;
  readonly #directory: Directory;
  readonly #options: EmbeddedOptions;
  #tablet: Tablet | undefined;
  #log: LogReader | undefined;
  #stamp = '';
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
    for (let stamp = this.#stamp || readStamp(this.#directory); ; ) {
      let failure: unknown;
      try {
        if (stamp !== this.#stamp) this.#load(stamp);
        this.#log?.catchUp(this.#tablet as Tablet);
      } catch (error) {
        failure = error;
      }
      // What was read counts only if the manifest stood still meanwhile. A missing file is otherwise just a newer one.
      const after = readStamp(this.#directory);
      if (after === stamp && failure) throw ioFailure(`read ${this.#directory.path}`, failure);
      if (after === stamp) return this.#tablet as Tablet;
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

  #load(stamp: string): void {
    const manifest = readManifest(this.#directory);
    if (this.#tablet && this.#log && this.#tablet.listeners.size > 0)
      this.#finishLog(this.#tablet, this.#log, manifest.sequence);
    const behind = !this.#log || this.#log.number < manifest.log;
    const log = behind ? new LogReader(this.#directory, manifest.log) : this.#log;
    try {
      if (this.#tablet) this.#tablet.install(manifest);
      else this.#tablet = new Tablet(this.#directory, manifest, this.#options);
    } catch (error) {
      if (behind) log?.close();
      throw error;
    }
    if (behind) this.#log?.close();
    this.#log = log;
    this.#stamp = stamp;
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
