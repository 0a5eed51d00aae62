// A copy makes the target's cells equal to the source's, store by store, and then compares them again. It keeps no
// bookmark: one that is run again compares what is there, and so also mends what has changed in the source since.
import { createHash } from 'node:crypto';
import { type Backend, type Mutation, mutationBytes, type View } from './backend.ts';
import type { Clock } from './clock.ts';
import { WebtableError } from './errors.ts';
import { tuning } from './limits.ts';
import { cellsOf, type StoredCell } from './reads/store-cells.ts';
import { type Catalog, type Store, storesOf, storesOfTable } from './schema/catalog.ts';

export interface CopyProgress {
  readonly phase: 'copying' | 'verifying';
  readonly table: string;
  /** How many cells have been compared in this phase. */
  readonly cells: number;
}

export interface CopyOptions {
  /** Stops the copy, which throws the signal's reason. The same call goes on with it. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: CopyProgress) => void;
}

export interface CopyReport {
  readonly tables: number;
  /** Every version of every column, with the entries of indexes, and the bytes of their keys and values. */
  readonly cells: number;
  readonly bytes: number;
  /** How many of them this call had to write. */
  readonly written: number;
}

/** What makes the target's store equal to the source's. `onCell` is given each of the source's cells. */
async function* differences(
  [source, target]: readonly [View, View],
  store: Store,
  onCell: (cell: StoredCell) => void,
): AsyncGenerator<Mutation> {
  const theirs = cellsOf(target, { ...store, keep: undefined });
  const removal = ([key]: StoredCell): Mutation => ({ kind: 'delete', store: store.id, start: key, end: `${key}\x00` });
  let their = (await theirs.next()).value;
  for await (const cell of cellsOf(source, store)) {
    const [key, value] = cell;
    onCell(cell);
    for (; their && their[0] < key; their = (await theirs.next()).value) yield removal(their);
    if (their?.[0] !== key || !their[1].equals(value)) yield { kind: 'put', store: store.id, key, value };
    if (their?.[0] === key) their = (await theirs.next()).value;
  }
  for (; their; their = (await theirs.next()).value) yield removal(their);
}

/** The target has no rules until it is verified, so that nothing expires between the writing and the comparing. */
function withoutRules({ nextId, tables }: Catalog, copyOf: string): Catalog {
  const bare = <S extends Store>(store: S): S => ({ ...store, keep: undefined, pending: undefined });
  return {
    nextId,
    copyOf,
    tables: tables.map((table) => ({
      ...table,
      families: table.families.map(bare),
      indexes: table.indexes.map((index) => ({ ...index, entries: bare(index.entries), claims: bare(index.claims) })),
    })),
  };
}

function saveCatalog(backend: Backend, catalog: Catalog, check: () => void = () => {}): Promise<void> {
  const save = async (): Promise<void> => {
    check();
    await backend.saveCatalog(catalog);
  };
  return backend.sharing?.changeSchema(save, false) ?? save();
}

export interface Opened {
  readonly backend: Backend;
  readonly clock: Clock;
  /** Its location, as it may be shown. */
  readonly name: string;
}

class Copy {
  readonly report = { tables: 0, cells: 0, bytes: 0, written: 0 };
  readonly #source: View;
  readonly #target: Backend;
  readonly #options: CopyOptions;
  #removed = false;

  constructor(source: View, target: Backend, options: CopyOptions) {
    this.#source = source;
    this.#target = target;
    this.#options = options;
  }

  async write(): Promise<void> {
    let batch: Mutation[] = [];
    let bytes = 0;
    let writing: Promise<unknown> | undefined;
    const flush = async (): Promise<void> => {
      await writing;
      // The next batch is read while this one is written, and the next `await` reports a failure.
      writing = this.#target.apply(batch, {});
      writing.catch(() => {});
      [batch, bytes] = [[], 0];
    };
    for await (const [, mutation] of this.#differences('copying')) {
      if (mutation.kind === 'put') this.report.written++;
      else this.#removed = true;
      bytes += mutationBytes(mutation);
      if (batch.push(mutation) >= tuning.copiedCells || bytes >= tuning.groupBytes) await flush();
    }
    await flush();
    await writing;
    // A rule that counts versions must not meet deleted ones.
    if (this.#removed)
      await this.#target.compact(
        storesOf(this.#target.catalog()).map(({ id }) => id),
        { quick: true },
      );
    await this.#target.flush();
  }

  /** The first table that differs, if any does. */
  async verify(): Promise<string | undefined> {
    for await (const [table] of this.#differences('verifying')) return table;
    return undefined;
  }

  async *#differences(phase: CopyProgress['phase']): AsyncGenerator<[table: string, Mutation]> {
    const { signal, onProgress } = this.#options;
    const { tables } = this.#source.catalog;
    const report = Object.assign(this.report, { tables: tables.length, cells: 0, bytes: 0 });
    for (const table of tables) {
      const onCell = ([key, value]: StoredCell): void => {
        signal?.throwIfAborted();
        report.bytes += key.length + value.length;
        if (report.cells++ % tuning.pageColumns === 0) onProgress?.({ phase, table: table.name, cells: report.cells });
      };
      for (const store of storesOfTable(table)) {
        const target = this.#target.view();
        try {
          for await (const each of differences([this.#source, target], store, onCell)) yield [table.name, each];
        } finally {
          target.release();
        }
      }
    }
  }
}

export async function copyBetween(
  from: { backend: Pick<Backend, 'view' | 'sharing'>; name: string },
  to: Opened,
  options: CopyOptions,
): Promise<CopyReport> {
  const copyOf = createHash('sha256').update(from.name).digest('base64url');
  const source = (await from.backend.sharing?.viewToCopy?.()) ?? from.backend.view();
  try {
    await saveCatalog(to.backend, withoutRules(source.catalog, copyOf), () => {
      const found = to.backend.catalog();
      if (found.copyOf === copyOf || found.nextId === 1) return;
      const what = found.copyOf ? 'an unfinished copy of another database' : 'a database already';
      throw new WebtableError('ALREADY_EXISTS', `${to.name} holds ${what}. Copy to a new place.`);
    });
    to.clock.advanceTo(source.now);
    const copy = new Copy(source, to.backend, options);
    await copy.write();
    const differing = await copy.verify();
    if (differing !== undefined)
      throw new WebtableError(
        'CONFLICT',
        `Table "${differing}" differs between ${from.name} and its copy. Stop whatever writes to it, and copy again.`,
      );
    await saveCatalog(to.backend, { nextId: source.catalog.nextId, tables: source.catalog.tables });
    return copy.report;
  } finally {
    source.release();
  }
}
