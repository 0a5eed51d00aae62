// Invariants: every change that writers must heed raises the epoch. A transaction passes a gate only if its process
// knows an epoch no older than the gate's. So once `drain` has raised every gate, no write that was planned before the
// change can commit, however long its process has slept.
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import { type Catalog, type Clock, type Store, storesOf, storesOfTable } from '@webtable/engine/backend';
import type { Filter, UpdateFilter } from 'mongodb';
import type { Connection } from './connection.ts';
import type { SchemaDocument } from './documents.ts';
import { limits } from './limits.ts';

/** Thrown through a change of schema that another process got in front of. */
class Overtaken extends Error {}

export interface SchemaState extends Omit<SchemaDocument, 'catalog'> {
  readonly catalog: Catalog;
  readonly stores: ReadonlyMap<number, Store>;
}

/** Whether the tables that have these stores are the same in both catalogs. */
export function agreeOn(stores: ReadonlySet<number>, a: Catalog, b: Catalog): boolean {
  const part = ({ tables }: Catalog): string =>
    JSON.stringify(tables.filter((table) => storesOfTable(table).some(({ id }) => stores.has(id))));
  return a === b || part(a) === part(b);
}

/** This process's copy of the schema, and its turns at changing it. */
export class SchemaKeeper {
  #state!: SchemaState;
  readonly #connection: Connection;
  readonly #clock: Clock;
  readonly #id = randomUUID();
  readonly #marking = new Map<number, Promise<unknown>>();
  #drained: { readonly epoch: number; readonly done: Promise<unknown> } | undefined;
  /** While a change runs, the catalog that it started from or last saved. */
  #changing: SchemaState | undefined;
  #pausing = false;

  private constructor(connection: Connection, clock: Clock) {
    this.#connection = connection;
    this.#clock = clock;
  }

  static async open(connection: Connection, clock: Clock): Promise<SchemaKeeper> {
    const keeper = new SchemaKeeper(connection, clock);
    // In this order, a reset of the clock between the two is noticed at the next refresh.
    await keeper.refresh();
    await keeper.refreshClock();
    return keeper;
  }

  get state(): SchemaState {
    return this.#state;
  }

  get catalog(): Catalog {
    return (this.#changing ?? this.#state).catalog;
  }

  get isPaused(): boolean {
    return this.#state.pause !== undefined && !(this.#pausing && this.#state.pause.by === this.#id);
  }

  async refresh(): Promise<void> {
    const { schema, shown } = this.#connection;
    const found = await this.#connection.persist('read the schema of', () =>
      schema.findOne({ _id: 'schema' }, { readConcern: 'majority', readPreference: 'primaryPreferred' }),
    );
    if (!found) throw new WebtableError('NOT_FOUND', `The database at ${shown} has been dropped.`);
    this.#adopt(found);
  }

