// A change stream shows which documents a transaction inserted, but not in what order, nor what it was asked to delete,
// nor when all its shards have been heard. So each transaction writes that into its gate, as a list of changes.
import type { Binary, Span } from '@webtable/engine/backend';
import { type ClientSession, Timestamp } from 'mongodb';
import { columnIn, isCell, type Named, type Stored, storeOf } from '../documents.ts';
import { limits } from '../limits.ts';

/** `add` adds to a counter or sets it. Its `cell` is the new total, without what others added at the same time. */
export type Change =
  | { readonly kind: 'put' | 'add'; readonly store: number; readonly cell: Stored }
  | ({ readonly kind: 'delete' | 'delete-rows'; readonly store: number } & Span);

/** What a transaction was asked to do, and the documents that it wrote for that. */
interface Done {
  readonly applied: readonly Change[];
  readonly inserts: ReadonlyMap<string, Stored>;
  readonly deletes: ReadonlyMap<string, Named>;
}

/** A cell as JSON, with its value in Base64 unless that is in parts. */
type Spelt = Pick<Stored, '_id' | 'r' | 'n' | 'p' | 'h'> & { readonly v?: string; readonly z?: string };

type Entry =
  /** A put of the cell that has this place, in order of id, among those that were inserted into the store. */
  | [store: number, place: number]
  /** `add` marks the transaction's last word on a counter, which others may have added to as well. */
  | [store: number, kind: 'put' | 'add', cell: Spelt]
  | [store: number, kind: 'delete' | 'delete-rows', start: Binary, end: Binary];

interface Listed {
  /** A time of the cluster's at which the parts of the values were there. */
  readonly time: string;
  /** How many cells were inserted or deleted, by store. Each has an event. */
  readonly events: Record<number, number>;
  readonly entries: Entry[];
}

/** As it is written. */
export interface ChangeList {
  readonly stores: number[];
  readonly pieces: Buffer[];
}

export const counterName = (store: number, cell: Stored): string => `${store} ${columnIn(cell)}`;

export const nameOf = (session: Uint8Array, number: number): string =>
  `${Buffer.from(session).toString('base64url')} ${number}`;

/** The name of the transaction that is under way, as its events will give it. It is right only after the first command. */
export function transactionName({ serverSession: { id, txnNumber } }: ClientSession): string {
  return nameOf(id.id.buffer, txnNumber);
}

function byStore(cells: Iterable<Stored>): Map<number, Stored[]> {
  const stores = new Map<number, Stored[]>();
  for (const cell of [...cells].filter(isCell).sort((a, b) => (a._id < b._id ? -1 : 1))) {
    const store = storeOf(cell._id);
    stores.get(store)?.push(cell) ?? stores.set(store, [cell]);
  }
  return stores;
}

function spell({ _id, r, n, p, h, v, b, z }: Stored): Spelt {
  return { _id, r, n, p, h, v: (v ?? b)?.toString('base64'), z: z?.toString('base64') };
}

const bytesOf = (base64: string | undefined): Buffer | undefined =>
  base64 === undefined ? undefined : Buffer.from(base64, 'base64');

export function listChanges({ applied, inserts, deletes }: Done, time: Timestamp): ChangeList {
  const stores = byStore(inserts.values());
  const places = new Map<Stored, number>();
  for (const cells of stores.values()) for (const [place, cell] of cells.entries()) places.set(cell, place);
  const lastWords = new Map<string, Change>();
  for (const each of applied) if (each.kind === 'add') lastWords.set(counterName(each.store, each.cell), each);
  const entries = applied.map((each): Entry => {
    if (!('cell' in each)) return [each.store, each.kind, each.start, each.end];
    if (each.kind === 'add')
      return [each.store, lastWords.get(counterName(each.store, each.cell)) === each ? 'add' : 'put', spell(each.cell)];
    const place = places.get(each.cell);
    // A put that a later one in the transaction replaced, or a delete removed, has no event.
    return place === undefined ? [each.store, 'put', spell(each.cell)] : [each.store, place];
  });
  const events = Object.fromEntries([...stores].map(([store, cells]) => [store, cells.length]));
  for (const { _id } of [...deletes.values()].filter(isCell)) events[storeOf(_id)] = (events[storeOf(_id)] ?? 0) + 1;
  const bytes = Buffer.from(JSON.stringify({ time: time.toString(), events, entries } satisfies Listed));
  return {
    stores: [...new Set([...Object.keys(events).map(Number), ...applied.map(({ store }) => store)])],
    pieces: Array.from({ length: Math.ceil(bytes.length / limits.partBytes) }, (_, index) =>
      bytes.subarray(index * limits.partBytes, (index + 1) * limits.partBytes),
    ),
  };
}

/** The events of one transaction in some stores, as they arrive from its shards. */
export class HeardTransaction {
  /** The time of its first event. It has committed by then. */
  readonly time: Timestamp;
  readonly #stores: ReadonlySet<number>;
  readonly #cells: Stored[] = [];
  readonly #pieces: Buffer[] = [];
  #listed: Listed | undefined;
  #deleted = 0;
  #expected = Infinity;

  constructor(time: Timestamp, stores: ReadonlySet<number>) {
    this.time = time;
    this.#stores = stores;
  }

  get isWhole(): boolean {
    return this.#cells.length + this.#deleted === this.#expected;
  }

  /** Those that it has been heard to insert so far. */
  get cells(): readonly Stored[] {
    return this.#cells;
  }

  get partsTime(): Timestamp {
    return new Timestamp(BigInt((this.#listed as Listed).time));
  }

  addCell(cell: Stored): void {
    this.#cells.push(cell);
  }

  addDeletion(): void {
    this.#deleted++;
  }

  addPiece(piece: Buffer, pieces: number): void {
    if (this.#pieces.push(piece) < pieces) return;
    const listed: Listed = JSON.parse(Buffer.concat(this.#pieces.splice(0)).toString());
    this.#listed = listed;
    this.#expected = [...this.#stores].reduce((sum, store) => sum + (listed.events[store] ?? 0), 0);
  }

  changes(): Change[] {
    const stores = byStore(this.#cells);
    return (this.#listed as Listed).entries
      .filter(([store]) => this.#stores.has(store))
      .map((entry): Change => {
        const [store] = entry;
        if (entry.length === 2) return { kind: 'put', store, cell: stores.get(store)?.[entry[1]] as Stored };
        if (entry.length === 4) return { kind: entry[1], store, start: entry[2], end: entry[3] };
        const { v, z, ...cell } = entry[2];
        return { kind: entry[1], store, cell: { ...cell, v: bytesOf(v), z: bytesOf(z) } };
      });
  }
}
