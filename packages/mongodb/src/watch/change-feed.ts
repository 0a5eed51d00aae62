// Each shard of a transaction gives its events a time of its own, no earlier than the commit. A transaction that saw or
// replaced another's writes commits after one of that one's events. So the order of their first events is an order of
// commits, and a transaction that is whole waits for those that began to arrive before it. Deleted cells are heard for
// this order alone: without them, a transaction would have no event on a shard where it only deletes.
import { WebtableError } from '@webtable/engine';
import { type ChangeListener, closed, type SharedMutation } from '@webtable/engine/backend';
import { type Document, type ResumeToken, Timestamp } from 'mongodb';
import type { Connection } from '../connection.ts';
import { EVERYWHERE, everyId, type Gate } from '../documents.ts';
import { isFailure } from '../failures.ts';
import { EVERY_GATE } from '../gates.ts';
import { limits } from '../limits.ts';
import { Finder } from '../reads/finder.ts';
import { HeardTransaction, nameOf } from './change-list.ts';
import type { Beat, Heartbeat } from './heartbeat.ts';
import { type Aftermath, mutationsOf, readAftermath } from './mutations.ts';

interface Event {
  readonly operationType: string;
  readonly clusterTime: Timestamp;
  readonly lsid?: { readonly id: Buffer };
  readonly txnNumber: number;
  readonly fullDocument: Gate;
}

interface Waiter {
  readonly sinceMs: number;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

/** A resume token is hexadecimal: a byte for its type, and then the time that the stream has reached. */
const timeIn = (token: ResumeToken): Timestamp =>
  new Timestamp(BigInt(`0x${(token as { _data: string })._data.slice(2, 18)}`));

function eventsOf(stores: readonly number[]): Document[] {
  const $or = [
    ...stores.map((store) => ({
      operationType: { $in: ['insert', 'delete'] },
      'documentKey._id': everyId(store, 'cell'),
    })),
    { operationType: 'replace', 'documentKey._id': EVERY_GATE._id, 'fullDocument.stores': { $in: stores } },
    { operationType: { $in: ['drop', 'rename', 'invalidate'] } },
  ];
  return [
    { $match: { $or } },
    { $project: { operationType: 1, clusterTime: 1, lsid: 1, txnNumber: 1, fullDocument: 1 } },
  ];
}

/** Gives a listener exactly the transactions that a snapshot at `start` does not have, each whole and in order. */
export class ChangeFeed {
  readonly #connection: Connection;
  readonly #heartbeat: Heartbeat;
  readonly #listener: ChangeListener;
  readonly #stores: ReadonlySet<number>;
  readonly #start: Timestamp;
  readonly #stopBeats: () => void;
  /** In the order of their first events. */
  readonly #heard = new Map<string, HeardTransaction>();
  readonly #aftermaths = new WeakMap<HeardTransaction, Aftermath>();
  readonly #beats: Beat[] = [];
  #waiters: Waiter[] = [];
  /** The transactions that had committed by the start, and may yet have events after it. */
  #earlier = new Set<string | undefined>();
  #token: ResumeToken;
  #end: Error | undefined;

  constructor(connection: Connection, heartbeat: Heartbeat, stores: readonly number[], listener: ChangeListener) {
    this.#connection = connection;
    this.#heartbeat = heartbeat;
    this.#listener = listener;
    this.#stores = new Set(stores);
    this.#start = connection.time;
    this.#stopBeats = heartbeat.listen((beat) => this.#beats.push(beat));
    this.#run().catch((error: unknown) => this.end(this.#explain(error)));
  }

