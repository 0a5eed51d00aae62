// The seam between the table layer and whatever holds the cells.

import type { Consistency } from './arguments.ts';
import type { CheckReport, IndexReport } from './check-report.ts';
import type { Clock } from './clock.ts';
import type { Binary, Span } from './keys/binary.ts';
import type { Catalog, Store } from './schema/catalog.ts';
import type { StoreStats } from './schema/describe.ts';

export type Mutation =
  | { readonly kind: 'put'; readonly store: number; readonly key: Binary; readonly value: Buffer }
  /** `delete` stays within one row; `delete-rows` takes whole rows. Both remove only what is there already. */
  | ({ readonly kind: 'delete' | 'delete-rows'; readonly store: number } & Span);

/** Adds to a counter without reading it. `key` has the column and the time. */
export interface Addition {
  readonly kind: 'add';
  readonly store: number;
  readonly key: Binary;
  readonly by: number;
}

/** Holds if the column's newest value before the write is this one. */
export interface Expectation {
  readonly kind: 'expect';
  readonly store: number;
  readonly column: Binary;
  readonly value: Buffer | undefined;
}

/** A backend is given additions and expectations only if it has the capability `server-side updates`. */
export type SharedMutation = Mutation | Addition | Expectation;

export function mutationBytes(mutation: Mutation): number {
  return mutation.kind === 'put'
    ? mutation.key.length + mutation.value.length
    : mutation.start.length + mutation.end.length;
}

export interface PackedCell {
  readonly store: number;
  readonly column: Binary;
  /** Undefined if it takes that of its batch. */
  readonly timestamp: number | undefined;
  readonly value: Buffer;
}

/** Puts in a form of the backend's own, which is cheaper than a mutation for each. */
export interface PackedPuts {
  /** It copies the value. */
  add(store: number, row: Binary, qualifier: Binary, timestamp: number | undefined, value: Buffer): void;
  /** Copies of what was added, in order. */
  cells(): Iterable<PackedCell>;
  /** Gives up its memory. It must not be used again. */
  release(): void;
}

/** Which versions of each column to read, among those that the store's rule keeps. */
export interface VersionChoice {
  readonly since: number;
  readonly until: number;
  readonly count: number;
  /** Take the oldest `count` rather than the newest. They still come newest first. */
  readonly oldest?: boolean;
}

export interface ReadRequest {
  readonly store: Store;
  /** Starts and ends between columns. */
  readonly span: Span;
  /** Set when the span lies within this row. */
  readonly row?: Binary;
  /** Set, with `row`, when the span is this one column. */
  readonly column?: Binary;
  readonly versions: VersionChoice;
  /** Columns from last to first. */
  readonly reverse?: boolean;
  /** One column that has a chosen version is enough from each row. */
  readonly rowsOnly?: boolean;
  /** The values are not wanted, and may come back empty. */
  readonly keysOnly?: boolean;
  readonly maxColumns: number;
}

/** Cells as two lists of one length. The values are lent, and must not be changed. */
export interface Cells {
  readonly keys: Binary[];
  readonly values: Buffer[];
  /** Set if the values are copies instead, which nothing else holds. */
  readonly copied?: boolean;
}

/** Whole columns. A page may be short, even empty, without being the last. */
export interface CellPage extends Cells {
  /** What is left of the span, unless this page is the last. */
  readonly rest: Span | undefined;
}

/** The database at one moment. It holds resources until it is released. */
export interface View {
  readonly catalog: Catalog;
  /** The time by which ages are judged. */
  readonly now: number;
  /** Set if reads cross a network, so that several are best asked for at once. */
  readonly remote?: boolean;
  /** It may answer, or throw, at once. A promise costs as much as a read from memory. */
  read(request: ReadRequest): CellPage | Promise<CellPage>;
  /** Fixes the moment now and for good, in a view that would otherwise take it at the first read and may renew it. */
  pin?(): void;
  release(): void;
}

/** Notices writes to the rows that it was given. Add a row before reading it. */
export interface Guard {
  add(store: number, row: Binary): Promise<void> | undefined;
  /** If there is one, the rows must be read through it. */
  view?(): View;
  release(): void;
}

export interface ApplyOptions {
  readonly sync?: boolean;
  readonly consistency?: Consistency;
  /** Apply only if the guard's rows are unchanged. */
  readonly guard?: Guard;
  /** More of the batch, which follows its mutations, from the backend's `packPuts`. `now` is the batch's timestamp. */
  readonly packed?: { readonly puts: readonly PackedPuts[]; readonly now: number };
}