  /** Advances the clock to the latest time of any writer. */
  async refreshClock(): Promise<void> {
    const latest = await this.#connection.persist('read the time of', () =>
      this.#connection.gates.findOne({}, { sort: { clock: -1 } }),
    );
    this.#clock.advanceTo(latest?.clock ?? 0);
  }

  /** Sets the time of every gate, and tells every opener. The writers must be paused. */
  async setClock(time: number): Promise<void> {
    await this.#connection.persist('set the time of', () =>
      this.#connection.gates.updateMany({ _id: { $gte: 0 } }, { $set: { clock: time } }),
    );
    const clockReset = { id: randomUUID(), time };
    if (!(await this.#raise({ 'pause.by': this.#id }, { $set: { clockReset } }))) throw new Overtaken();
  }

  /** Resolves when no other process has the writers paused. A pause that is not kept up is ended. */
  async unpaused(): Promise<void> {
    while (this.isPaused) {
      const $expr = { $lt: ['$pause.at', { $subtract: ['$$NOW', limits.leaseMs] }] };
      if (await this.#raise({ pause: { $exists: true }, $expr }, { $unset: { pause: '' } })) return;
      await setTimeout(limits.retryPauseMs);
      await this.refresh();
    }
  }

  /** Waits for every transaction that began under an earlier epoch, and shuts out any that has yet to. */
  async drain(): Promise<void> {
    const { epoch } = this.#state;
    if (this.#drained?.epoch !== epoch) {
      const older = { _id: { $gte: 0 }, epoch: { $lt: epoch } };
      const done = this.#connection.persist('wait for the other writers of', () =>
        this.#connection.gates.updateMany(older, { $set: { epoch } }, { maxTimeMS: limits.heartbeatMs }),
      );
      this.#drained = { epoch, done };
      done.catch(() => {
        this.#drained = undefined;
      });
    }
    await this.#drained.done;
  }

  /** Resolves once every writer marks the locks of the store's rows. */
  async guard(store: number): Promise<void> {
    if (!this.#state.guarded.includes(store)) {
      const marking =
        this.#marking.get(store) ??
        this.#raise({ guarded: { $ne: store } }, { $addToSet: { guarded: store } })
          .then((raised) => (raised ? undefined : this.refresh()))
          .finally(() => this.#marking.delete(store));
      this.#marking.set(store, marking);
      await marking;
    }
    await this.drain();
  }

  /** Resolves to an epoch that every later write is planned under. */
  async newEpoch(): Promise<number> {
    await this.#raise({}, {});
    const { epoch } = this.#state;
    await this.drain();
    return epoch;
  }

  /** Without `pauseWriters`, `work` may save once at most, and is run again if another process saved first. */
  async change(work: () => Promise<void>, pauseWriters: boolean): Promise<void> {
    for (;;) {
      await this.refresh();
      await this.unpaused();
      try {
        return await (pauseWriters ? this.#whilePaused(work) : this.#onLatest(work));
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
      }
    }
  }

  async save(catalog: Catalog): Promise<void> {
    const { revision, stores } = this.#changing ?? this.#state;
    const kept = new Set(storesOf(catalog).map(({ id }) => id));
    const text = JSON.stringify(catalog);
    const saved = await this.#raise(
      { revision, ...(this.#pausing ? { 'pause.by': this.#id } : { pause: { $exists: false } }) },
      {
        $set: { catalog: text, revision: revision + 1 },
        $addToSet: { dropped: { $each: [...stores.keys()].filter((id) => !kept.has(id)) } },
      },
    );
    if (!saved) {
      // An earlier try may have been stored without our hearing of it.
      await this.refresh();
      if (JSON.stringify(this.#state.catalog) !== text) throw new Overtaken();
    }
    this.#changing &&= this.#state;
  }

  async #onLatest(work: () => Promise<void>): Promise<void> {
    this.#changing = this.#state;
    await work().finally(() => {
      this.#changing = undefined;
    });
  }

  async #whilePaused(work: () => Promise<void>): Promise<void> {
    const mine = { 'pause.by': this.#id };
    const renewal = { $set: mine, $currentDate: { 'pause.at': true } } as const;
    if (!(await this.#raise({ $or: [{ pause: { $exists: false } }, mine] }, renewal))) throw new Overtaken();
    this.#pausing = true;
    const renew = (): unknown => this.#connection.schema.updateOne({ _id: 'schema', ...mine }, renewal).catch(() => {});
    const timer = setInterval(renew, limits.heartbeatMs);
    try {
      await this.drain();
      await this.#onLatest(work);
    } finally {
      clearInterval(timer);
      this.#pausing = false;
      await this.#raise(mine, { $unset: { pause: '' } });
    }
  }

  /** Changes the document and raises its epoch, if it matches. */
  async #raise(filter: Filter<SchemaDocument>, update: UpdateFilter<SchemaDocument>): Promise<boolean> {
    const changed = await this.#connection.persist('change the schema of', () =>
      this.#connection.schema.findOneAndUpdate(
        { _id: 'schema', ...filter },
        { ...update, $inc: { epoch: 1 } },
        { returnDocument: 'after' },
      ),
    );
    if (changed) this.#adopt(changed);
    return changed !== null;
  }

  #adopt(found: SchemaDocument): void {
    const old: SchemaState | undefined = this.#state;
    if (old && found.epoch < old.epoch) return;
    if (old && found.clockReset && found.clockReset.id !== old.clockReset?.id)
      this.#clock.restartAt(found.clockReset.time);
    const catalog: Catalog = old?.revision === found.revision ? old.catalog : JSON.parse(found.catalog);
    this.#state = { ...found, catalog, stores: new Map(storesOf(catalog).map((store) => [store.id, store])) };
  }
}
