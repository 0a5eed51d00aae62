// A transaction reads once, works its writes out in memory, and then only deletes and inserts: inserts are several
// times as quick as upserts. Two transactions that delete or insert one id conflict, which is what a lock is for.
import { randomUUID } from 'node:crypto';
import {
  type Binary,
  columnOf,
  columnSpan,
  type Expectation,
  rowOf,
  type Store,
  timestampOf,
} from '@webtable/engine/backend';
import { countOf, encodeCount, keptOf, sumOf, timeOf } from '../columns.ts';
import {
  columnIn,
  type IdRange,
  idOf,
  isSummed,
  keyOf,
  type Named,
  onlyId,
  partIdsOf,
  type Stored,
  shareKey,
  storeOf,
} from '../documents.ts';
import { type Placement, rowPlace } from '../placement.ts';
import { agreeOn, type SchemaState } from '../schema-keeper.ts';
import type { Change } from '../watch/change-list.ts';
import type { Edit, Verdict, Write } from './write.ts';

/** While every share stays below this, no sum of them can leave the safe integers, whoever adds at the same time. */
const SAFE_COUNT = 2 ** 46;

type Column = Map<string, Stored>;

export const lockOf = (store: number, row: Binary): Named => ({ _id: idOf(store, 'lock', row), r: rowPlace(row) });

const inOrder = (column: Column): Stored[] => [...column.values()].sort((a, b) => (a._id < b._id ? -1 : 1));

function entry<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

/**
 * Whether a write's puts were stamped before the version that it expects: one in that column, or all of them. It must
 * then be stamped again, or what was written with that version would hide it.
 */
function comesTooEarly(edits: readonly Edit[], { store, column }: Expectation, expected: number): boolean {
  const puts = edits.filter((edit) => edit.kind === 'put');
  const early = puts.filter(({ cell }) => timeOf(cell) < expected);
  return early.some((put) => early.length === puts.length || (put.store === store && columnIn(put.cell) === column));
}

export interface Setting {
  readonly schema: SchemaState;
  readonly placement: Placement;
  /** Which of a counter's shares to add to. */
  readonly slot: number;
  /** Set if the process counts on a pause that has ended. */
  readonly lostPause: boolean;
  readonly now: number;
  /** Whether a put to the store may meet a cell with its very key. In most stores none ever does. */
  readonly mayOverwrite: (store: number) => boolean;
}

/** What a group of writes must read, and then what it deletes and inserts. */
export class Plan {
  readonly deletes = new Map<string, Named>();
  readonly inserts = new Map<string, Stored>();
  /** What watchers are to be told, in order. */
  readonly applied: Change[] = [];
  /** The deleted versions that others may be stored as deltas of. */
  readonly bases: Stored[] = [];
  /** The stores in which a put did replace a cell that was read. */
  readonly overwritten = new Set<number>();
  readonly #writes: readonly Write[];
  readonly #setting: Setting;
  readonly #mark = randomUUID();
  readonly #marks = new Map<string, string | undefined>();
  /** The cells that were read or written, by store, row and column. */
  readonly #stores = new Map<number, Map<Binary, Map<Binary, Column>>>();

  constructor(writes: readonly Write[], setting: Setting) {
    this.#writes = writes;
    this.#setting = setting;
  }

  needs(): IdRange[] {
    const { placement } = this.#setting;
    const ranges = new Map<string, IdRange>();
    const need = (range: IdRange): unknown => ranges.set(`${range.start.length} ${range.start}${range.end}`, range);
    for (const { edits, reading } of this.#writes) {
      for (const lock of reading?.locks ?? []) need(onlyId(lock));
      for (const edit of edits) {
        const whole = (column: Binary): unknown => need(placement.columnRange(edit.store, column));
        if (edit.kind === 'put') {
          if (this.#isSummed(edit.store)) whole(columnIn(edit.cell));
          else if (this.#setting.mayOverwrite(edit.store)) need(onlyId(edit.cell));
        } else if (edit.kind === 'add') whole(columnOf(edit.key));
        else if (edit.kind === 'trim' || edit.kind === 'expect') whole(edit.column);
        else need(placement.range(edit.store, edit, edit.kind === 'delete' ? rowOf(edit.start) : undefined));
      }
    }
    return [...ranges.values()];
  }

  /** Takes the documents that `needs` named, and applies each write that still holds, in order. */
  work(found: readonly Stored[]): Verdict[] {
    for (const document of found) {
      if (document.mark) this.#marks.set(document._id, document.mark);
      else this.#column(storeOf(document._id), columnIn(document)).set(document._id, document);
    }
    return this.#writes.map((write) => {
      const verdict = this.#judge(write);
      if (verdict === 'applied') this.#apply(write);
      return verdict;
    });
  }