export interface ChangeListener {
  /** The stores that it listens to. A backend may leave out the others. */
  readonly stores?: readonly number[];
  /** Called for each committed batch, in order. */
  changed(mutations: readonly Mutation[]): void;
  /** Nothing more will come: the database was closed, or changes were lost to `error`. */
  ended(error?: Error): void;
  /**
   * Called by a shared backend a few times a second, even while nothing is written. Every write that was acknowledged, to
   * any process, before `performance.now()` was `asOfMs` has been given to `changed` or was there at the start.
   */
  current?(asOfMs: number): void;
  /** Called by a shared backend with each batch that this opener has, or may have, applied, before its writer is told. */
  wrote?(mutations: readonly SharedMutation[]): void;
}

/** A subscription, and the database as it was when that began. */
export interface Following {
  /** Pinned. It has every batch before the first that the listener is given, and none of the rest. */
  readonly view: View;
  /** Resolves once the listener has every write that was acknowledged before the call. Rejects if it has ended. */
  catchUp(): Promise<void>;
  stop(): void;
}

export type Capability = 'atomic batches' | 'snapshots' | 'change stream' | 'server-side updates';

/** How a backend keeps its catalog and clock in step with those of other processes. Writes do not pass through it. */
export interface Sharing {
  /** Brings `catalog()` up to date. */
  refresh(): Promise<void>;
  /** Advances the clock to the latest time of any writer. */
  refreshClock(): Promise<void>;
  /** Brings `stats()` up to date. */
  measure(): Promise<void>;
  /** Runs `work` on the latest catalog while no other process changes it and, with `pauseWriters`, while none writes. */
  changeSchema(work: () => Promise<void>, pauseWriters: boolean): Promise<void>;
  /** Like `subscribe`, for a listener that keeps a copy of these stores. */
  follow?(stores: readonly number[], listener: ChangeListener): Following;
  /** A view under the latest catalog. Its reads throw `CONFLICT` if their moment has another schema for its tables. */
  viewToCopy?(): Promise<View>;
}

export interface ClusterSettings {
  readonly clock: Clock;
  readonly readOnly: boolean;
  readonly create: boolean;
  readonly consistency: Consistency;
}

/** What a driver's package exports. */
export interface ClusterDriver {
  openBackend(url: string, settings: ClusterSettings): Promise<Backend>;
  holdsDatabase(url: string): Promise<boolean>;
  check?(url: string, checkIndexes: () => Promise<IndexReport>): Promise<CheckReport>;
  /** A sentence for those who call `repair` on a cluster, or a `check` that it lacks, which says what to do instead. */
  readonly howToCheck?: string;
}

export interface CompactOptions {
  /** Stops the compaction with the signal's reason. Nothing is lost. */
  readonly signal?: AbortSignal;
  /** In a directory, compresses only as a background merge does. Large blocks take a tenth of the time, and a sixth more space. */
  readonly quick?: boolean;
}

export interface Backend {
  readonly sharing?: Sharing;
  readonly capabilities: ReadonlySet<Capability>;
  readonly readOnly: boolean;
  /** Set if reads cross a network, as in its views. */
  readonly remote?: boolean;
  catalog(): Catalog;
  /** Replaces the catalog durably, after every earlier write. Stores that it leaves out are deleted. */
  saveCatalog(catalog: Catalog): Promise<void>;
  /** Sets the held time durably, even to an earlier one, and every opener's clock with it. No write may be under way. */
  setClock(time: number): Promise<void>;
  view(consistency?: Consistency): View;
  guard(): Guard;
  /**
   * Applies all of the mutations in order, or none. Without a guard, the batch has its place among the writes when this
   * returns. Resolves to false, with nothing written, if the batch must be worked out again: the guard saw a change, or
   * another process changed the schema. Only a shared backend's `delete-rows` may have taken some of its rows by then.
   */
  apply(mutations: readonly SharedMutation[], options: ApplyOptions): Promise<boolean>;
  packPuts?(): PackedPuts;
  /** Returns a function that unsubscribes. */
  subscribe(listener: ChangeListener): () => void;
  flush(): Promise<void>;
  /** Physically removes what was deleted from these stores, and what their rules drop. */
  compact(stores: readonly number[], options?: CompactOptions): Promise<void>;
  stats(store: number): StoreStats;
  backup(directory: string): Promise<void>;
  close(): Promise<void>;
}
