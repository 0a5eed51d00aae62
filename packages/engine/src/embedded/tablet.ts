import type { CellPage, ChangeListener, Mutation, ReadRequest, View } from '../backend.ts';
import type { Clock } from '../clock.ts';
import { closed } from '../errors.ts';
import type { Span } from '../keys/binary.ts';
import { tuning } from '../limits.ts';
import { Pacer } from '../pacer.ts';
import type { Catalog } from '../schema/catalog.ts';
import type { StoreStats } from '../schema/describe.ts';
import type { Directory } from './disk/directory.ts';
import type { Manifest } from './disk/manifest.ts';
import type { Layer } from './layer.ts';
import { decodeBatches, type EncodedCommit, mutationsOf, type StoredCommit } from './log/commit.ts';
import type { LogSink } from './log/log-reader.ts';
import { largeBuffer } from './memory/large-buffer.ts';
import { Memtable } from './memory/memtable.ts';
import { readNewest, wantsOneCell } from './merge/newest-cell.ts';
import { readPage } from './merge/read-page.ts';
import { BlockCache } from './sorted/block-cache.ts';
import { FileSet } from './sorted/file-set.ts';

/** The layers of every store at one moment. It is shared by all views until the next write. */
export class Moment {
  readonly manifest: Manifest;
  readonly files: FileSet;
  /** The log that was taking the writes. */
  readonly log: number;
  openViews = 0;
  readonly #memtables: readonly Map<number, Layer>[];
  readonly #stacks = new Map<number, Layer[]>();

  constructor(manifest: Manifest, files: FileSet, memtables: readonly Memtable[]) {
    this.manifest = manifest;
    this.files = files;
    this.log = (memtables[0] as Memtable).log;
    for (const memtable of memtables) memtable.wasRead = true;
    this.#memtables = memtables.map((memtable) => memtable.snapshot());
  }

  inMemory(store: number): Layer[] {
    return this.#memtables.map((layers) => layers.get(store)).filter((layer) => layer !== undefined);
  }

  layers(store: number): Layer[] {
    let stack = this.#stacks.get(store);
    if (!stack) {
      stack = [...this.inMemory(store), ...this.files.layers(store)];
      this.#stacks.set(store, stack);
    }
    return stack;
  }
}

export class TabletView implements View {
  readonly catalog: Catalog;
  readonly now: number;
  readonly moment: Moment;
  readonly #tablet: Tablet;
  #released = false;

  constructor(moment: Moment, now: number, tablet: Tablet) {
    this.catalog = moment.manifest.catalog;
    this.now = now;
    this.moment = moment;
    this.#tablet = tablet;
    moment.openViews++;
    moment.files.retain();
  }

