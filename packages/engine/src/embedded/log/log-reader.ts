import { type Directory, fileName } from '../disk/directory.ts';
import { FrameKind, FrameReader } from '../disk/frame.ts';
import type { Manifest } from '../disk/manifest.ts';
import { readCommit, type StoredCommit } from './commit.ts';

export interface LogSink {
  replay(commit: StoredCommit): void;
  /** The commits that follow are those of log `number`. */
  rotate(number: number): void;
}

/** Follows the chain of logs, for recovery and for readers beside a live writer. */
export class LogReader {
  number: number;
  readonly #directory: Directory;
  #frames: FrameReader | undefined;
  #inode: number | undefined;
  #offset = 0;
  /** The last commit that was read, and where it is if that is in this log. */
  #sequence: number;
  #last: { readonly offset: number; readonly checksum: number } | undefined;
  #endsSynced = true;
  /** The place and file size at which the tail was last found to be merely torn. */
  #cleared = '';

  constructor(directory: Directory, { log, sequence }: Manifest) {
    this.#directory = directory;
    this.number = log;
    this.#sequence = sequence;
    this.#frames = this.#enter();
    if (!this.#frames) throw directory.damaged(fileName('log', log), 'it is missing');
  }

  /** Whether all that was read is known to be on disk, with nothing after it. */
  get clean(): boolean {
    return this.#endsSynced && this.#offset === this.#frames?.file.size();
  }

  /** Passes on the commits since the last call. Throws `CORRUPT` if it stops short of something that was synced. */
  catchUp(sink: LogSink, { closedAt = 0, lastLog }: Manifest): void {
    this.advance(sink);
    if (this.#sequence < closedAt) throw this.#directory.damaged(fileName('log', this.number), this.#shortfall());
    const place = this.#place();
    const state = `${place}/${this.#frames?.file.size()}`;
    if (state === this.#cleared) return;
    if (!this.#syncedLater(lastLog === this.number ? lastLog : Infinity)) {
      this.#cleared = state;
      return;
    }
    // A live writer may have finished the frame, and synced, since we looked.
    this.advance(sink);
    if (this.#place() !== place) return;
    throw this.#directory.damaged(fileName('log', this.number), this.#shortfall());
  }

  /** Whether the last commit that was read is no longer there, which is never a writer's doing. */
  isRewritten(): boolean {
    return this.#last !== undefined && this.#frames?.checksumAt(this.#last.offset) !== this.#last.checksum;
  }

  /** Whether the log's name now stands for another file, or for none though `manifest` needs it. */
  isReplaced(manifest: Manifest): boolean {
    const status = this.#directory.status(fileName('log', this.number));
    if (!this.#frames) return false;
    return status ? status.inode !== this.#inode : this.number >= manifest.log;
  }

  close(): void {
    this.#frames?.file.close();
    this.#frames = undefined;
    this.#last = undefined;
  }

  /** Why the synced writes from here on cannot be read. */
  #shortfall(): string {
    if (!this.#frames) return 'it is missing';
    const size = this.#frames.file.size();
    if (size === 0) return 'it is empty, and should hold synced writes';
    const cut = size === this.#offset || this.#frames.from(this.#offset).next().done;
    if (cut) return `it is cut short, and the synced writes from byte ${this.#offset} on are gone`;
    return `the synced write at byte ${this.#offset} fails its checksum`;
  }

  #enter(): FrameReader | undefined {
    this.#inode = this.#directory.status(fileName('log', this.number))?.inode;
    return this.#open(this.number);
  }

  #place(): string {
    return `${this.number}/${this.#offset}`;
  }

  #open(number: number): FrameReader | undefined {
    const file = this.#directory.find(fileName('log', number));
    return file && new FrameReader(file, number);
  }

  /** Like `catchUp`, without asking why it had to stop. */
  advance(sink: LogSink): void {
    for (;;) {
      this.#frames ??= this.#enter();
      const frame = this.#frames?.at(this.#offset);
      if (!frame) return;
      this.#offset = frame.end;
      this.#endsSynced = frame.kind === FrameKind.synced;
      if (frame.kind === FrameKind.commit) {
        const commit = readCommit(frame.payload);
        this.#sequence = commit.sequence;
        this.#last = { offset: frame.offset, checksum: frame.checksum };
        sink.replay(commit);
      }
      if (frame.kind === FrameKind.sealed) {
        this.close();
        this.#offset = 0;
        sink.rotate(++this.number);
      }
    }
  }

  #syncedLater(lastLog: number): boolean {
    for (const number of this.#directory.numbers('log').filter((other) => other >= this.number && other <= lastLog)) {
      const frames = this.#open(number);
      try {
        for (const frame of frames?.from(number === this.number ? this.#offset : 0) ?? []) {
          if (frame.kind === FrameKind.synced) return true;
        }
      } finally {
        frames?.file.close();
      }
    }
    return false;
  }
}
