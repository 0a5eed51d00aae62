import fs from 'node:fs';
import { promisify } from 'node:util';
import { lockDirectory } from './lock.ts';

export interface File {
  size(): number;
  /** Fills `into` from `position`, and returns less only at the end of the file. */
  read(into: Buffer, position: number): number;
  /** The same without blocking. */
  readLater(into: Buffer, position: number): Promise<number>;
  /** Returns once the operating system has the bytes, so they outlive the process. */
  writeNow(bytes: Buffer, position: number): void;
  write(bytes: Buffer, position: number): Promise<void>;
  truncate(size: number): void;
  sync(): Promise<void>;
  close(): void;
}

export interface FileStatus {
  readonly inode: number;
  readonly size: number;
  /** When its bytes last changed, which a copy may carry over. */
  readonly modifiedMs: number;
  /** When anything about it last changed, which no copy can. */
  readonly changedMs: number;
}

/** All that the embedded backend asks of the disk, so that tests can make any of it fail. */
export interface FileSystem {
  /** Where backups are written, if not on this file system. */
  readonly forBackups?: FileSystem;
  /** `create` starts an empty file, in place of any old one, and `create-new` fails if there is one. */
  open(path: string, mode: 'read' | 'write' | 'create' | 'create-new'): File;
  /** Undefined if there is no such file. */
  status(path: string): FileStatus | undefined;
  list(directory: string): string[];
  makeDirectory(directory: string): void;
  rename(from: string, to: string): Promise<void>;
  remove(path: string): Promise<void>;
  syncDirectory(directory: string): Promise<void>;
  /** Takes the directory's write lock or throws `LOCKED`, and returns what releases it. */
  lock(directory: string): Promise<() => Promise<void>>;
}

const read = promisify(fs.read);
const write = promisify(fs.write);
const sync = promisify(fs.fdatasync);
const syncAll = promisify(fs.fsync);
const FLAGS = { read: 'r', write: 'r+', create: 'w+', 'create-new': 'wx+' } as const;

// Reads are synchronous: from the page cache they take a fraction of a trip through the thread pool.
class DiskFile implements File {
  #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  size(): number {
    return fs.fstatSync(this.#descriptor).size;
  }

  read(into: Buffer, position: number): number {
    let done = 0;
    while (done < into.length) {
      const count = fs.readSync(this.#descriptor, into, done, into.length - done, position + done);
      if (count === 0) break;
      done += count;
    }
    return done;
  }

  async readLater(into: Buffer, position: number): Promise<number> {
    let done = 0;
    while (done < into.length) {
      const { bytesRead } = await read(this.#descriptor, into, done, into.length - done, position + done);
      if (bytesRead === 0) break;
      done += bytesRead;
    }
    return done;
  }

  writeNow(bytes: Buffer, position: number): void {
    for (let done = 0; done < bytes.length; ) {
      done += fs.writeSync(this.#descriptor, bytes, done, bytes.length - done, position + done);
    }
  }

  async write(bytes: Buffer, position: number): Promise<void> {
    for (let done = 0; done < bytes.length; ) {
      done += (await write(this.#descriptor, bytes, done, bytes.length - done, position + done)).bytesWritten;
    }
  }

  truncate(size: number): void {
    fs.ftruncateSync(this.#descriptor, size);
  }

  sync(): Promise<void> {
    return sync(this.#descriptor);
  }

  close(): void {
    // Off the main thread, since closing a deleted file frees its blocks. Whatever mattered was synced before.
    if (this.#descriptor >= 0) fs.close(this.#descriptor, () => {});
    this.#descriptor = -1;
  }
}

export const diskFileSystem: FileSystem = {
  open: (path, mode) => new DiskFile(fs.openSync(path, FLAGS[mode])),
  status(path) {
    const found = fs.statSync(path, { throwIfNoEntry: false });
    return found && { inode: found.ino, size: found.size, modifiedMs: found.mtimeMs, changedMs: found.ctimeMs };
  },
  list: (directory) => fs.readdirSync(directory),
  makeDirectory: (directory) => void fs.mkdirSync(directory, { recursive: true }),
  rename: (from, to) => fs.promises.rename(from, to),
  remove: (path) => fs.promises.rm(path, { force: true }),
  async syncDirectory(directory) {
    // Windows cannot open a directory for this.
    if (process.platform === 'win32') return;
    const descriptor = fs.openSync(directory, 'r');
    await syncAll(descriptor).finally(() => fs.closeSync(descriptor));
  },
  lock: lockDirectory,
};
