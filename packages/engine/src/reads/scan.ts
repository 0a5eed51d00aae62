import type { Cells, View } from '../backend.ts';
import { agreeUpTo, type Binary, type Span } from '../keys/binary.ts';
import { columnOf, rowOf } from '../keys/cell-key.ts';
import type { Family } from '../schema/layout.ts';
import type { Found, Pass } from './listing.ts';
import { Pager } from './pages.ts';
import { resume } from './ranges.ts';
import type { FamilyCells } from './row.ts';
import { passing, type Selection } from './selection.ts';

/** Cells that were read with their columns from last to first, in stored order again. */
function unreversed({ family, keys, values }: FamilyCells): FamilyCells {
  const ordered: FamilyCells = { family, keys: [], values: [] };
  for (let end = keys.length, start = end - 1; end > 0; end = start--) {
    const column = columnOf(keys[start] as Binary);
    while (keys[start - 1]?.startsWith(column)) start--;
    for (let index = start; index < end; index++) {
      ordered.keys.push(keys[index] as Binary);
      ordered.values.push(values[index] as Buffer);
    }
  }
  return ordered;
}

/** One family's cells, handed out row by row. */
class Feed {
  readonly family: Family;
  /** The row of the next cell. Undefined when the page is used up. */
  row: Binary | undefined;
  readonly #pager: Pager;
  #page: Cells = { keys: [], values: [] };
  #next = 0;

  constructor(family: Family, pager: Pager) {
    this.family = family;
    this.#pager = pager;
  }

  async refill(): Promise<void> {
    this.#page = (await this.#pager.next()) ?? { keys: [], values: [] };
    this.#moveTo(0);
  }

  /** The current row's cells in this page, after those that it had in `earlier` pages. */
  take(earlier?: FamilyCells): FamilyCells {
    const { keys, values } = this.#page;
    const start = this.#next;
    const { length } = this.row as Binary;
    let end = start + 1;
    while (end < keys.length && agreeUpTo(keys[end] as Binary, keys[start] as Binary, length)) end++;
    this.#moveTo(end);
    if (!earlier && end === start + 1)
      return { family: this.family, keys: [keys[start] as Binary], values: [values[start] as Buffer] };
    if (!earlier) return { family: this.family, keys: keys.slice(start, end), values: values.slice(start, end) };
    for (let index = start; index < end; index++) {
      earlier.keys.push(keys[index] as Binary);
      earlier.values.push(values[index] as Buffer);
    }
    return earlier;
  }

  #moveTo(index: number): void {
    const key = this.#page.keys[index];
    this.#next = index;
    this.row = key === undefined ? undefined : rowOf(key);
  }
}

function nextRow(feeds: readonly Feed[], reverse: boolean): Binary | undefined {
  let first: Binary | undefined;
  for (const { row } of feeds)
    if (row !== undefined && (first === undefined || (reverse ? row > first : row < first))) first = row;
  return first;
}

export interface RowScan<T> {
  readonly selection: Selection;
  /** Sorted, and not overlapping. */
  readonly spans: readonly Span[];
  /** Set if `make` has no use for the cells. */
  readonly keysOnly?: boolean;
  make(row: Binary, found: readonly FamilyCells[]): T;
}

/** The rows of several families, merged. */
export async function* scanRows<T>(
  view: View,
  scan: RowScan<T>,
  { after, reverse, limit }: Pass,
): AsyncGenerator<Found<T>[]> {
  const { families, versions, test } = scan.selection;
  const rowsOnly = scan.keysOnly && !test;
  const keysOnly = scan.keysOnly && !scan.selection.testsValues;
  for (const whole of reverse ? scan.spans.toReversed() : scan.spans) {
    const span = resume(whole, after, reverse);
    const feeds = families.map(
      (family) =>
        new Feed(
          family,
          new Pager(view, { store: family.store, span, versions, reverse, rowsOnly, keysOnly }, limit + 1),
        ),
    );
    if (view.remote) await Promise.all(feeds.map((feed) => feed.refill()));
    else for (const feed of feeds) await feed.refill();
    let chunk: Found<T>[] = [];
    for (let row = nextRow(feeds, reverse); row !== undefined; row = nextRow(feeds, reverse)) {
      let found: FamilyCells[] | undefined;
      // An iterator that lives across an `await` costs more than the rest of the loop.
      for (let index = 0; index < feeds.length; index++) {
        const feed = feeds[index] as Feed;
        if (feed.row !== row) continue;
        const cells = feed.take();
        while (feed.row === undefined) {
          // The row may go on in the next page. Whoever has enough already need not wait for that.
          if (chunk.length > 0) yield chunk;
          chunk = [];
          await feed.refill();
          if (feed.row !== row) break;
          feed.take(cells);
        }
        const kept = passing(reverse ? unreversed(cells) : cells, row, test);
        if (kept.keys.length === 0) continue;
        // An array that starts empty takes room for 17.
        if (found) found.push(kept);
        else found = [kept];
      }
      if (found) chunk.push({ position: row, item: scan.make(row, found) });
    }
    if (chunk.length > 0) yield chunk;
  }
}
