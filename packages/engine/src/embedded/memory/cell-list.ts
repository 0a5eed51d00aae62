// Records in key order, as a list of short arrays of numbers, so the garbage collector has no object for each cell. The
// list or a leaf is copied before it is changed if it was frozen for a snapshot. Leaves are never empty.
import type { Binary, Span } from '../../keys/binary.ts';
import type { Cursor, SortedRun } from '../layer.ts';
import type { Records } from './records.ts';

/** Leaves grow with their number, so that both they and the list stay near the square root of the cells, and quick to copy. */
const LEAST_FULL_ENTRIES = 64;
const LEAVES_PER_ENTRY = 4;

interface Leaf {
  readonly epoch: number;
  readonly entries: number[];
}

class Leaves implements SortedRun {
  readonly epoch: number;
  readonly records: Records;
  readonly all: Leaf[];
  /** The last entry of each leaf. */
  readonly lasts: number[];

  constructor(epoch: number, records: Records, all: Leaf[], lasts: number[]) {
    this.epoch = epoch;
    this.records = records;
    this.all = all;
    this.lasts = lasts;
  }

  cursor(): Cursor {
    return new ListCursor(this);
  }

  before(key: Binary): Binary | undefined {
    const leaf = this.records.findKey(this.lasts, key);
    const entries = this.all[leaf]?.entries ?? [];
    const index = this.records.findKey(entries, key);
    if (index > 0) return this.records.key(entries[index - 1] as number);
    return leaf > 0 ? this.records.key(this.lasts[leaf - 1] as number) : undefined;
  }

  mayHold(): boolean {
    return true;
  }
}

class ListCursor implements Cursor {
  key: Binary | undefined;
  readonly #leaves: Leaves;
  #entries: readonly number[] | undefined;
  #leaf = 0;
  #index = 0;

  constructor(leaves: Leaves) {
    this.#leaves = leaves;
  }

  value(): Buffer {
    return this.#leaves.records.value((this.#entries as number[])[this.#index] as number);
  }

  seek(key: Binary): void {
    const { records, lasts } = this.#leaves;
    this.#enter(records.findKey(lasts, key));
    if (this.#entries) this.#index = records.findKey(this.#entries, key);
    this.#readKey();
  }

  next(): void {
    if (++this.#index === this.#entries?.length) this.#enter(this.#leaf + 1);
    this.#readKey();
  }

  #enter(leaf: number): void {
    const { all } = this.#leaves;
    this.#entries = leaf < all.length ? (all[leaf] as Leaf).entries : undefined;
    this.#leaf = leaf;
    this.#index = 0;
  }

  #readKey(): void {
    this.key = this.#entries && this.#leaves.records.key(this.#entries[this.#index] as number);
  }
}

const lastOf = (entries: readonly number[]): number => entries[entries.length - 1] as number;

export class CellList {
  readonly records: Records;
  #leaves: Leaves;
  #epoch = 0;

  constructor(records: Records) {
    this.records = records;
    this.#leaves = new Leaves(0, records, [], []);
  }

  /** The cells, or undefined if there are none. It is good until the next change, or for ever after `freeze`. */
  snapshot(): SortedRun | undefined {
    return this.#leaves.all.length > 0 ? this.#leaves : undefined;
  }

  freeze(): void {
    this.#epoch++;
  }

  /** Puts a record in its place, and in place of one with the same key. */
  set(record: number): void {
    const { records } = this;
    const { all, lasts } = this.#ownLeaves();
    if (all.length === 0) return void this.#replace(0, 0, [[record]]);
    // Keys often come in order.
    const isLast = records.compare(lastOf(lasts), record) < 0;
    const leaf = isLast ? all.length - 1 : records.findRecord(lasts, record);
    const entries = this.#ownEntries(leaf);
    const index = isLast ? entries.length : records.findRecord(entries, record);
    if (isLast || records.compare(entries[index] as number, record) !== 0) {
      // `splice` would allocate.
      for (let at = entries.push(record) - 1; at > index; at--) entries[at] = entries[at - 1] as number;
    }
    entries[index] = record;
    lasts[leaf] = lastOf(entries);
    if (entries.length <= Math.max(LEAST_FULL_ENTRIES, all.length / LEAVES_PER_ENTRY)) return;
    const half = entries.length >>> 1;
    this.#replace(leaf, 1, [entries.slice(0, half), entries.slice(half)]);
  }

  delete({ start, end }: Span): void {
    const { records } = this;
    const { all, lasts } = this.#leaves;
    const first = records.findKey(lasts, start);
    if (first === all.length) return;
    const firstEntries = (all[first] as Leaf).entries;
    const from = records.findKey(firstEntries, start);
    const last = Math.min(records.findKey(lasts, end), all.length - 1);
    const lastEntries = (all[last] as Leaf).entries;
    const to = records.findKey(lastEntries, end);
    if (first === last && from === to) return;
    const [head, tail] = [firstEntries.slice(0, from), lastEntries.slice(to)];
    const left = (first === last ? [head.concat(tail)] : [head, tail]).filter((entries) => entries.length > 0);
    this.#replace(first, last - first + 1, left);
  }

  #replace(first: number, count: number, leaves: readonly number[][]): void {
    const { all, lasts } = this.#ownLeaves();
    all.splice(first, count, ...leaves.map((entries) => ({ epoch: this.#epoch, entries })));
    lasts.splice(first, count, ...leaves.map(lastOf));
  }

  #ownLeaves(): Leaves {
    const { epoch, all, lasts } = this.#leaves;
    if (epoch !== this.#epoch) this.#leaves = new Leaves(this.#epoch, this.records, all.slice(), lasts.slice());
    return this.#leaves;
  }

  #ownEntries(leaf: number): number[] {
    const { all } = this.#leaves;
    const { epoch, entries } = all[leaf] as Leaf;
    if (epoch === this.#epoch) return entries;
    all[leaf] = { epoch: this.#epoch, entries: entries.slice() };
    return all[leaf].entries;
  }
}
