import { setTimeout as sleep } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import {
  type ApplyOptions,
  type Backend,
  backUpView,
  type Capability,
  type Catalog,
  type ChangeListener,
  type ClusterSettings,
  type CompactOptions,
  type Consistency,
  conflict,
  type Following,
  type Guard,
  type Mutation,
  type SharedMutation,
  type Sharing,
  type Span,
  type StoreStats,
  type View,
} from '@webtable/engine/backend';
import type { Connection } from './connection.ts';
import type { Stored } from './documents.ts';
import { EVERY_GATE, removeGates } from './gates.ts';
import { limits } from './limits.ts';
import { packColumns } from './packing/pack-column.ts';
import { ClusterView } from './reads/cluster-view.ts';
import { Moments } from './reads/finder.ts';
import { agreeOn, type SchemaKeeper } from './schema-keeper.ts';
import {
  measureStores,
  packStore,
  removeAbandonedParts,
  removeLocks,
  removeStore,
  rowDeletions,
  trims,
} from './upkeep.ts';
import { ChangeFeed } from './watch/change-feed.ts';
import { Heartbeat } from './watch/heartbeat.ts';
import { RowGuard } from './writes/row-guard.ts';
import { Sweeper } from './writes/sweeper.ts';
import { Transactor } from './writes/transactor.ts';
import { cellFor, discard, storeParts } from './writes/values.ts';
import type { Edit, Verdict, Write } from './writes/write.ts';
import { WriteQueue } from './writes/write-queue.ts';

const unsupported = (message: string): WebtableError => new WebtableError('UNSUPPORTED', message);

/** Runs `work` now and then, never twice at once. It is housekeeping, so a failure is left for the next time. */
function every(ms: number, work: () => Promise<unknown>): NodeJS.Timeout {
  const again = (): unknown => timer.refresh();
  const timer = setTimeout(() => work().then(again, again), ms).unref();
  return timer;
}

/** The engine's cells in a MongoDB database, which any number of processes may have open. */
export class ClusterBackend implements Backend {
  readonly capabilities: ReadonlySet<Capability> = new Set([
    'atomic batches',
    'snapshots',
    'change stream',
    'server-side updates',
  ] as const);
  readonly readOnly: boolean;
  readonly remote = true;
  readonly sharing: Sharing;
  readonly #connection: Connection;
  readonly #schema: SchemaKeeper;
  readonly #settings: ClusterSettings;
  readonly #moments: Moments;
  readonly #transactor: Transactor;
  readonly #queue: WriteQueue;
  readonly #heartbeat: Heartbeat;
  readonly #feeds = new Set<ChangeFeed>();
  readonly #sweeper = new Sweeper();
  readonly #timers: NodeJS.Timeout[];
  #packing: Promise<unknown> = Promise.resolve();
  #stats = new Map<number, StoreStats>();
  /** Later writes wait for this, so that a snapshot which has been asked for does not have them. */
  #pinning: Promise<unknown> | undefined;

  constructor(connection: Connection, schema: SchemaKeeper, settings: ClusterSettings, sharded: boolean) {
    this.readOnly = settings.readOnly;
    this.#connection = connection;
    this.#schema = schema;
    this.#settings = settings;
    this.#moments = new Moments(connection);
    this.#transactor = new Transactor(connection, schema, settings.clock);
    this.#queue = new WriteQueue(this.#transactor);
    this.#heartbeat = new Heartbeat(connection, sharded);
    this.#timers = [
      every(limits.heartbeatMs, () => schema.refresh()),
      every(limits.sweepMs, () => this.#tidy(this.#sweeper.takeTrims())),
      every(limits.sweepMs, () => this.#pack()),
    ];
    this.sharing = {
      refresh: () => schema.refresh(),
      refreshClock: () => schema.refreshClock(),
      measure: async () => {
        await schema.refresh();
        this.#stats = await measureStores(connection);
      },
      changeSchema: async (work, pauseWriters) => {
        await this.#afterWrites();
        await schema.change(work, pauseWriters);
        await this.#removeDropped();
      },
      follow: (stores, listener) => this.#follow(stores, listener),
      viewToCopy: () => this.#viewToCopy(),
      // Deprecated: the engine calls the backend's own `apply`.
      apply: (mutations, options) => this.apply(mutations, options),
    };
  }

  catalog(): Catalog {
    return this.#schema.catalog;
  }

  async saveCatalog(catalog: Catalog): Promise<void> {
    await this.#afterWrites();
    await this.#schema.save(catalog);
  }

  async setClock(time: number): Promise<void> {
    // This process's own tidying must not bring the old time back to a gate.
    this.#settings.clock.restartAt(time);
    await this.#afterWrites();
    await this.#schema.setClock(time);
  }

  view(consistency: Consistency = this.#settings.consistency): View {
    return new ClusterView(this.catalog(), this.#settings.clock.now(), (pinned) => {
      const moment = this.#moments.now(consistency, pinned);
      if (pinned) this.#pinning = Promise.allSettled([this.#pinning, moment]).then(() => {});
      return moment;
    });
  }

