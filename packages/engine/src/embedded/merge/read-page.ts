import type { CellPage, ReadRequest, VersionChoice } from '../../backend.ts';
import type { Binary, Span } from '../../keys/binary.ts';
import {
  cellKey,
  columnOf,
  columnSpan,
  EARLIEST,
  inOneColumn,
  LATEST,
  rowOf,
  rowSpan,
  timestampOf,
  versionSpan,
} from '../../keys/cell-key.ts';
import { tuning } from '../../limits.ts';
import { countedVersions, keeps, type Rule } from '../../schema/retention.ts';
import { type Layer, NO_VALUE } from '../layer.ts';
import { BackwardKeys } from './backward-keys.ts';
import { MergedCursor } from './merged-cursor.ts';

/** How many columns one page may look at, whether or not they have anything to give. */
const MAX_STEPS = 4 * tuning.pageColumns;

/** What is left of a span, with the cursor that stands at its start, so that the next page need not seek every layer. */
class Rest implements Span {
  readonly start: Binary;
  readonly end: Binary;
  readonly #layers: readonly Layer[];
  #cursor: MergedCursor | undefined;

  constructor(start: Binary, end: Binary, layers: readonly Layer[], cursor: MergedCursor | undefined) {
    this.start = start;
    this.end = end;
    this.#layers = layers;
    this.#cursor = cursor;
  }

  takeCursor(layers: readonly Layer[]): MergedCursor | undefined {
    const cursor = layers === this.#layers ? this.#cursor : undefined;
    this.#cursor = undefined;
    return cursor;
  }
}

export interface PageWithGaps extends CellPage {
  /** Spans in which the read stepped over many deletions, and no cell shows. */
  readonly gaps: readonly Span[];
}

/** Whether each column's newest version is the one to give, whatever its timestamp. */
function isAlwaysNewest({ since, until, count, oldest }: VersionChoice, rule: Rule | undefined): boolean {
  return count === 1 && !oldest && since === EARLIEST && until === LATEST && (!rule || 'versions' in rule);
}

class PageReader {
  readonly #layers: readonly Layer[];
  readonly #request: ReadRequest;
  readonly #now: number;
  readonly #rule: Rule | undefined;
  readonly #cursor: MergedCursor;
  readonly #brief: boolean;
  readonly #keys: Binary[] = [];
  readonly #values: Buffer[] = [];
  readonly #gaps: Span[] = [];
  #columns = 0;
  #steps = 0;
  #bytes = 0;

