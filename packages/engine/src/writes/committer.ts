import { checkFlag, consistencyOf } from '../arguments.ts';
import type { ApplyOptions, Backend, Capability, Mutation, SharedMutation } from '../backend.ts';
import type { Clock } from '../clock.ts';
import { WebtableError } from '../errors.ts';
import type { IndexFunctions } from '../indexes/functions.ts';
import type { Span } from '../keys/binary.ts';
import { scanRows } from '../reads/scan.ts';
import { select } from '../reads/selection.ts';
import { layoutIn, type TableIdentity } from '../reads/source.ts';
import type { Layout } from '../schema/layout.ts';
import { GuardedDraft } from './draft.ts';
import type { Operation } from './operations.ts';
import { type Pack, unpack } from './packs.ts';
import { Scheduler } from './scheduler.ts';
import type { WriteOptions } from './shapes.ts';
import { addStepsWithoutReads, StepRunner } from './steps.ts';
import { type IndexedRow, updateIndexes } from './update-indexes.ts';

/** Past this, taking a turn on each row costs more than keeping all other writers waiting, unless reads are remote. */
const MANY_ROWS = 32;

export const rowId = ({ table, row }: Pick<Operation, 'table' | 'row'>): string => `${table.id}:${row}`;

const isCondition = ({ steps }: Operation): boolean => steps[0]?.kind === 'expect' || steps[0]?.kind === 'branch';

const applyOptions = (options: WriteOptions): ApplyOptions => ({
  sync: checkFlag('"sync"', options.sync),
  consistency: consistencyOf(options),
});

interface Write {
  readonly operations: readonly Operation[];
  readonly packs: readonly Pack[];
}

interface CommitOptions {
  readonly discardResult?: boolean;
  readonly packs?: readonly Pack[];
}

const NO_PACKS: readonly Pack[] = [];

function unpacked(write: Write): Write {
  const { operations, packs } = write;
  return packs.length > 0 ? { operations: operations.concat(...packs.map(unpack)), packs: NO_PACKS } : write;
}

function packedAt(packs: readonly Pack[], now: number): ApplyOptions['packed'] {
  return { puts: packs.map(({ puts }) => puts), now };
}

/** Each row with each index that reads a family which its steps have changed. */
export function indexedRows(runners: readonly StepRunner[], functions: IndexFunctions): IndexedRow[] {
  return runners.flatMap(({ layout, row, touched }) =>
    layout.stored.indexes
      .filter(({ families }) => families.some((family) => touched.has(family)))
      .map((stored) => ({ index: functions.writable(layout, stored), row })),
  );
}

/** Works out a draft and commits it, again and again until no other write got in between. */
export async function transact<T>(
  backend: Backend,
  clock: Clock,
  options: ApplyOptions,
  fill: (draft: GuardedDraft) => Promise<T>,
): Promise<T> {
  for (;;) {
    const draft = new GuardedDraft(backend, clock);
    try {
      let result: T;
      try {
        result = await fill(draft);
      } catch (error) {
        // A refusal that rests on rows which have changed since may be wrong.
        if (await draft.stillValid()) throw error;
        continue;
      }
      if (await draft.commit(options)) return result;
    } finally {
      draft.release();
    }
  }
}

/** Turns operations into one atomic batch for the backend, with their index entries. */
export class Committer {
  readonly backend: Backend;
  readonly clock: Clock;
  readonly functions: IndexFunctions;
  readonly scheduler = new Scheduler();

  constructor(backend: Backend, clock: Clock, functions: IndexFunctions) {
    this.backend = backend;
    this.clock = clock;
    this.functions = functions;
  }

  layout(table: TableIdentity): Layout {
    this.scheduler.checkOpen();
    return layoutIn(this.backend.catalog(), table);
  }

  require(capability: Capability, use: string): void {
    if (!this.backend.capabilities.has(capability)) {
      throw new WebtableError('UNSUPPORTED', `This database has no ${capability}, which ${use} needs.`);
    }
  }

