import type { Guard, Mutation } from '../backend.ts';
import type { Binary } from '../keys/binary.ts';
import { rowOf } from '../keys/cell-key.ts';
import type { LoggedBatch } from './log/commit.ts';

export class RowGuard implements Guard {
  stale = false;
  readonly #guards: Guards;
  readonly #rows: [store: number, row: Binary][] = [];

  constructor(guards: Guards) {
    this.#guards = guards;
  }

  add(store: number, row: Binary): undefined {
    this.#rows.push([store, row]);
    this.#guards.enter(store, row, this);
  }

  release(): void {
    for (const [store, row] of this.#rows.splice(0)) this.#guards.leave(store, row, this);
  }
}

/** The guards that are open, by the rows that they watch. */
export class Guards {
  readonly #stores = new Map<number, Map<Binary, Set<RowGuard>>>();

  enter(store: number, row: Binary, guard: RowGuard): void {
    const rows = this.#stores.get(store) ?? new Map<Binary, Set<RowGuard>>();
    this.#stores.set(store, rows.set(row, (rows.get(row) ?? new Set()).add(guard)));
  }

  leave(store: number, row: Binary, guard: RowGuard): void {
    const rows = this.#stores.get(store);
    const guards = rows?.get(row);
    guards?.delete(guard);
    if (guards?.size === 0) rows?.delete(row);
    if (rows?.size === 0) this.#stores.delete(store);
  }

  /** Marks the guards of every row that the batch touches. */
  spoil({ mutations, packed }: LoggedBatch): void {
    if (this.#stores.size === 0) return;
    this.#spoil(mutations);
    if (!packed) return;
    for (const puts of packed.puts)
      if ([...puts.stores].some((store) => this.#stores.has(store))) this.#spoil(puts.mutations(packed.now));
  }

  #spoil(mutations: readonly Mutation[]): void {
    for (const mutation of mutations) {
      const rows = this.#stores.get(mutation.store);
      if (!rows) continue;
      const touched =
        mutation.kind === 'delete-rows'
          ? [...rows.keys()].filter((row) => row >= mutation.start && row < mutation.end)
          : [rowOf(mutation.kind === 'put' ? mutation.key : mutation.start)];
      for (const row of touched) for (const guard of rows.get(row) ?? []) guard.stale = true;
    }
  }
}
