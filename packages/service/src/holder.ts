import type { Socket } from 'node:net';
import { type Database, open } from '@webtable/engine';
import { History, historyLimits } from '@webtable/history';
import { listen } from './socket/folder.ts';

/** A database that is open for writing, and its history once that is asked for. */
export interface Held {
  readonly db: Database;
  history(): Promise<History>;
  /** Why other processes cannot hand their commands over, if they cannot. */
  readonly socketFailure?: string;
}

interface Opened extends Held {
  close(): Promise<void>;
}

/** Holds the database's lock, and listens for other processes, only while some work needs it. */
export class Holder {
  readonly #location: string;
  /** Undefined on a cluster, where every process writes for itself. */
  readonly #onConnection: ((socket: Socket) => void) | undefined;
  #opening: Promise<Opened> | undefined;
  #closing: Promise<unknown> = Promise.resolve();
  #users = 0;

  constructor(location: string, onConnection: ((socket: Socket) => void) | undefined) {
    this.#location = location;
    this.#onConnection = onConnection;
  }

  get isInUse(): boolean {
    return this.#users > 0;
  }

  /** Resolves once the last use has let go of the lock. */
  async released(): Promise<void> {
    await this.#closing;
  }

  /** Work that overlaps shares one opener. Throws `LOCKED` if another process is writing. */
  async use<T>(work: (held: Held) => Promise<T>): Promise<T> {
    this.#opening ??= this.#closing.then(() => this.#open());
    const opening = this.#opening;
    this.#users++;
    try {
      return await work(await opening);
    } finally {
      if (--this.#users === 0) {
        this.#opening = undefined;
        const closing = opening.then(
          ({ close }) => close(),
          () => {},
        );
        this.#closing = closing.catch(() => {});
        await closing;
      }
    }
  }

  async #open(): Promise<Opened> {
    const db = await open(this.#location, { create: false, ...historyLimits.engine });
    let history: Promise<History> | undefined;
    let socketFailure: string | undefined;
    const stopListening =
      this.#onConnection &&
      (await listen(this.#location, this.#onConnection).catch(({ message }: Error) => {
        socketFailure = `Other commands cannot write while this one does, since it could not make its socket: ${message}.`;
      }));
    return {
      db,
      socketFailure,
      history: () => (history ??= History.open(db)),
      // It listens until the lock is free, so that a long close is not taken for a program that has no socket.
      close: () => db.close().finally(() => stopListening?.()),
    };
  }
}