  read(request: ReadRequest): CellPage | Promise<CellPage> {
    const { pacer } = this.#tablet;
    return pacer.due ? pacer.rest().then(() => this.#readSoon(request)) : this.#readSoon(request);
  }

  #readSoon(request: ReadRequest): CellPage | Promise<CellPage> {
    const { reads } = this.#tablet.directory;
    return reads.gauge.slow ? reads.withoutBlocking(() => this.#read(request)) : this.#read(request);
  }

  #read(request: ReadRequest): CellPage {
    if (this.#released) throw closed('snapshot');
    if (this.moment.files.closed) throw this.moment.files.closedBy ?? closed('database');
    const layers = this.moment.layers(request.store.id);
    if (wantsOneCell(request)) return readNewest(layers, request, this.now);
    const page = readPage(layers, request, this.now);
    for (const gap of page.gaps) this.#tablet.joinDeletions(this.moment, request.store.id, gap);
    return page;
  }

  release(): void {
    if (this.#released) return;
    this.#released = true;
    this.moment.openViews--;
    this.moment.files.release();
  }
}

/** What an opener holds of a database: the manifest's files, under the memtables of the logs that follow them. */
export class Tablet implements LogSink {
  readonly directory: Directory;
  readonly clock: Clock;
  readonly pacer = new Pacer();
  readonly listeners = new Set<ChangeListener>();
  /** Like a listener, but spared the packed puts, which cost more to unpack than to write. */
  onBatch: ((mutations: readonly Mutation[]) => void) | undefined;
  manifest: Manifest;
  files: FileSet;
  /** Newest first. The first takes the writes. */
  memtables: Memtable[];
  #moment: Moment | undefined;
  /** The buffer of a memtable that was flushed a moment ago, and that nothing has read. */
  #spare: Buffer | undefined;
  #spareTimer: NodeJS.Timeout | undefined;

  constructor(directory: Directory, manifest: Manifest, options: { clock: Clock; cacheBytes: number }) {
    this.directory = directory;
    this.clock = options.clock;
    this.manifest = manifest;
    this.files = new FileSet({ directory, cache: new BlockCache(options.cacheBytes), sets: new Set() }, manifest.files);
    this.memtables = [new Memtable(manifest.log, manifest.sequence)];
    this.clock.advanceTo(manifest.clock);
  }

  get active(): Memtable {
    return this.memtables[0] as Memtable;
  }

  replay(commit: StoredCommit): void {
    this.#endMoment();
    this.clock.advanceTo(commit.clock);
    this.active.replay(commit);
    if (this.listeners.size === 0) return;
    for (const batch of decodeBatches(commit)) for (const listener of this.listeners) listener.changed(batch);
  }

  /** Applies the commit that the active memtable has just encoded. */
  apply(commit: EncodedCommit): void {
    this.#endMoment();
    this.clock.advanceTo(commit.clock);
    this.active.apply(commit);
    for (const batch of commit.batches) {
      this.onBatch?.(batch.mutations);
      if (this.listeners.size === 0) continue;
      const mutations = mutationsOf(batch);
      for (const listener of this.listeners) listener.changed(mutations);
    }
  }

  /** Lets later reads pass in one step over a span in which a read at `moment` found only deleted cells. */
  joinDeletions(moment: Moment, store: number, gap: Span): void {
    // What has been written since then stays visible only if it is in the same layer as the new deletion.
    if (moment.log !== this.active.log) return;
    this.#endMoment();
    this.active.joinDeletions(store, gap);
  }

  /** `expectedBytes` is how much the next log is likely to take, if the last one was full. */
  rotate(log: number, expectedBytes = 0): void {
    this.#endMoment();
    // In a bulk load two buffers take turns. New ones would set off a full garbage collection for each memtable.
    const loading = expectedBytes > 0 && !this.active.wasRead;
    const buffer = loading ? (this.#spare ?? largeBuffer(expectedBytes)) : undefined;
    this.#dropSpare();
    this.memtables.unshift(new Memtable(log, this.active.sequence, buffer));
  }

  /** Moves to a later manifest, and drops the memtables that its files hold. If a file is missing, nothing changes. */
  install(manifest: Manifest): void {
    const files = this.files.next(manifest.files);
    this.files.release();
    this.files = files;
    if (manifest.clockResets !== this.manifest.clockResets) this.clock.restartAt(manifest.clock);
    this.manifest = manifest;
    this.#endMoment();
    this.clock.advanceTo(manifest.clock);
    for (const { log, buffer, wasRead } of this.memtables)
      if (log < manifest.log && buffer && !wasRead) this.#keepSpare(buffer);
    this.memtables = this.memtables.filter((memtable) => memtable.log >= manifest.log);
    if (this.memtables.length === 0) this.memtables.push(new Memtable(manifest.log, manifest.sequence));
  }

  view(): TabletView {
    this.#moment ??= new Moment(this.manifest, this.files, this.memtables);
    return new TabletView(this.#moment, this.clock.now(), this);
  }

  stats(store: number): StoreStats {
    const entries = this.files.of(store).map((file) => file.entry);
    return {
      files: entries.length,
      storedBytes: entries.reduce((sum, entry) => sum + entry.storedBytes, 0),
      rawBytes: entries.reduce((sum, entry) => sum + entry.rawBytes, 0),
    };
  }

  endListeners(error?: Error): void {
    for (const listener of [...this.listeners]) listener.ended(error);
    this.listeners.clear();
  }

  /** `reason` is what the views that are still open will throw. */
  close(reason?: Error): void {
    this.endListeners();
    this.#dropSpare();
    this.files.closeAll(reason);
  }

  #keepSpare(buffer: Buffer): void {
    this.#spare = buffer;
    clearTimeout(this.#spareTimer);
    this.#spareTimer = setTimeout(() => this.#dropSpare(), tuning.spareBufferMs).unref();
  }

  #dropSpare(): void {
    this.#spare = undefined;
    clearTimeout(this.#spareTimer);
  }

  /** The memtable is changed in place unless a view still reads it. */
  #endMoment(): void {
    if (this.#moment?.openViews) this.active.freeze();
    this.#moment = undefined;
  }
}