  /**
   * A write that needs no reads goes straight to the backend. Any other is worked out from guarded reads, in its turn on
   * its rows. Resolves to what the last operation has to tell, such as a counter's new value, unless `discardResult`.
   */
  commit(
    operations: readonly Operation[],
    given: WriteOptions,
    { discardResult = false, packs = NO_PACKS }: CommitOptions = {},
  ): Promise<unknown> {
    this.scheduler.checkOpen();
    // Only operations can tell whether their rows are among those that are held.
    let write: Write = this.scheduler.holdsRows ? unpacked({ operations, packs }) : { operations, packs };
    const options = applyOptions(given);
    const delegates = discardResult && this.backend.capabilities.has('server-side updates');
    const send = (): Promise<boolean> | undefined => {
      write = this.#underCurrentSchema(write);
      const now = this.clock.next();
      const mutations = this.#mutationsWithoutReads(write.operations, now, delegates);
      return (
        mutations &&
        this.backend.apply(
          mutations,
          write.packs.length > 0 ? { ...options, packed: packedAt(write.packs, now) } : options,
        )
      );
    };
    const readAndWrite = (): Promise<unknown> => this.#readAndWrite(write, options);
    const finish = (sent: Promise<boolean> | undefined): Promise<unknown> =>
      sent?.then((applied) => applied || this.#inTurn(write, readAndWrite)) ?? this.#inTurn(write, readAndWrite);

    if (this.scheduler.isFree(() => write.operations.map(rowId))) return finish(send());
    // The turn ends as soon as the write is sent, so that many writes to one row can share a commit.
    return this.#inTurn(write, async () => {
      const sent = send();
      return sent ? { sent } : { result: await readAndWrite() };
    }).then(({ sent, result }) => (sent ? finish(sent) : result));
  }

  /** One batch for a table without indexes. With them, each row must be read, so they go a few hundred at a time. */
  deleteRows(table: TableIdentity, span: Span, given: WriteOptions): Promise<void> {
    const options = applyOptions(given);
    const deleted = this.scheduler.alone(async () => {
      for (;;) {
        const layout = layoutIn(this.backend.catalog(), table);
        if (layout.stored.indexes.length > 0) {
          await this.#deleteEach(table, layout, span, options);
          // Another process may have put a row since, and deleting the range would leave that row's entries behind.
          if (this.backend.sharing) return;
        }
        const stores = span.start < span.end ? layout.families : [];
        const ranges = stores.map(({ store }): Mutation => ({ kind: 'delete-rows', store: store.id, ...span }));
        if (await this.backend.apply(ranges, options)) return;
      }
    });
    return deleted.catch((cause: unknown) => {
      // A cluster commits it in pieces, so it cannot promise that nothing was written.
      if (!(cause instanceof WebtableError && cause.code === 'UNAVAILABLE')) throw cause;
      const message = `${cause.message} Some of the rows may have been deleted. The same call deletes the rest.`;
      throw new WebtableError('OUTCOME_UNKNOWN', message, { cause });
    });
  }

  /** Packs skip the checks that a step gets against the schema, so they hold only while their tables are as they were. */
  #underCurrentSchema(write: Write): Write {
    const isCurrent = ({ table, layout }: Pack): boolean => layoutIn(this.backend.catalog(), table) === layout;
    return write.packs.every(isCurrent) ? write : unpacked(write);
  }

  #inTurn<T>({ operations, packs }: Write, work: () => Promise<T>): Promise<T> {
    if (packs.length > 0 || (operations.length > MANY_ROWS && !this.backend.remote)) return this.scheduler.alone(work);
    return this.scheduler.onRows(operations.map(rowId), work);
  }

  /** The whole batch, or undefined if any of it needs a read. */
  #mutationsWithoutReads(
    operations: readonly Operation[],
    now: number,
    delegates: boolean,
  ): SharedMutation[] | undefined {
    const catalog = this.backend.catalog();
    const mutations: SharedMutation[] = [];
    return operations.every(({ table, row, steps }) =>
      addStepsWithoutReads(layoutIn(catalog, table), row, steps, now, mutations, delegates),
    )
      ? mutations
      : undefined;
  }

  #readAndWrite(write: Write, options: ApplyOptions): Promise<unknown> {
    const { operations, packs } = this.#underCurrentSchema(write);
    return transact(this.backend, this.clock, options, async (draft) => {
      const runners = new Map<string, StepRunner>();
      const run = (operation: Operation): Promise<unknown> => {
        const runner =
          runners.get(rowId(operation)) ??
          new StepRunner(draft, layoutIn(this.backend.catalog(), operation.table), operation.row);
        runners.set(rowId(operation), runner);
        return runner.run(operation.steps);
      };
      let result: unknown;
      // Conditions stand first, and are read before anything fixes the draft's timestamp.
      const conditions = operations.filter(isCondition);
      for (const operation of conditions) result = await run(operation);
      for (const operation of this.#addUnreadTables(operations, draft).slice(conditions.length))
        result = await run(operation);
      await updateIndexes(draft, indexedRows([...runners.values()], this.functions));
      if (packs.length > 0) draft.packed = packedAt(packs, draft.now);
      return result;
    });
  }

  /** Adds the writes to tables that the batch need not read straight to the draft, and returns the other operations. */
  #addUnreadTables(operations: readonly Operation[], draft: GuardedDraft): readonly Operation[] {
    const catalog = this.backend.catalog();
    const reading = new Set<TableIdentity['id']>();
    const mutations: Mutation[] = [];
    for (const { table, row, steps } of operations)
      if (
        !reading.has(table.id) &&
        !addStepsWithoutReads(layoutIn(catalog, table), row, steps, draft.now, mutations, false)
      )
        reading.add(table.id);
    const read = catalog.tables.filter(({ id }) => reading.has(id));
    const stores = new Set(read.flatMap(({ families }) => families.map(({ id }) => id)));
    for (const mutation of mutations) if (!stores.has(mutation.store)) draft.mutations.push(mutation);
    return operations.filter(({ table }) => reading.has(table.id));
  }

  async #deleteEach(table: TableIdentity, layout: Layout, span: Span, options: ApplyOptions): Promise<void> {
    // Waits for writes that are on their way, so that the view has their rows.
    await this.backend.apply([], {});
    const view = this.backend.view();
    const scan = { selection: select(layout, {}), spans: [span], keysOnly: true, make: () => undefined };
    try {
      for await (const chunk of scanRows(view, scan, { after: undefined, reverse: false, limit: Infinity })) {
        const operations = chunk.map(
          ({ position }): Operation => ({ table, row: position, steps: [{ kind: 'delete-row' }], bytes: 0 }),
        );
        await this.#readAndWrite({ operations, packs: NO_PACKS }, options);
      }
    } finally {
      view.release();
    }
  }
}
