import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type Database, open } from '@webtable/engine';

const MIB = 1024 * 1024;

/** A database in the temporary folder, for lists that may be too long for memory. It is made when it is first used. */
export class Scratch {
  #directory: string | undefined;
  #db: Promise<Database> | undefined;

  database(): Promise<Database> {
    this.#db ??= mkdtemp(path.join(tmpdir(), 'webtable-')).then((directory) => {
      this.#directory = directory;
      return open(directory, { memtableBytes: 4 * MIB, cacheBytes: 4 * MIB });
    });
    return this.#db;
  }

  async remove(): Promise<void> {
    try {
      await (await this.#db)?.close();
    } finally {
      if (this.#directory) await rm(this.#directory, { recursive: true, force: true });
    }
  }
}
