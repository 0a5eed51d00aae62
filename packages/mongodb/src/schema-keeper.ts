// Invariant: every change that writers must heed raises the epoch. So once `drain` has raised every gate to it, no write
// that was planned before the change can commit, however long its process has slept.
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import { type Catalog, type Clock, type Store, storesOf, storesOfTable } from '@webtable/engine/backend';
import type { Filter, UpdateFilter } from 'mongodb';
import type { Connection } from './connection.ts';
import { FORMAT, type SchemaDocument, UPGRADE_NOTICE } from './documents.ts';
import { closeOldGates, latestClock, raiseGates, setClocks } from './gates.ts';
import { limits } from './limits.ts';

/** Thrown through a change of schema that another process got in front of. */
class Overtaken extends Error {}

export interface SchemaState extends Omit<SchemaDocument, 'catalog' | 'tables'> {
  readonly catalog: Catalog;
  readonly stores: ReadonlyMap<number, Store>;
}

/** Whether the tables that have these stores are the same in both catalogs. */
export function agreeOn(stores: ReadonlySet<number>, a: Catalog, b: Catalog): boolean {
  const part = ({ tables }: Catalog): string =>
    JSON.stringify(tables.filter((table) => storesOfTable(table).some(({ id }) => stores.has(id))));
  return a === b || part(a) === part(b);
}

export function checkFormat({ format }: Pick<SchemaDocument, 'format'>, shown: string): void {
  if (format > FORMAT)
    throw new WebtableError('NEWER_FORMAT', `${shown} was written by a newer Webtable. Upgrade to open it.`);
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
    await keeper.refresh();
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

  /** Whether this process is at work under a pause that another has since ended. */
  get lostPause(): boolean {
    return this.#pausing && this.#state.pause?.by !== this.#id;
  }

  async refresh(afterAllHeard = false): Promise<void> {
    const { schema, shown } = this.#connection;
    const found = await this.#connection.inSession(
      'read the schema of',
      (session) =>
        schema.findOne({ _id: 'schema' }, { session, readConcern: 'majority', readPreference: 'primaryPreferred' }),
      afterAllHeard,
    );
    if (!found) throw new WebtableError('NOT_FOUND', `The database at ${shown} has been dropped.`);
    this.#adopt(found);
  }

  /** Advances the clock to the latest time of any writer. */
  async refreshClock(): Promise<void> {
    this.#clock.advanceTo(await latestClock(this.#connection));
  }

  /** Brings a database of an older format to this one, and shuts out the writers of that format. It may be repeated. */
  async upgrade(): Promise<void> {
    while (this.#state.format < FORMAT) {
      await this.unpaused();
      const { revision, catalog } = this.#state;
      const $set = { format: FORMAT, revision: revision + 1, tables: JSON.stringify(catalog), catalog: UPGRADE_NOTICE };
      const filter = { revision, pause: { $exists: false } };
      if (!(await this.#raise(filter, { $set: { ...$set, upgrading: true } }))) await this.refresh();
    }
    if (this.#state.upgrading) {
      await this.drain();
      await this.#raise({ format: FORMAT }, { $unset: { upgrading: '' } });
    }
    await closeOldGates(this.#connection);
  }

  /** Sets the time of every gate, and tells every opener. The writers must be paused. */
  async setClock(time: number): Promise<void> {
    await setClocks(this.#connection, time);
    const clockReset = { id: randomUUID(), time };
    if (!(await this.#raise({ 'pause.by': this.#id }, { $set: { clockReset, clock: time } }))) throw new Overtaken();
  }

  /** Resolves when no other process has the writers paused. A pause that is not kept up is ended. */
  async unpaused(): Promise<void> {
    for (let waitMs = 4; this.isPaused; waitMs = Math.min(limits.retryPauseMs, 1.5 * waitMs)) {
      await setTimeout(waitMs);
      if (waitMs === limits.retryPauseMs) await this.#endLapsedPause();
      await this.refresh();
    }
  }

  /** Waits for every transaction that passed a gate under an earlier epoch, and shuts out any that has yet to. */
  async drain(): Promise<void> {
    const { epoch } = this.#state;
    if (this.#drained?.epoch !== epoch) {
      const done = raiseGates(this.#connection, epoch);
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
    const spread = storesOf(catalog).flatMap(({ id, spread }) => (spread && !stores.has(id) ? id : []));
    const text = JSON.stringify(catalog);
    const saved = await this.#raise(
      { revision, ...(this.#pausing ? { 'pause.by': this.#id } : { pause: { $exists: false } }) },
      {
        $set: { tables: text, revision: revision + 1 },
        $addToSet: { dropped: { $each: [...stores.keys()].filter((id) => !kept.has(id)) }, spread: { $each: spread } },
      },
    );
    if (!saved) {
      // An earlier try may have been stored without our hearing of it.
      await this.refresh();
      if (JSON.stringify(this.#state.catalog) !== text) throw new Overtaken();
    }
    this.#changing &&= this.#state;
  }

  /** Its holder may only be asleep, so it is shut out before anyone else is let in. */
  async #endLapsedPause(): Promise<void> {
    const $expr = { $lt: ['$pause.at', { $subtract: ['$$NOW', limits.leaseMs] }] };
    const taken = { 'pause.by': randomUUID() };
    if (!(await this.#raise({ pause: { $exists: true }, $expr }, { $set: taken, $currentDate: { 'pause.at': true } })))
      return;
    await this.drain();
    await this.#raise(taken, { $unset: { pause: '' } });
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
    const changed = await this.#connection.inSession('change the schema of', (session) =>
      this.#connection.schema.findOneAndUpdate(
        { _id: 'schema', ...filter },
        { ...update, $inc: { epoch: 1 } },
        { session, returnDocument: 'after' },
      ),
    );
    if (changed) this.#adopt(changed);
    return changed !== null;
  }

  #adopt(found: SchemaDocument): void {
    const old: SchemaState | undefined = this.#state;
    checkFormat(found, this.#connection.shown);
    if (old && found.epoch < old.epoch) return;
    if (old && found.clockReset && found.clockReset.id !== old.clockReset?.id)
      this.#clock.restartAt(found.clockReset.time);
    const catalog: Catalog = old?.revision === found.revision ? old.catalog : JSON.parse(found.tables ?? found.catalog);
    this.#connection.placement.spread = new Set(found.spread);
    this.#state = { ...found, catalog, stores: new Map(storesOf(catalog).map((store) => [store.id, store])) };
  }
}
