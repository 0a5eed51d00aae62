import { type ConsistencyOption, checkOptions, consistencyOf, show } from './arguments.ts';
import type { View } from './backend.ts';
import { invalid } from './errors.ts';
import type { IndexKey, IndexSet, NoIndexes } from './indexes/definition.ts';
import type { IndexFunctions } from './indexes/functions.ts';
import { IndexReader } from './indexes/index-reader.ts';
import { type Binary, intersect, union } from './keys/binary.ts';
import { columnSpan, timestampOf } from './keys/cell-key.ts';
import { countOf, type LimitOption } from './reads/count.ts';
import { compileFilter, type Filter, testsValues } from './reads/filter.ts';
import {
  ChunkedListing,
  type Found,
  type Listing,
  PAGING_OPTIONS,
  type PagingOptions,
  type Pass,
} from './reads/listing.ts';
import { readRow, readSpan } from './reads/pages.ts';
import { type AnyRange, RANGE_OPTIONS, type Range, spanOf } from './reads/ranges.ts';
import { type ColumnOf, type FamilyCells, type Row, StoredRow, type Version } from './reads/row.ts';
import { scanRows } from './reads/scan.ts';
import {
  type AnyReadOptions,
  chooseVersions,
  READ_OPTIONS,
  type ReadOptions,
  select,
  type TimeOptions,
  type VersionOptions,
} from './reads/selection.ts';
import { type Slice, sliceColumns, sliceQualifiers, sliceVersions } from './reads/slices.ts';
import { layoutIn, type TableIdentity, type ViewSource, withView } from './reads/source.ts';
import type { FamilyName, QualifierBound, QualifierOf, Schema, ValueOf } from './schema/definition.ts';
import type { Layout } from './schema/layout.ts';
import type { Time } from './time.ts';

export interface ScanOptions<S extends Schema = Schema, K = string, T extends Time = Time>
  extends Range<K>,
    ReadOptions<S, K, T>,
    PagingOptions {
  /** Rows in any of these ranges, each once and in order. Bounds given beside `ranges` narrow them all. */
  readonly ranges?: readonly Range<K>[];
}

export interface SliceOptions<S extends Schema, K, Q, T extends Time = Time>
  extends Range<Q>,
    VersionOptions<T>,
    PagingOptions {
  readonly filter?: Filter<S, K>;
}

const TIME_OPTIONS = ['at', 'since', 'consistency'];
const SCAN_OPTIONS = [...RANGE_OPTIONS, 'ranges', ...READ_OPTIONS, ...PAGING_OPTIONS];
const SLICE_OPTIONS = [...RANGE_OPTIONS, ...TIME_OPTIONS, 'versions', 'filter', ...PAGING_OPTIONS];
const isForCounts = (option: string): boolean => option !== 'reverse' && option !== 'cursor';
const NO_OPTIONS = Object.freeze({});

const bare = <V>(value: V): V => value;
const timed = <V>(value: V, cellKey: Binary): Version<V> => ({ timestamp: timestampOf(cellKey), value });

type Counting<Options> = Omit<Options, 'reverse' | 'cursor'>;
type Read<Chunk> = (view: View, layout: Layout, pass: Pass) => AsyncIterable<Chunk>;

function sliceOf(layout: Layout, key: unknown, name: string, options: AnyRange & AnyReadOptions): Slice {
  const family = layout.family(name);
  const row = layout.rows.encode(key);
  const span = spanOf(options, family.qualifiers, (encoded) => row + encoded);
  const test = options.filter && compileFilter(layout, options.filter);
  return { family, row, span, versions: chooseVersions(options), test };
}

/** The reading half of a table, which is all that a snapshot gives. */
export class TableReader<S extends Schema = Schema, K = string, I extends IndexSet = NoIndexes> {
  readonly name: string;
  readonly #identity: TableIdentity;
  readonly #source: ViewSource;
  readonly #functions: IndexFunctions;

  /** @internal */
  constructor(identity: TableIdentity, source: ViewSource, functions: IndexFunctions) {
    this.name = identity.name;
    this.#identity = identity;
    this.#source = source;
    this.#functions = functions;
  }

