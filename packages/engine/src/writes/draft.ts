import type { ApplyOptions, Backend, Cells, Guard, Mutation, View } from '../backend.ts';
import type { Clock } from '../clock.ts';
import type { Binary, Span } from '../keys/binary.ts';
import { columnOf, columnSpan, rowOf, timestampOf } from '../keys/cell-key.ts';
import { readSpan } from '../reads/pages.ts';
import { ALL_VERSIONS, NEWEST } from '../reads/selection.ts';
import type { Store } from '../schema/catalog.ts';
import { keeps } from '../schema/retention.ts';

/** A row's pending mutations, numbered in order and arranged so that one column's are found without a search. */
interface PendingRow {
  readonly byColumn: Map<Binary, { order: number; mutation: Mutation }[]>;
  readonly wide: { order: number; mutation: Mutation }[];
  /** Whether some delete takes only some versions of a column, which uncovers older ones. */
  uncovers: boolean;
}

const within = (key: Binary, { start, end }: Span): boolean => key >= start && key < end;

/** A batch being worked out. Its reads see the stored rows under its own mutations so far. */
export interface Draft {
  readonly mutations: readonly Mutation[];
  /** The batch's timestamp. It is fixed when first asked for, so that it can be later than what a condition has read. */
  readonly now: number;
  /** Whether reads cross a network, so that several are best asked for at once. */
  readonly remote: boolean;
  put(store: Store, key: Binary, value: Buffer): void;
  /** Give `column` if the span is part of one. */
  delete(store: Store, span: Span, column?: Binary): void;
  /** The newest version of each column in a span of one row. */
  read(store: Store, row: Binary, span: Span): Promise<Cells>;
  readColumn(store: Store, column: Binary, count: number): Promise<Cells>;
}

/** A draft that reads the latest rows, and applies only if those rows have not changed since. */
export class GuardedDraft implements Draft {
  readonly mutations: Mutation[] = [];
  packed: ApplyOptions['packed'];
  readonly #clock: Clock;
  readonly #backend: Backend;
  readonly #guard: Guard;
  readonly #pending = new Map<string, PendingRow>();
  #now: number | undefined;

  constructor(backend: Backend, clock: Clock) {
    this.#backend = backend;
    this.#guard = backend.guard();
    this.#clock = clock;
  }

  get now(): number {
    this.#now ??= this.#clock.next();
    return this.#now;
  }

  get remote(): boolean {
    return this.#backend.remote === true;
  }

  put(store: Store, key: Binary, value: Buffer): void {
    this.#add({ kind: 'put', store: store.id, key, value }, rowOf(key), columnOf(key));
  }

  delete(store: Store, { start, end }: Span, column?: Binary): void {
    const row = this.#add({ kind: 'delete', store: store.id, start, end }, rowOf(start), column);
    if (column !== undefined && start !== column) row.uncovers = true;
  }

  read(store: Store, row: Binary, span: Span): Promise<Cells> {
    return this.#read(store, row, span, 1);
  }

  readColumn(store: Store, column: Binary, count: number): Promise<Cells> {
    return this.#read(store, rowOf(column), columnSpan(column), count, column);
  }

  /** For reads of one row as it is stored, without the draft's mutations. */
  viewOf(row: Binary): View {
    return {
      catalog: this.#backend.catalog(),
      now: this.#clock.now(),
      remote: this.remote,
      read: (request) => this.#guarded(request.store, row, (view) => view.read(request)),
      release() {},
    };
  }

  /** False if a row that was read has changed, and nothing was written. */
  commit(options: ApplyOptions): Promise<boolean> {
    return this.#backend.apply(this.mutations, { ...options, guard: this.#guard, packed: this.packed });
  }

  /** Whether every row that was read is still as it was. */
  stillValid(): Promise<boolean> {
    return this.#backend.apply([], { guard: this.#guard });
  }

  release(): void {
    this.#guard.release();
  }

  #add(mutation: Mutation, row: Binary, column: Binary | undefined): PendingRow {
    const id = `${mutation.store}:${row}`;
    const pending: PendingRow = this.#pending.get(id) ?? { byColumn: new Map(), wide: [], uncovers: false };
    this.#pending.set(id, pending);
    const list = column === undefined ? pending.wide : (pending.byColumn.get(column) ?? []);
    list.push({ order: this.mutations.push(mutation), mutation });
    if (column !== undefined) pending.byColumn.set(column, list);
    return pending;
  }

  async #guarded<T>(store: Store, row: Binary, read: (view: View) => T | Promise<T>): Promise<T> {
    const guarding = this.#guard.add(store.id, row);
    if (guarding) await guarding;
    const view = this.#guard.view?.() ?? this.#backend.view();
    try {
      return await read(view);
    } finally {
      view.release();
    }
  }

  async #read(store: Store, row: Binary, span: Span, count: number, column?: Binary): Promise<Cells> {
    const pending = this.#pending.get(`${store.id}:${row}`);
    const versions = count > 1 || pending?.uncovers ? ALL_VERSIONS : NEWEST;
    let now: number;
    const stored = await this.#guarded(store, row, (view) => {
      now = view.now;
      return readSpan(view, store, row, span, versions, column);
    });
    const untouched = column !== undefined && pending?.wide.length === 0 && !pending.byColumn.has(column);
    if (!pending || (untouched && count === 1 && !pending.uncovers)) return stored;

    const cells = new Map(stored.keys.map((key, index) => [key, stored.values[index] as Buffer]));
    const own = column === undefined ? [...pending.byColumn.values()].flat() : (pending.byColumn.get(column) ?? []);
    for (const { mutation } of [...own, ...pending.wide].sort((a, b) => a.order - b.order)) {
      if (mutation.kind !== 'put') for (const key of cells.keys()) within(key, mutation) && cells.delete(key);
      else if (within(mutation.key, span)) cells.set(mutation.key, mutation.value);
    }
    let rank = 0;
    const keys = [...cells.keys()].sort().filter((key, index, sorted) => {
      rank = sorted[index - 1]?.startsWith(columnOf(key)) ? rank + 1 : 0;
      return rank < count && keeps(store.keep, rank, timestampOf(key), now);
    });
    return { keys, values: keys.map((key) => cells.get(key) as Buffer) };
  }
}