  /** A finder for the moment that the changes follow. */
  atStart(): Finder {
    return new Finder(this.#connection, true, this.#start);
  }

  catchUp(): Promise<void> {
    if (this.#end) return Promise.reject(this.#end);
    this.#heartbeat.hurry();
    return new Promise((resolve, reject) => this.#waiters.push({ sinceMs: performance.now(), resolve, reject }));
  }

  wrote(mutations: readonly SharedMutation[]): void {
    if (!this.#end) this.#listener.wrote?.(mutations);
  }

  /** Ends it without a word to the listener. */
  stop(error: Error = closed('watcher')): void {
    this.#end ??= error;
    this.#stopBeats();
    for (const { reject } of this.#waiters.splice(0)) reject(this.#end);
  }

  end(error?: Error): void {
    if (this.#end) return;
    this.stop(error);
    this.#listener.ended(error);
  }

  async #run(): Promise<void> {
    const gates = { start: EVERY_GATE._id.$gte, end: EVERY_GATE._id.$lt, ...EVERYWHERE };
    const { documents } = await this.atStart().range(gates, Infinity);
    this.#earlier = new Set(documents.map((gate) => (gate as Gate).transaction));
    while (!this.#end) {
      const stream = await this.#connection.persist('watch', async () => {
        const from = this.#token
          ? { resumeAfter: this.#token }
          : { startAtOperationTime: new Timestamp(this.#start.toBigInt() + 1n) };
        const options = { ...from, maxAwaitTimeMS: limits.watchPollMs };
        const opened = this.#connection.watchedCells.watch<Document, Event>(eventsOf([...this.#stores]), options);
        return { opened, event: await opened.tryNext() };
      });
      try {
        for (let event: Event | null | undefined = stream.event; event !== undefined && !this.#end; ) {
          await this.#take(event, stream.opened.resumeToken);
          // Whatever went wrong, opening the stream again either mends it or says why not.
          event = await stream.opened.tryNext().catch(() => undefined);
        }
      } finally {
        await stream.opened.close().catch(() => {});
      }
    }
  }

  async #take(event: Event | null, token: ResumeToken): Promise<void> {
    const transaction = event ? this.#hear(event) : undefined;
    this.#token = token ?? this.#token;
    // More events of this very time may follow an event, but none follows an empty answer.
    const reached = token ? new Timestamp(timeIn(token).toBigInt() - (event ? 1n : 0n)) : undefined;
    // It is read as soon as it can be, so that transactions which wait for the stream all do so at once.
    if (transaction?.isWhole) this.#aftermaths.set(transaction, await readAftermath(this.#connection, transaction));
    for (const [name, first] of this.#heard) {
      const aftermath = this.#aftermaths.get(first);
      if (!aftermath || (aftermath.heardBy && !reached?.greaterThanOrEqual(aftermath.heardBy))) break;
      this.#heard.delete(name);
      const mutations = await mutationsOf(this.#connection, first, aftermath, this.#heard.values());
      if (mutations.length > 0 && !this.#end) this.#listener.changed(mutations);
    }
    if (reached) this.#reach(reached);
  }

  /** Returns the transaction that the event is of, if it is one to announce. */
  #hear({ operationType, clusterTime, lsid, txnNumber, fullDocument }: Event): HeardTransaction | undefined {
    // The cells of a dropped store are removed outside any transaction.
    if (operationType === 'delete' && !lsid) return undefined;
    if (operationType !== 'delete' && !fullDocument)
      throw new WebtableError('NOT_FOUND', `The database at ${this.#connection.shown} has been dropped.`);
    if (!lsid) throw this.#lost('something other than Webtable wrote to it');
    const name = nameOf(lsid.id, txnNumber);
    if (this.#earlier.has(name)) return undefined;
    const transaction = this.#heard.get(name) ?? new HeardTransaction(clusterTime, this.#stores);
    this.#heard.set(name, transaction);
    if (operationType === 'insert') transaction.addCell(fullDocument);
    else if (operationType === 'delete') transaction.addDeletion();
    else transaction.addPiece(fullDocument.changes as Buffer, fullDocument.pieces as number);
    return transaction;
  }

  #reach(time: Timestamp): void {
    const [unfinished] = this.#heard.values();
    if (unfinished && time.t - unfinished.time.t > limits.unfinishedTransactionSeconds)
      throw this.#lost('a part of a transaction never arrived');
    const isPassed = (beat: Beat): boolean =>
      beat.time.lessThanOrEqual(time) && !unfinished?.time.lessThanOrEqual(beat.time);
    const passed = this.#beats.splice(0, this.#beats.findLastIndex(isPassed) + 1).at(-1);
    if (!passed || this.#end) return;
    this.#listener.current?.(passed.askedMs);
    for (const { sinceMs, resolve } of this.#waiters) if (sinceMs <= passed.askedMs) resolve();
    this.#waiters = this.#waiters.filter(({ sinceMs }) => sinceMs > passed.askedMs);
  }

  #explain(error: unknown): Error {
    const { code, cause } = error as WebtableError;
    const forgotten = code === 'SNAPSHOT_EXPIRED' || isFailure(cause, 'historyLost');
    return forgotten ? this.#lost('it fell further behind than the cluster remembers', error) : (error as Error);
  }

  #lost(reason: string, cause?: unknown): WebtableError {
    const message = `A watcher of ${this.#connection.shown} has lost changes: ${reason}. Watch again, then scan.`;
    return new WebtableError('WATCH_LAGGED', message, { cause });
  }
}