  /** The row, or undefined if it has no cell that the options choose. Use `columns` for a row too wide to load. */
  async get(key: K, options: ReadOptions<S, K> = NO_OPTIONS): Promise<Row<S, K> | undefined> {
    checkOptions('get()', options, READ_OPTIONS);
    const view = this.#source.acquire(consistencyOf(options));
    try {
      const layout = this.#layout(view);
      return await readRow(view, select(layout, options, this.#identity.declared), layout.rows.encode(key));
    } finally {
      this.#source.release(view);
    }
  }

  /** A row or undefined for each key, in the order given and from one snapshot. */
  async getMany(keys: readonly K[], options: ReadOptions<S, K> = NO_OPTIONS): Promise<(Row<S, K> | undefined)[]> {
    checkOptions('getMany()', options, READ_OPTIONS);
    if (!Array.isArray(keys)) throw invalid(`getMany() takes an array of row keys, not ${show(keys)}.`);
    const view = this.#source.acquire(consistencyOf(options));
    try {
      const layout = this.#layout(view);
      const selection = select(layout, options, this.#identity.declared);
      const rows: (Row<S, K> | undefined)[] = [];
      const encoded = keys.map((key) => layout.rows.encode(key));
      if (view.remote) return await Promise.all(encoded.map((row) => readRow(view, selection, row)));
      for (const row of encoded) rows.push(await readRow(view, selection, row));
      return rows;
    } finally {
      this.#source.release(view);
    }
  }

  /** One column's newest value, or its newest at or before `at`. The rest of the row is not read. */
  value<F extends FamilyName<S>, Q extends QualifierOf<S[F]> = QualifierOf<S[F]>>(
    key: K,
    family: F,
    qualifier: Q,
    options: TimeOptions = NO_OPTIONS,
  ): Promise<ValueOf<S[F], Q> | undefined> {
    return this.#newest('value()', key, family, qualifier, options, bare<ValueOf<S[F], Q>>);
  }

  /** As `value`, with its timestamp. */
  version<F extends FamilyName<S>, Q extends QualifierOf<S[F]> = QualifierOf<S[F]>>(
    key: K,
    family: F,
    qualifier: Q,
    options: TimeOptions = NO_OPTIONS,
  ): Promise<Version<ValueOf<S[F], Q>> | undefined> {
    return this.#newest('version()', key, family, qualifier, options, timed<ValueOf<S[F], Q>>);
  }

  /** Whether `value` would give one. The value itself is not read, so this is quick however large it is. */
  async has<F extends FamilyName<S>>(
    key: K,
    family: F,
    qualifier: QualifierOf<S[F]>,
    options: TimeOptions = NO_OPTIONS,
  ): Promise<boolean> {
    return (await this.#newest('has()', key, family, qualifier, options)) !== undefined;
  }

  /** Rows in the order of their keys' bytes. `limit` counts rows. */
  scan(options: ScanOptions<S, K> = NO_OPTIONS): Listing<Row<S, K>> {
    return this.#scan('scan()', options, false, (layout, row, found) => new StoredRow(layout, row, found));
  }

  /** The keys of the rows that `scan` would give. Without a filter, one column of each family is all that it reads. */
  keys(options: ScanOptions<S, K> = NO_OPTIONS): Listing<K> {
    return this.#scan('keys()', options, true, (layout, row) => layout.rows.decode(row) as K);
  }

  /**
   * A slice of one family's cells in one row, in its comparator's order. The row may be of any width.
   *
   * @example
   * const { items, cursor } = await pages.columns('com.cnn.www', 'anchor', { prefix: 'org.', limit: 100 }).page();
   */
  columns<F extends FamilyName<S>>(
    key: K,
    name: F,
    options: SliceOptions<S, K, QualifierBound<S[F]>> = NO_OPTIONS,
  ): Listing<ColumnOf<S, F>> {
    checkOptions('columns()', options, SLICE_OPTIONS);
    return this.#list(`the columns in "${name}"`, options, (view, layout, pass) =>
      sliceColumns(view, sliceOf(layout, key, name, options), pass),
    );
  }

  /**
   * How many rows `scan` would give. It takes as long as `keys`, and reads values only for a filter on them.
   *
   * @example
   * await pages.count({ prefix: 'com.cnn.' });
   */
  async count(options: Counting<ScanOptions<S, K>> = NO_OPTIONS): Promise<number> {
    checkOptions('count()', options, SCAN_OPTIONS.filter(isForCounts));
    return this.#count(
      options,
      this.#rows(options, true, () => undefined),
    );
  }

  /** How many of a family's columns in one row `columns` would give cells of. It reads values only for a filter on them. */
  async countColumns<F extends FamilyName<S>>(
    key: K,
    name: F,
    options: Counting<SliceOptions<S, K, QualifierBound<S[F]>>> = NO_OPTIONS,
  ): Promise<number> {
    checkOptions('countColumns()', options, SLICE_OPTIONS.filter(isForCounts));
    return this.#count(options, (view, layout, pass) =>
      sliceQualifiers(view, sliceOf(layout, key, name, options), testsValues(options.filter ?? {}), pass),
    );
  }

  /** One column's versions, newest first or, with `reverse`, oldest first. There may be any number of them. */
  versions<F extends FamilyName<S>, Q extends QualifierOf<S[F]> = QualifierOf<S[F]>>(
    key: K,
    name: F,
    qualifier: Q,
    options: TimeOptions & PagingOptions = NO_OPTIONS,
  ): Listing<Version<ValueOf<S[F], Q>>> {
    checkOptions('versions()', options, [...TIME_OPTIONS, ...PAGING_OPTIONS]);
    return this.#list(`the versions in "${name}"`, options, (view, layout, pass) => {
      const family = layout.family(name);
      const row = layout.rows.encode(key);
      return sliceVersions(
        view,
        { family, row, span: columnSpan(row + family.encode(qualifier)), versions: chooseVersions(options) },
        family.typeOf(qualifier).codec,
        pass,
      );
    });
  }

  /** One of the table's indexes, to find rows by. */
  index<N extends keyof I & string>(name: N): IndexReader<S, K, IndexKey<I[N]>> {
    return new IndexReader(this.#identity, name, this.#source, this.#functions);
  }

  #layout(view: View): Layout {
    return layoutIn(view.catalog, this.#identity);
  }

  /** Without `make`, only the cell's key is read. */
  async #newest<V, T = Binary>(
    what: string,
    key: K,
    name: string,
    qualifier: unknown,
    options: TimeOptions,
    make?: (value: V, cellKey: Binary) => T,
  ): Promise<T | undefined> {
    checkOptions(what, options, TIME_OPTIONS);
    const view = this.#source.acquire(consistencyOf(options));
    try {
      const layout = this.#layout(view);
      const family = layout.family(name);
      const type = family.typeOf(qualifier);
      const row = layout.rows.encode(key);
      const column = row + family.qualifiers.encode(qualifier);
      const read = readSpan(view, family.store, row, columnSpan(column), chooseVersions(options), column, !make);
      const { keys, values, copied } = read instanceof Promise ? await read : read;
      if (!make) return keys[0] as T | undefined;
      if (keys.length === 0) return undefined;
      const value = copied && type.name === 'bytes' ? values[0] : type.codec.decode(values[0] as Buffer);
      return make(value as V, keys[0] as Binary);
    } finally {
      this.#source.release(view);
    }
  }

  #list<T>(items: string, options: PagingOptions & ConsistencyOption, read: Read<Found<T>[]>): Listing<T> {
    return new ChunkedListing(`${items} of table "${this.name}"`, options, (pass) =>
      withView(this.#source, consistencyOf(options), (view) => read(view, this.#layout(view), pass)),
    );
  }

  #count(options: LimitOption & ConsistencyOption, read: Read<readonly unknown[]>): Promise<number> {
    return countOf(options, (pass) =>
      withView(this.#source, consistencyOf(options), (view) => read(view, this.#layout(view), pass)),
    );
  }

  #scan<T>(
    what: string,
    options: ScanOptions<S, K>,
    keysOnly: boolean,
    make: (layout: Layout, row: Binary, found: readonly FamilyCells[]) => T,
  ): Listing<T> {
    checkOptions(what, options, SCAN_OPTIONS);
    return this.#list('the rows', options, this.#rows(options, keysOnly, make));
  }

  #rows<T>(
    options: ScanOptions<S, K>,
    keysOnly: boolean,
    make: (layout: Layout, row: Binary, found: readonly FamilyCells[]) => T,
  ): Read<Found<T>[]> {
    const { ranges = [{}] } = options;
    if (!Array.isArray(ranges)) throw invalid(`"ranges" must be an array, not ${show(ranges)}.`);
    for (const range of ranges) checkOptions('a range', range, RANGE_OPTIONS);
    return (view, layout, pass) => {
      const bounds = spanOf(options, layout.rows);
      const spans = union(ranges.map((range) => intersect(bounds, spanOf(range, layout.rows))));
      const selection = select(layout, options, this.#identity.declared);
      return scanRows(view, { selection, spans, keysOnly, make: (row, found) => make(layout, row, found) }, pass);
    };
  }
}