  #judge({ edits, catalog, clockReset, reading }: Write): Verdict {
    const { schema, now, lostPause } = this.#setting;
    if (catalog && !agreeOn(new Set(edits.map(({ store }) => store)), catalog, schema.catalog)) return 'stale';
    if (catalog && clockReset !== schema.clockReset?.id) return 'stale';
    if (reading && (reading.epoch !== schema.epoch || lostPause)) return 'stale';
    if (reading?.locks.some(({ _id, mark }) => this.#marks.get(_id) !== mark)) return 'stale';
    let added = 0;
    let largest = 0;
    for (const edit of edits) {
      if (edit.kind === 'expect') {
        const [newest] = keptOf(this.#store(edit.store), inOrder(this.#column(edit.store, edit.column)), now);
        // A large value was not fetched.
        if (newest && !newest.v) return 'stale';
        if (newest?.v && edit.value ? !edit.value.equals(newest.v) : newest?.v !== edit.value) return 'unexpected';
        if (newest && comesTooEarly(edits, edit, timeOf(newest))) return 'stale';
      } else if (edit.kind === 'add') {
        added += Math.abs(edit.by);
        for (const term of this.#column(edit.store, columnOf(edit.key)).values())
          largest = Math.max(largest, Math.abs(countOf(term)));
      } else if (edit.kind === 'put' && this.#isSummed(edit.store))
        largest = Math.max(largest, Math.abs(countOf(edit.cell)));
    }
    return edits.some(({ kind }) => kind === 'add') && added + largest >= SAFE_COUNT ? 'stale' : 'applied';
  }

  #apply({ edits, reading }: Write): void {
    for (const lock of reading?.locks ?? []) this.#lock(lock);
    const rowsPut = new Set(edits.flatMap((edit) => (edit.kind === 'put' ? rowOf(keyOf(edit.cell)) : [])));
    for (const edit of edits) {
      if (edit.kind === 'put') this.#put(edit.store, edit.cell);
      else if (edit.kind === 'add') this.#add(edit);
      else if (edit.kind === 'trim') this.#trim(edit);
      else if (edit.kind === 'expect') this.#lock(lockOf(edit.store, rowOf(edit.column)));
      else {
        this.#delete(edit);
        if (edit.start < edit.end) this.applied.push(edit);
        // Two writes that each replace what a row has must not both find it empty.
        if (edit.kind === 'delete' && rowsPut.has(rowOf(edit.start))) this.#lock(lockOf(edit.store, rowOf(edit.start)));
      }
    }
  }

  #put(store: number, cell: Stored): void {
    const column = this.#column(store, columnIn(cell));
    const summed = this.#isSummed(store);
    const isHidden = summed && [...column.values()].some((term) => timeOf(term) > timeOf(cell));
    this.applied.push({ kind: summed && !isHidden ? 'add' : 'put', store, cell });
    if (isHidden) return;
    if (summed) for (const term of column.values()) this.#remove(column, term);
    if (column.has(cell._id) && !this.inserts.has(cell._id)) this.overwritten.add(store);
    this.#insert(column, cell);
    this.#changed(store, keyOf(cell));
  }

  #add({ store, key, by }: Edit & { kind: 'add' }): void {
    const column = this.#column(store, columnOf(key));
    const _id = idOf(store, 'cell', shareKey(columnOf(key), this.#setting.slot));
    const old = column.get(_id);
    const t = Math.max(timestampOf(key), old?.t ?? -Infinity);
    const share = { _id, r: this.#setting.placement.ofCell(store, key), v: encodeCount(countOf(old) + by), t };
    this.#insert(column, share);
    this.applied.push({ kind: 'add', store, cell: sumOf(store, inOrder(column)) as Stored });
    this.#changed(store, key);
  }

  #trim({ store, column: name, fold }: Edit & { kind: 'trim' }): void {
    if (!this.#setting.schema.stores.has(store)) return;
    const column = this.#column(store, name);
    const cells = inOrder(column);
    const summed = this.#isSummed(store);
    if (summed && (!fold || cells.length === 0)) return;
    const kept = new Set(summed ? [] : keptOf(this.#store(store), cells, this.#setting.now));
    for (const cell of cells) if (!kept.has(cell)) this.#remove(column, cell);
    if (!summed) return;
    this.#insert(column, sumOf(store, cells) as Stored);
    this.#changed(store, name);
  }

  #delete({ kind, store, start, end }: Edit & { kind: 'delete' | 'delete-rows' }): void {
    const rows = this.#stores.get(store);
    for (const row of kind === 'delete' ? [rows?.get(rowOf(start))] : (rows?.values() ?? [])) {
      const only = end === columnSpan(start).end ? row?.get(start) : undefined;
      for (const column of only ? [only] : (row?.values() ?? [])) {
        for (const cell of column.values()) {
          const key = keyOf(cell);
          if (key < start || key >= end) continue;
          this.#remove(column, cell);
          this.#changed(store, key);
        }
      }
    }
  }

  #insert(column: Column, cell: Stored): void {
    const old = column.get(cell._id);
    if (old) this.#remove(column, old);
    column.set(cell._id, cell);
    this.inserts.set(cell._id, cell);
  }

  #remove(column: Column, cell: Stored): void {
    column.delete(cell._id);
    if (cell.u) this.bases.push(cell);
    for (const _id of [...(this.inserts.delete(cell._id) ? [] : [cell._id]), ...partIdsOf(cell)])
      this.deletes.set(_id, { _id, r: cell.r });
  }

  #changed(store: number, key: Binary): void {
    if (this.#setting.schema.guarded.includes(store)) this.#lock(lockOf(store, rowOf(key)));
  }

  #lock({ _id, r }: Named): void {
    this.#marks.set(_id, this.#mark);
    this.deletes.set(_id, { _id, r });
    this.inserts.set(_id, { _id, r, mark: this.#mark, epoch: this.#setting.schema.epoch });
  }

  #column(store: number, column: Binary): Column {
    const rows = entry(this.#stores, store, () => new Map<Binary, Map<Binary, Column>>());
    return entry(
      entry(rows, rowOf(column), () => new Map<Binary, Column>()),
      column,
      () => new Map(),
    );
  }

  #store(id: number): Store {
    return this.#setting.schema.stores.get(id) as Store;
  }

  #isSummed(id: number): boolean {
    return this.#setting.schema.stores.has(id) && isSummed(this.#store(id));
  }
}