  guard(): Guard {
    this.#checkWritable();
    return new RowGuard(this.#schema, this.#settings.clock.now(), async () => {
      await this.#queue.idle();
      return this.#moments.now('quorum');
    });
  }

  async apply(mutations: readonly SharedMutation[], options: ApplyOptions): Promise<boolean> {
    try {
      return await this.#apply(mutations, options);
    } finally {
      for (const feed of this.#feeds) feed.wrote(mutations);
    }
  }

  async #apply(mutations: readonly SharedMutation[], options: ApplyOptions): Promise<boolean> {
    if (mutations[0]?.kind === 'delete-rows') return this.#deleteRows(mutations as (Mutation & Span)[], options);
    this.#checkWritable();
    const guard = options.guard as RowGuard | undefined;
    const catalog = guard?.catalog ?? this.catalog();
    const clockReset = guard ? guard.clockReset : this.#schema.state.clockReset?.id;
    const reading = guard && (await guard.reading());
    if (mutations.length === 0 && !reading) return this.#afterWrites().then(() => true);

    const bytes = mutations.reduce(
      (sum, each) => sum + (each.kind === 'put' ? each.key.length + each.value.length : 0),
      0,
    );
    const parts: Stored[] = [];
    const crowded = bytes > limits.groupBytes;
    const edits = mutations.map((each): Edit => {
      if (each.kind !== 'put') return each;
      const compressed = this.#schema.state.stores.get(each.store)?.compression !== 'none';
      const r = this.#connection.placement.ofCell(each.store, each.key);
      return { kind: 'put', store: each.store, cell: cellFor(each, { r, crowded, compressed }, parts) };
    });
    const write = { ...this.#levelOf(options), edits, bytes, catalog, clockReset, reading };
    const verdict = await this.#commit(write, parts);
    if (verdict === 'applied') this.#sweeper.note(edits, this.#schema.state.stores);
    else await discard(this.#connection, parts);
    if (verdict === 'unexpected') throw conflict();
    return verdict === 'applied';
  }

  subscribe(listener: ChangeListener): () => void {
    return this.#follow(listener.stores ?? [...this.#schema.state.stores.keys()], listener).stop;
  }

  flush(): Promise<void> {
    return this.#afterWrites();
  }

  async compact(stores: readonly number[], { signal }: CompactOptions = {}): Promise<void> {
    await this.#afterWrites();
    await this.#packing;
    const epoch = await this.#schema.newEpoch();
    for (const store of stores.flatMap((id) => this.#schema.state.stores.get(id) ?? [])) {
      for await (const edits of trims(this.#connection, store, this.#settings.clock.now())) {
        signal?.throwIfAborted();
        await this.#tidy(edits);
      }
      await packStore(this.#connection, store, signal);
      await removeLocks(this.#connection, store.id, epoch);
      await removeAbandonedParts(this.#connection, store.id);
    }
    await this.#removeDropped();
    // Those of dead processes would stay, and their lists of changes may name what has been deleted.
    await removeGates(this.#connection, EVERY_GATE, this.#schema.state.clockReset?.id);
  }

  stats(store: number): StoreStats {
    return this.#stats.get(store) ?? { files: 0, storedBytes: 0, rawBytes: 0 };
  }

  async backup(directory: string): Promise<void> {
    await backUpView(await this.#viewToCopy(), this.#connection.shown, directory);
  }

  async close(): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    for (const feed of this.#feeds) feed.end();
    await this.#queue.idle();
    const housekeeping = Promise.allSettled([this.#pack(), this.#transactor.gates.close()]);
    await Promise.race([
      housekeeping,
      sleep(Math.min(limits.closingMs, this.#connection.retryMs), undefined, { ref: false }),
    ]);
    await this.#connection.close();
  }

  async #viewToCopy(): Promise<View> {
    await this.#queue.idle();
    await this.#schema.refresh();
    const { catalog, stores } = this.#schema.state;
    // At a later moment, the stores of a dropped table or a rebuilt index would be copied as empty, and verified.
    return new ClusterView(catalog, this.#settings.clock.now(), async () => {
      const moment = await this.#moments.now('all');
      await this.#schema.refresh();
      if (agreeOn(new Set(stores.keys()), catalog, this.#schema.state.catalog)) return moment;
      const message = `The schema of ${this.#connection.shown} changed while it was being copied. Try again.`;
      throw new WebtableError('CONFLICT', message);
    });
  }

  #follow(stores: readonly number[], listener: ChangeListener): Following {
    if (this.#schema.state.format === 1)
      throw unsupported(
        `${this.#connection.shown} cannot be watched, since the Webtable that wrote it does not list its changes. Open it once for writing with this version.`,
      );
    const feed = new ChangeFeed(this.#connection, this.#heartbeat, stores, listener);
    this.#feeds.add(feed);
    const view = new ClusterView(this.catalog(), this.#settings.clock.now(), async () => feed.atStart());
    view.pin();
    const stop = (): void => {
      this.#feeds.delete(feed);
      feed.stop();
    };
    return { view, catchUp: () => feed.catchUp(), stop };
  }

  /** What fails is left for `compact`. */
  #pack(): Promise<unknown> {
    this.#packing = this.#packing.then(() => packColumns(this.#connection, this.#sweeper.takeGrown())).catch(() => {});
    return this.#packing;
  }

  #checkWritable(): void {
    if (this.readOnly) throw new WebtableError('READ_ONLY', `${this.#connection.shown} was opened read-only.`);
  }

  async #afterWrites(): Promise<void> {
    this.#checkWritable();
    await this.#queue.idle();
  }

  #levelOf({
    consistency = this.#settings.consistency,
    sync = false,
  }: ApplyOptions): Pick<Write, 'consistency' | 'sync'> {
    return { consistency, sync };
  }

  /** A range may have more rows than one transaction can take, so it is deleted in pieces, until the table changes. */
  async #deleteRows(ranges: readonly (Mutation & Span)[], options: ApplyOptions): Promise<boolean> {
    const planned = { catalog: this.catalog(), clockReset: this.#schema.state.clockReset?.id };
    await this.#afterWrites();
    for await (const edits of rowDeletions(this.#connection, ranges)) {
      const write = { ...this.#levelOf(options), ...planned, edits, bytes: limits.groupBytes };
      if ((await this.#commit(write, [])) !== 'applied') return false;
    }
    return true;
  }

  #commit(write: Write, parts: readonly Stored[]): Promise<Verdict> {
    const guarded = write.edits.flatMap(({ kind, store }) => (kind === 'expect' ? this.#schema.guard(store) : []));
    return this.#queue.add(write, Promise.all([this.#pinning, storeParts(this.#connection, parts), ...guarded]));
  }

  async #tidy(edits: readonly Edit[]): Promise<void> {
    if (edits.length > 0) await this.#commit({ edits, bytes: 0, consistency: 'quorum', sync: false }, []);
  }

  async #removeDropped(): Promise<void> {
    const { dropped } = this.#schema.state;
    if (dropped.length > 0) await this.#schema.drain();
    for (const store of dropped) await removeStore(this.#connection, store);
  }
}