  constructor(layers: readonly Layer[], request: ReadRequest, now: number) {
    this.#layers = layers;
    this.#request = request;
    this.#now = now;
    this.#rule = request.store.keep;
    const { span, row, keysOnly } = request;
    // Most rows fit in one page.
    this.#brief = row !== undefined && !(span instanceof Rest);
    this.#cursor =
      (span instanceof Rest && span.takeCursor(layers)) ||
      new MergedCursor(layers, span, keysOnly ? 'keys' : this.#brief ? 'brief' : undefined, row);
  }

  forwards(): PageWithGaps {
    const { span, rowsOnly, versions } = this.#request;
    const cursor = this.#cursor;
    const takesNewest = isAlwaysNewest(versions, this.#rule);
    for (cursor.skipTo(span.start); cursor.key !== undefined; ) {
      const { key } = cursor;
      if (this.#full())
        return this.#page(new Rest(columnOf(key), span.end, this.#layers, this.#brief ? undefined : cursor));
      const found = takesNewest && !cursor.hidden ? this.#readNewest(key) : this.#readColumn(key);
      if (found && rowsOnly) cursor.skipTo(rowSpan(rowOf(key)).end);
    }
    return this.#page(undefined);
  }

  backwards(): PageWithGaps {
    const { span, rowsOnly } = this.#request;
    const keys = new BackwardKeys(this.#layers, span, this.#gaps);
    let { end } = span;
    for (let key = keys.before(end, MAX_STEPS); key !== undefined; key = keys.before(end, MAX_STEPS)) {
      if (this.#full()) return this.#page({ start: span.start, end });
      const column = columnOf(key);
      this.#cursor.seek(column);
      end = this.#readColumn(key) && rowsOnly ? rowOf(column) : column;
      if (keys.skipped >= MAX_STEPS) return this.#page({ start: span.start, end });
    }
    return this.#page(undefined);
  }

  #full(): boolean {
    return this.#columns >= this.#request.maxColumns || this.#bytes >= tuning.pageBytes || this.#steps++ >= MAX_STEPS;
  }

  #page(rest: Span | undefined): PageWithGaps {
    return { keys: this.#keys, values: this.#values, rest, gaps: this.#gaps };
  }

  #skipDeleted(): void {
    const cursor = this.#cursor;
    const start = cursor.key as Binary;
    let steps = 0;
    for (; cursor.hidden && steps < MAX_STEPS; steps++) cursor.next();
    this.#steps += steps;
    if (steps >= tuning.joinedDeletions) this.#gaps.push({ start, end: cursor.key ?? this.#request.span.end });
  }

  /** What `#readColumn` comes to for most reads, when the cell at the top of the column is not deleted. */
  #readNewest(cell: Binary): true {
    const cursor = this.#cursor;
    this.#take(cell, this.#request.keysOnly ? NO_VALUE : cursor.value());
    this.#columns++;
    cursor.next();
    if (cursor.key !== undefined && inOneColumn(cursor.key, cell)) cursor.skipTo(columnSpan(columnOf(cell)).end);
    return true;
  }

  /** Takes the chosen versions from a cursor at the top of the column that has `cell`, and leaves it past the column. */
  #readColumn(cell: Binary): boolean {
    const { since, count, oldest } = this.#request.versions;
    const rule = this.#rule;
    const cursor = this.#cursor;
    const until = oldest && !rule ? this.#newestOfOldest(columnOf(cell)) : this.#request.versions.until;
    // Where a rule decides which versions are the oldest, all that it keeps have to be read.
    const wanted = oldest ? Infinity : count;
    const first = this.#keys.length;
    for (let rank = 0; cursor.key !== undefined && (cursor.key === cell || inOneColumn(cursor.key, cell)); ) {
      if (cursor.hidden) {
        this.#skipDeleted();
        continue;
      }
      const timestamp = timestampOf(cursor.key);
      if (this.#keys.length - first >= wanted || timestamp < since || !keeps(rule, rank, timestamp, this.#now)) {
        cursor.skipTo(columnSpan(columnOf(cell)).end);
      } else if (timestamp > until && rank >= countedVersions(rule)) {
        cursor.skipTo(cellKey(columnOf(cell), until));
      } else {
        if (timestamp <= until) this.#take(cursor.key, this.#request.keysOnly ? NO_VALUE : cursor.value());
        rank++;
        cursor.next();
      }
    }
    const surplus = this.#keys.length - first - count;
    if (surplus > 0) for (const list of [this.#keys, this.#values]) list.splice(first, surplus);
    if (this.#keys.length === first) return false;
    this.#columns++;
    return true;
  }

  #take(key: Binary, value: Buffer): void {
    this.#keys.push(key);
    this.#values.push(value);
    this.#bytes += key.length + value.length;
  }

  /** The timestamp of the newest among the column's oldest chosen versions. */
  #newestOfOldest(column: Binary): number {
    const { since, until, count } = this.#request.versions;
    const span = versionSpan(column, since, until);
    const keys = new BackwardKeys(this.#layers, span, this.#gaps);
    let key: Binary | undefined = span.end;
    for (let taken = 0; taken < count && key !== undefined; taken++) key = keys.before(key);
    return key === undefined ? until : timestampOf(key);
  }
}

/** One page of a read, with deletions and the store's rule applied. */
export function readPage(layers: readonly Layer[], request: ReadRequest, now: number): PageWithGaps {
  const reader = new PageReader(layers, request, now);
  return request.reverse ? reader.backwards() : reader.forwards();
}
