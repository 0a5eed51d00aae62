// Logs form a chain: each but the last ends in a `sealed` frame. After every sync comes a `synced` frame, which vouches
// for all before it, in earlier logs too. That is how recovery tells a torn tail from damage.
// Calls must not overlap; the commit queue sees to that.
import { performance } from 'node:perf_hooks';
import { ioFailure, type WebtableError } from '../../errors.ts';
import { tuning } from '../../limits.ts';
import { fileName } from '../disk/directory.ts';
import type { File } from '../disk/file-system.ts';
import { FrameKind, finishFrame, HEADER_BYTES } from '../disk/frame.ts';
import { Gauge } from '../disk/gauge.ts';
import type { WriterDirectory } from '../disk/writer-directory.ts';

export class LogWriter {
  number: number;
  bytes: number;
  /** Set once what is on disk is unknown. Nothing more may be written until the database is reopened. */
  failure: WebtableError | undefined;
  readonly #directory: WriterDirectory;
  readonly #gauge = new Gauge();
  #file: File;
  /** Sealed logs that were never synced. Most are flushed and deleted without the disk ever seeing them. */
  #sealed: { number: number; file: File }[] = [];
  #dirty = false;
  #entryDirty = false;

  /** Appends to an existing log that is empty or ends in a `synced` frame. */
  constructor(directory: WriterDirectory, number: number) {
    this.#directory = directory;
    this.number = number;
    this.#file = directory.fs.open(directory.pathOf(fileName('log', number)), 'write');
    this.bytes = this.#file.size();
    directory.useLog(fileName('log', number));
  }

  /** Returns a promise if the commit is large, or the disk slow, so that it is worth a trip to the thread pool. */
  append(frame: Buffer): Promise<void> | undefined {
    this.#dirty = true;
    return this.#write(frame, FrameKind.commit);
  }

  async sync(): Promise<void> {
    if (this.failure) throw this.failure;
    if (!this.#dirty) return;
    try {
      for (const { file } of this.#sealed) await file.sync();
      await this.#file.sync();
      if (this.#entryDirty) await this.#directory.sync();
      await this.#write(Buffer.alloc(HEADER_BYTES), FrameKind.synced);
    } catch (error) {
      // A failed sync may have dropped the pages that it could not write, and a second one would then succeed.
      throw this.#fail(error);
    }
    this.forget(this.number);
    this.#dirty = false;
    this.#entryDirty = false;
  }

  /** Seals this log and starts the next. */
  async rotate(): Promise<void> {
    const next = this.#directory.create(fileName('log', this.number + 1));
    try {
      await this.#write(Buffer.alloc(HEADER_BYTES), FrameKind.sealed);
    } catch (error) {
      next.close();
      throw error;
    }
    this.#sealed.push({ number: this.number++, file: this.#file });
    this.#file = next;
    this.#directory.useLog(fileName('log', this.number));
    this.bytes = 0;
    this.#entryDirty = true;
  }

  /** Lets go of the logs before `number`, whose writes are safe elsewhere. */
  forget(number: number): void {
    while (this.#sealed[0] && this.#sealed[0].number < number) this.#sealed.shift()?.file.close();
  }

  close(): void {
    this.forget(this.number);
    this.#file.close();
  }

  #write(frame: Buffer, kind: number): Promise<void> | undefined {
    if (this.failure) throw this.failure;
    this.#directory.verifyNowAndThen(tuning.replacementCheckOnAppendMs, this.bytes);
    finishFrame(frame, this.number, this.bytes, kind);
    if (frame.length > tuning.inlineCommitBytes || this.#gauge.slow) return this.#writeLater(frame);
    const startMs = performance.now();
    try {
      this.#file.writeNow(frame, this.bytes);
    } catch (error) {
      throw this.#cutOff(error);
    }
    this.#gauge.note(startMs, frame.length, tuning.slowWriteMs);
    this.bytes += frame.length;
    return undefined;
  }

  async #writeLater(frame: Buffer): Promise<void> {
    try {
      await this.#file.write(frame, this.bytes);
    } catch (error) {
      throw this.#cutOff(error);
    }
    this.bytes += frame.length;
  }

  /** With the torn frame cut off, writing can go on once the disk has room. */
  #cutOff(error: unknown): WebtableError {
    try {
      this.#file.truncate(this.bytes);
    } catch {
      return this.#fail(error);
    }
    return ioFailure(`write to ${this.#path()}`, error);
  }

  #fail(error: unknown): WebtableError {
    this.failure = ioFailure(
      `save ${this.#path()}, so writes are refused until the database is reopened`,
      (error as Error).cause ?? error,
    );
    return this.failure;
  }

  #path(): string {
    return this.#directory.pathOf(fileName('log', this.number));
  }
}
