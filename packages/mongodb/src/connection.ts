import { setTimeout } from 'node:timers/promises';
import { type ErrorCode, showLocation, WebtableError } from '@webtable/engine';
import { closed, invalid } from '@webtable/engine/backend';
import {
  type ClientSession,
  type ClusterTime,
  type Collection,
  type Db,
  MongoClient,
  MongoError,
  Timestamp,
} from 'mongodb';
import type { Gate, OldGate, SchemaDocument, Stored } from './documents.ts';
import { isFailure, mayPass } from './failures.ts';
import { limits } from './limits.ts';
import { Placement } from './placement.ts';

const DEFAULT_NAME = 'webtable';

/** Takes our one option out of the URL, and leaves the rest to the driver. */
function readUrl(url: string): { forDriver: string; name: string; retryMs: number } {
  const [, address = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const options = query.split('&').filter(Boolean);
  const ours = options.find((option) => option.startsWith('retryMs='));
  if (ours && !/=[1-9]\d{0,8}$/.test(ours)) throw invalid('"retryMs" in a URL must be a whole number of at least 1.');
  const name = /:\/\/[^/]*\/(.+)$/s.exec(address)?.[1] ?? DEFAULT_NAME;
  if (!/^[\w-]{1,63}$/.test(name) || ['admin', 'config', 'local'].includes(name))
    throw invalid(
      `${showLocation(url)} does not end in a name for the database: up to 63 letters, digits, "-" and "_", other than admin, config and local. In a password, write "/" as %2F and "?" as %3F.`,
    );
  return {
    forDriver: [address, options.filter((option) => option !== ours).join('&')].filter(Boolean).join('?'),
    name,
    retryMs: ours ? Number(ours.split('=')[1]) : limits.retryMs,
  };
}

/** One database on a cluster, and the patience to wait for it. The URL is not kept, so no message can show its password. */
export class Connection {
  /** The location, as it may be shown. */
  readonly shown: string;
  readonly retryMs: number;
  readonly client: MongoClient;
  readonly db: Db;
  readonly cells: Collection<Stored>;
  readonly schema: Collection<SchemaDocument>;
  readonly gates: Collection<Gate>;
  readonly oldGates: Collection<OldGate>;
  readonly placement = new Placement();
  /** With the signature that lets another router trust it. */
  #heard: ClusterTime | undefined;
  readonly #appName: string;
  readonly #newClient: (maxPoolSize: number) => MongoClient;
  #streams: MongoClient | undefined;
  #closed = false;

  constructor(url: string) {
    const { forDriver, name, retryMs } = readUrl(url);
    this.shown = showLocation(url);
    this.retryMs = retryMs;
    this.#appName = `webtable/${name}`;
    this.#newClient = (maxPoolSize) =>
      new MongoClient(forDriver, {
        appName: this.#appName,
        serverSelectionTimeoutMS: Math.min(retryMs, limits.connectMs),
        socketTimeoutMS: Math.max(retryMs, limits.connectMs),
        maxPoolSize,
        promoteBuffers: true,
        ignoreUndefined: true,
        readPreference: 'primary',
        writeConcern: { w: 'majority' },
      });
    try {
      this.client = this.#newClient(limits.connections);
    } catch {
      // The driver's message may quote the URL.
      throw invalid(
        `${this.shown} is not a MongoDB URL, or has an option that is unknown. Percent-encode any of : / ? # @ % in its password.`,
      );
    }
    this.db = this.client.db(name);
    this.cells = this.db.collection('cells');
    this.schema = this.db.collection('meta');
    this.gates = this.db.collection('cells');
    this.oldGates = this.db.collection('meta');
  }

  /** The cluster's time at the latest answer to `inSession`. */
  get time(): Timestamp {
    return this.#heard?.clusterTime ?? new Timestamp(0n);
  }

  /** The cells, through a pool without a limit. Each change stream holds a connection, and must not starve the rest. */
  get watchedCells(): Collection<Stored> {
    this.checkOpen();
    this.#streams ??= this.#newClient(0);
    return this.#streams.db(this.db.databaseName).collection(this.cells.collectionName);
  }

  checkOpen(): void {
    if (this.#closed) throw closed('database');
  }

  /** Repeats `work`, which must be safe to repeat, for as long as its errors may pass. Then throws `UNAVAILABLE`. */
  async persist<T>(doing: string, work: () => Promise<T>): Promise<T> {
    const began = performance.now();
    for (let tries = 1, evicted = began; ; tries++) {
      this.checkOpen();
      try {
        return await work();
      } catch (error) {
        this.checkOpen();
        const now = performance.now();
        if (!mayPass(error) || now - began >= this.retryMs) throw this.failure(doing, error);
        if (isFailure(error, 'blocked') && now - evicted >= limits.silentTransactionMs / 3) {
          evicted = now;
          // Without the privilege for it, we wait for MongoDB's own limit on a transaction.
          await this.#endSilentTransactions().catch(() => {});
        }
        await setTimeout(Math.random() * Math.min(limits.retryPauseMs, 4 * 2 ** tries));
      }
    }
  }

  /**
   * Like `persist`, and it advances `time`. It also tells the router that time, which the driver does only over the
   * connection that it came from, so a snapshot has all that this process has written or seen through any router.
   * With `afterAllHeard`, each server that a read reaches first catches up with `time`. So the read sees every write up
   * to then, and any write that it misses is later.
   */
  inSession<T>(doing: string, work: (session: ClientSession) => Promise<T>, afterAllHeard = false): Promise<T> {
    return this.persist(doing, () =>
      this.client.withSession({ causalConsistency: afterAllHeard }, async (session) => {
        if (this.#heard) session.advanceClusterTime(this.#heard);
        if (afterAllHeard) session.advanceOperationTime(this.time);
        const result = await work(session);
        if (session.clusterTime?.clusterTime.greaterThan(this.time)) this.#heard = session.clusterTime;
        return result;
      }),
    );
  }

  /** A driver's error as ours. Any other passes through. */
  failure(doing: string, cause: unknown, given?: ErrorCode): unknown {
    if (!(cause instanceof MongoError) && (cause as NodeJS.ErrnoException).syscall === undefined) return cause;
    const code =
      given ??
      (mayPass(cause) || !(cause instanceof MongoError)
        ? 'UNAVAILABLE'
        : isFailure(cause, 'expired')
          ? 'SNAPSHOT_EXPIRED'
          : isFailure(cause, 'oversize')
            ? 'TOO_LARGE'
            : 'IO_FAILED');
    const reason = (cause as Error).message.slice(0, 300).replace(/\.$/, '');
    return new WebtableError(code, `Could not ${doing} ${this.shown}: ${reason}.`, { cause });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.client.close(), this.#streams?.close()]);
  }

  /** Only this database's own are ended. A process that was merely slow runs its transaction again. */
  async #endSilentTransactions(): Promise<void> {
    const admin = this.client.db('admin');
    const $match = {
      type: 'idleSession',
      appName: this.#appName,
      'transaction.timePreparedMicros': { $exists: false },
      'transaction.timeInactiveMicros': { $gte: limits.silentTransactionMs * 1000 },
    };
    const silent = await admin
      .aggregate([{ $currentOp: { idleSessions: true } }, { $match }], { promoteBuffers: false })
      .toArray();
    if (silent.length > 0) await admin.command({ killSessions: silent.map(({ lsid: { id } }) => ({ id })) });
  }
}
