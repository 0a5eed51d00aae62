import {
  type Binary,
  type CellPage,
  columnSpan,
  countedVersions,
  keeps,
  type ReadRequest,
  rowOf,
  rowSpan,
  type Span,
  tuning,
  versionSpan,
} from '@webtable/engine/backend';
import { byColumn, choose, keptOf, timeOf } from '../columns.ts';
import { isSummed, keyOf, type Stored } from '../documents.ts';
import { limits } from '../limits.ts';
import type { Finder, Found } from './finder.ts';
import { readValues } from './read-values.ts';

const NO_VALUE = Buffer.alloc(0);
/** What a query asks for of one column, which may have far more versions than are wanted. */
const FEW = 4;
/** When only rows are wanted: about as many documents as cost what another query would. */
const ROW_DOCUMENTS = 128;

/** Reads whole columns until the page is full. Past a deep column or a wide row it seeks, and does not read on. */
class PageReader {
  readonly #finder: Finder;
  readonly #request: ReadRequest;
  readonly #now: number;
  readonly #cells: Stored[] = [];
  readonly #seen: Stored[][] = [];
  #rest: Span;
  #columns = 0;
  #bytes = 0;

  constructor(finder: Finder, request: ReadRequest, now: number) {
    this.#finder = finder;
    this.#request = request;
    this.#now = now;
    this.#rest = request.span;
  }

  async read(): Promise<CellPage> {
    const { column, maxColumns, store, rowsOnly, keysOnly } = this.#request;
    const most = Math.min(limits.queryDocuments, 2 * maxColumns + FEW);
    const few = isSummed(store) ? limits.shares + FEW : FEW;
    const usual = rowsOnly ? Math.min(most, ROW_DOCUMENTS) : most;
    for (
      let limit = column === undefined ? usual : few, steps = 0;
      !this.#isDone() && !this.#isFull() && steps < 8;
      steps++
    ) {
      const before = this.#columns;
      await this.#step(limit);
      if (!rowsOnly && this.#columns > 0) break;
      limit = this.#columns - before > 1 || this.#columns === before ? Math.min(most, limit * 4) : usual;
    }
    const values =
      rowsOnly || keysOnly
        ? this.#cells.map(() => NO_VALUE)
        : await readValues(this.#finder, this.#cells, this.#seen.flat());
    return { keys: this.#cells.map(keyOf), values, rest: this.#isDone() ? undefined : this.#rest };
  }

  #isDone(): boolean {
    return this.#rest.start >= this.#rest.end;
  }

  #isFull(): boolean {
    return this.#columns >= this.#request.maxColumns || this.#bytes >= tuning.pageBytes;
  }

  #find(span: Span, limit: number, reverse = false): Promise<Found> {
    const { store, row, column } = this.#request;
    const { placement } = this.#finder;
    const range =
      column === undefined ? placement.range(store.id, span, row) : placement.columnRange(store.id, column, span);
    return this.#finder.range(range, limit, reverse);
  }

  async #step(limit: number): Promise<void> {
    const { store, versions, reverse, rowsOnly } = this.#request;
    const { documents, whole } = await this.#find(this.#rest, limit, reverse);
    this.#seen.push(documents);
    const columns = byColumn(documents);
    let left = columns.size;
    for (const [column, found] of columns) {
      const cut = --left === 0 && !whole;
      if (column < this.#rest.start || column >= this.#rest.end) continue;
      if (this.#isFull()) return;
      const known = cut && reverse ? [] : keptOf(store, reverse ? found.reverse() : found, this.#now);
      let chosen = choose(known, versions);
      if (cut && (isSummed(store) || versions.oldest || chosen.length < versions.count)) {
        if (columns.size > 1) return;
        chosen = await this.#deepColumn(column);
      }
      this.#take(chosen);
      const passed = rowsOnly && chosen.length > 0 ? rowSpan(rowOf(column)) : columnSpan(column);
      this.#rest = reverse ? { ...this.#rest, end: passed.start } : { ...this.#rest, start: passed.end };
    }
    if (whole) this.#rest = { start: '', end: '' };
  }

  /** Reads only the chosen versions, and the newest few if the rule counts them. */
  async #deepColumn(column: Binary): Promise<Stored[]> {
    const { store, versions } = this.#request;
    const { since, until, count, oldest } = versions;
    if (isSummed(store))
      return choose(keptOf(store, (await this.#find(columnSpan(column), Infinity)).documents, this.#now), versions);
    if (since > until) return [];
    const counted = countedVersions(store.keep);
    const backwards = Boolean(oldest && !store.keep);
    const [newest, { documents }] = await Promise.all([
      counted > 0 ? this.#find(columnSpan(column), counted) : undefined,
      // Where a rule decides which versions are the oldest, all have to be read.
      this.#find(versionSpan(column, since, until), oldest && store.keep ? Infinity : count, backwards),
    ]);
    const ranks = new Map(newest?.documents.map(({ _id }, rank) => [_id, rank]));
    const kept = documents.filter((cell) => keeps(store.keep, ranks.get(cell._id) ?? counted, timeOf(cell), this.#now));
    return choose(backwards ? kept.reverse() : kept, versions);
  }

  #take(chosen: readonly Stored[]): void {
    const { rowsOnly, keysOnly } = this.#request;
    for (const cell of chosen) {
      this.#cells.push(cell);
      if (!rowsOnly) this.#bytes += cell._id.length + (keysOnly ? 0 : (cell.n ?? cell.v?.length ?? 0));
    }
    if (chosen.length > 0) this.#columns++;
  }
}

/** One page of a read, with the store's rule applied. */
export function readPage(finder: Finder, request: ReadRequest, now: number): Promise<CellPage> {
  return new PageReader(finder, request, now).read();
}
