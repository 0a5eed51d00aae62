import { limits } from '../../limits.ts';
import { isOutOfFiles } from '../faults.ts';
import type { Connection } from './connection.ts';

/** Keeps connections between requests, within bounds of number and time. */
export class Pool {
  /** Those in use too, each with its key. */
  readonly #open = new Map<Connection, string>();
  /** The one that has waited longest is first. Each has the timer that closes it. */
  readonly #idle = new Map<Connection, NodeJS.Timeout>();
  readonly #idleByKey = new Map<string, Set<Connection>>();
  readonly #waiting: (() => void)[] = [];
  #opening = 0;
  /** The crawl's concurrency is the only bound until the process runs out of file descriptors. */
  #most = Infinity;

  /** An idle connection with this key, or else a new one. It comes back by itself when its response has ended. */
  async take(key: string, connect: () => Promise<Connection>, signal: AbortSignal): Promise<Connection> {
    for (;;) {
      signal.throwIfAborted();
      for (const connection of this.#idleByKey.get(key) ?? []) {
        if (connection.isOpen) return this.#leaveIdle(connection);
        this.#discard(connection);
      }
      while (this.#size >= this.#most && this.#idle.size > 0) this.#discardIdlest();
      if (this.#size >= this.#most) await new Promise<void>((resolve) => this.#waiting.push(resolve));
      else {
        const connection = await this.#add(key, connect);
        if (connection) return connection;
      }
    }
  }

  close(): void {
    for (const connection of this.#open.keys()) this.#discard(connection);
  }

  get #size(): number {
    return this.#open.size + this.#opening;
  }

  /** Undefined if there was no descriptor for it, and there will be once other connections have closed. */
  async #add(key: string, connect: () => Promise<Connection>): Promise<Connection | undefined> {
    this.#opening++;
    try {
      const connection = await connect();
      this.#open.set(connection, key);
      connection.onFree = () => this.#keep(connection, key);
      connection.onClose = () => this.#discard(connection);
      return connection;
    } catch (error) {
      if (!isOutOfFiles(error) || this.#size === 1) throw error;
      // The other half is left for the database's files.
      this.#most = Math.min(this.#most, Math.floor(this.#size / 2));
      return undefined;
    } finally {
      this.#opening--;
      this.#wake();
    }
  }

  #keep(connection: Connection, key: string): void {
    if (!this.#open.has(connection)) return;
    this.#idle.set(
      connection,
      setTimeout(() => this.#discard(connection), limits.idleConnectionMs),
    );
    this.#idleByKey.set(key, (this.#idleByKey.get(key) ?? new Set()).add(connection));
    if (this.#idle.size > limits.idleConnections) this.#discardIdlest();
    this.#wake();
  }

  #leaveIdle(connection: Connection): Connection {
    const key = this.#open.get(connection) as string;
    const others = this.#idleByKey.get(key);
    clearTimeout(this.#idle.get(connection));
    this.#idle.delete(connection);
    others?.delete(connection);
    if (others?.size === 0) this.#idleByKey.delete(key);
    return connection;
  }

  #discardIdlest(): void {
    this.#discard(this.#idle.keys().next().value as Connection);
  }

  #discard(connection: Connection): void {
    if (!this.#open.has(connection)) return;
    this.#open.delete(this.#leaveIdle(connection));
    connection.close();
    this.#wake();
  }

  #wake(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
