// The lock keeps other writers out, but not a person who restores a backup. A writer that went on would append to a
// deleted log, or overwrite the restored files. So it looks before each change, and stops for good once they are not its own.
import { performance } from 'node:perf_hooks';
import { ioFailure, WebtableError } from '../../errors.ts';
import { Directory, MANIFEST } from './directory.ts';
import { headOf, readHead } from './manifest.ts';

/** A directory that refuses every change once it has been removed or replaced under its writer. */
export class WriterDirectory extends Directory {
  #failure: WebtableError | undefined;
  /** How the manifest starts: in two ways while it is being replaced. */
  #heads: (string | undefined)[];
  #manifestVersion: string | undefined;
  #log: { readonly name: string; readonly inode: number | undefined } | undefined;
  #lookedAtMs = 0;

  constructor(directory: Directory) {
    super(directory.fs, directory.path);
    this.#heads = [readHead(this)];
  }

  /** Names the log that the writer has just opened. */
  useLog(name: string): void {
    this.#log = { name, inode: this.status(name)?.inode };
  }

  /** Throws unless the manifest and the log are as the writer left them. */
  verify(logBytes?: number): void {
    try {
      if (!this.#failure && this.#hasManifest() && this.#hasLog(logBytes)) return;
    } catch (error) {
      throw ioFailure(`look in ${this.path}`, error);
    }
    this.#failure ??= new WebtableError(
      'IO_FAILED',
      `${this.path} was removed, replaced or altered while this process was writing to it. Nothing more is read or written until the database is reopened.`,
    );
    throw this.#failure;
  }

  /** For calls that take less time than a look does: it looks only if it has not done so within `everyMs`. */
  verifyNowAndThen(everyMs: number, logBytes?: number): void {
    if (!this.#failure && performance.now() - this.#lookedAtMs < everyMs) return;
    this.verify(logBytes);
    this.#lookedAtMs = performance.now();
  }

  /** Whether it has been found to be no longer the writer's. */
  get lost(): boolean {
    return this.#failure !== undefined;
  }

  override async replace(name: string, bytes: Buffer): Promise<void> {
    if (name === MANIFEST) this.#heads = [this.#heads[0], headOf(bytes)];
    await super.replace(name, bytes);
    if (name === MANIFEST) this.#heads = [headOf(bytes)];
  }

  protected override beforeChange(): void {
    this.verify();
  }

  #hasManifest(): boolean {
    const version = this.versionOf(MANIFEST);
    if (version === undefined) return false;
    if (version !== this.#manifestVersion && !this.#heads.includes(readHead(this))) return false;
    this.#manifestVersion = version;
    return true;
  }

  #hasLog(bytes: number | undefined): boolean {
    if (!this.#log) return true;
    const status = this.status(this.#log.name);
    return status !== undefined && status.inode === this.#log.inode && status.size === (bytes ?? status.size);
  }
}
