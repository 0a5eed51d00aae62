import { setImmediate } from 'node:timers/promises';
import type { Consistency } from '@webtable/engine/backend';
import type { Document, Filter, Timestamp } from 'mongodb';
import type { Connection } from '../connection.ts';
import { NOWHERE } from '../consistency.ts';
import {
  among,
  type IdRange,
  type Named,
  type Stored,
  splitIds,
  splitRanges,
  WITHOUT_LARGE_VALUES,
  within,
} from '../documents.ts';
import { limits } from '../limits.ts';
import type { Placement } from '../placement.ts';

/** The first documents of a range, without their large values. */
export interface Found {
  readonly documents: Stored[];
  /** Whether they are all that it has. */
  readonly whole: boolean;
}

interface Wanted extends IdRange {
  readonly limit: number;
  readonly give: (found: Found | Promise<Found>) => void;
}

/** Queries of the cells at one time of the cluster's. Reads of single rows that are asked for together share a query. */
export class Finder {
  unused = true;
  /** False for consistency `one`, which reads whatever a member has. */
  readonly snapshot: boolean;
  readonly placement: Placement;
  readonly #connection: Connection;
  #time: Promise<Timestamp> | undefined;
  #wanted: Wanted[] = [];
  #gathering: Promise<unknown> | undefined;
  #answering: Promise<unknown> | undefined;

  constructor(connection: Connection, snapshot: boolean, time?: Timestamp) {
    this.#connection = connection;
    this.snapshot = snapshot;
    this.placement = connection.placement;
    this.#time = time && Promise.resolve(time);
  }

  /** A finder for a later moment. While this one's first query is under way, it gathers reads for a short time. */
  successor(): Finder {
    const next = new Finder(this.#connection, this.snapshot);
    const answering = this.#answering;
    if (answering)
      next.#gathering = new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, limits.gatherReadsMs);
        void answering.then(() => resolve(clearTimeout(timer)));
      });
    return next;
  }

  async range(range: IdRange, limit: number, reverse = false): Promise<Found> {
    if (reverse || range.first !== range.last || limit > limits.queryDocuments)
      return this.#alone(range, limit, reverse);
    return new Promise((give) => {
      if (this.#wanted.push({ ...range, limit, give }) === 1) void this.#ask();
    });
  }

  /** These documents with their large values, by id. */
  async whole(documents: readonly Named[]): Promise<Map<string, Stored>> {
    const found = new Map<string, Stored>();
    for (const slice of splitIds(documents))
      for (const document of await this.#find(among(slice), {})) found.set(document._id, document);
    return found;
  }

  async #ask(): Promise<void> {
    await this.#gathering;
    await setImmediate();
    const wanted = this.#wanted.sort((a, b) => (a.start < b.start ? -1 : 1));
    this.#wanted = [];
    for (const slice of splitRanges(wanted)) {
      const limit = Math.min(
        limits.queryDocuments,
        slice.reduce((sum, each) => sum + each.limit, 0),
      );
      const all = this.#keys(slice, limit, false);
      this.#answering ??= all.catch(() => {}).then(() => {});
      for (const each of slice) each.give(all.then((found) => (slice.length > 1 ? this.#shareOf(found, each) : found)));
    }
  }

  /** A range that the others crowded out gets a query of its own. */
  #shareOf({ documents, whole }: Found, wanted: Wanted): Found | Promise<Found> {
    const own = documents.filter(({ _id }) => _id >= wanted.start && _id < wanted.end);
    if (whole || (documents.at(-1) as Stored)._id >= wanted.end) return { documents: own, whole: true };
    return own.length >= wanted.limit ? { documents: own, whole: false } : this.#alone(wanted, wanted.limit, false);
  }

  #alone(range: IdRange, limit: number, reverse: boolean): Promise<Found> {
    return this.#keys([range], limit, reverse);
  }

  async #keys(ranges: readonly IdRange[], limit: number, reverse: boolean): Promise<Found> {
    const documents = await this.#find(within(ranges), {
      sort: { _id: reverse ? -1 : 1 },
      projection: WITHOUT_LARGE_VALUES,
      ...(limit < Infinity && { limit }),
    });
    return { documents, whole: documents.length < limit };
  }

  /** The first query learns the time, and any other waits for it. */
  async #find(filter: Filter<Stored>, options: Document): Promise<Stored[]> {
    this.unused = false;
    if (!this.snapshot) return (await this.#query(filter, options, { level: 'local' })).documents;
    if (this.#time)
      return (await this.#query(filter, options, { level: 'snapshot', atClusterTime: await this.#time })).documents;
    const first = this.#query(filter, options, { level: 'snapshot' });
    this.#time = first.then(({ time }) => time);
    this.#time.catch(() => {});
    return (await first).documents;
  }

  /** The driver's `find` cannot be given a time to read at, so this sends the commands itself. */
  #query(
    filter: Filter<Stored>,
    options: Document,
    readConcern: Document,
  ): Promise<{ documents: Stored[]; time: Timestamp }> {
    const { db, cells } = this.#connection;
    const find = { find: cells.collectionName, filter, hint: '_id_', batchSize: 2 ** 31 - 1, readConcern, ...options };
    const settings = { readPreference: this.snapshot ? 'primary' : 'primaryPreferred', promoteBuffers: true } as const;
    return this.#connection.inSession('read from', async (session) => {
      const { id, firstBatch, atClusterTime: time } = (await db.command(find, { session, ...settings })).cursor;
      if (id === 0) return { documents: firstBatch, time };
      // An answer of over 16 MB goes on at the router that began it, which only the driver's own cursors know.
      const again = { ...find, readConcern: { ...readConcern, atClusterTime: time } };
      return { documents: await db.runCursorCommand(again, { session, ...settings }).toArray(), time };
    });
  }
}

/** Hands out finders for the present moment. Those who ask before its first query get the same one, and share queries. */
export class Moments {
  readonly #connection: Connection;
  readonly #next = new Map<Consistency, Finder>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Unless it is `pinned`, the moment is that of the first read. */
  async now(consistency: Consistency, pinned = false): Promise<Finder> {
    if (pinned || consistency === 'all') return new Finder(this.#connection, true, await this.#time(consistency));
    const waiting = this.#next.get(consistency);
    const finder = waiting?.unused
      ? waiting
      : (waiting?.successor() ?? new Finder(this.#connection, consistency === 'quorum'));
    this.#next.set(consistency, finder);
    return finder;
  }

  /** A router's time is past every write that went through it. To know the others', it must hear from each shard. */
  async #time(consistency: Consistency): Promise<Timestamp> {
    const { db, cells } = this.#connection;
    const command = consistency === 'all' ? { find: cells.collectionName, filter: NOWHERE } : { ping: 1 };
    const answer = await this.#connection.inSession('read from', (session) => db.command(command, { session }));
    return answer.$clusterTime.clusterTime;
  }
}
