// Keys that are written in order give files that do not overlap. Such neighbours are read as one layer and count as one
// file, so they are not rewritten for nothing.
import { type Binary, END, type Span, successor } from '../../keys/binary.ts';
import { tuning } from '../../limits.ts';
import type { FileEntry } from '../disk/manifest.ts';
import type { Cursor, CursorUse, Layer, SortedRun } from '../layer.ts';

const BOUND_BYTES = 128;

type File = Layer & { readonly entry: FileEntry };

/** A span around the keys from `first` to `last`, short enough for the manifest. */
export function spanAround(first: Binary, last: Binary): Span {
  return { start: first.slice(0, BOUND_BYTES), end: successor(last.slice(0, BOUND_BYTES)) ?? END };
}

/** A store's files as groups of neighbours in age, newest first. Within a group no two overlap. */
export function chainsOf(entries: readonly FileEntry[]): FileEntry[][] {
  const chains: FileEntry[][] = [];
  for (const entry of entries.toReversed()) {
    const { span } = entry;
    const chain = chains[0] ?? [];
    const apart = ({ span: other }: FileEntry): boolean =>
      span !== undefined && other !== undefined && (span.start >= other.end || span.end <= other.start);
    if (chain.length > 0 && chain.length < tuning.chainedFiles && chain.every(apart)) chain.unshift(entry);
    else chains.unshift([entry]);
  }
  return chains;
}

export function layersOf(files: readonly File[]): Layer[] {
  let next = 0;
  return chainsOf(files.map(({ entry }) => entry)).map(({ length }) => {
    next += length;
    return length === 1 ? (files[next - 1] as File) : new Chain(files.slice(next - length, next));
  });
}

const spanOf = (file: File): Span => file.entry.span as Span;

class Chain implements Layer, SortedRun {
  readonly cells: SortedRun = this;
  readonly deletions = undefined;
  readonly timestamps: Layer['timestamps'];
  /** In key order. */
  readonly #files: readonly File[];

  constructor(files: readonly File[]) {
    const times = files.flatMap(({ entry }) => entry.timestamps ?? []);
    this.timestamps = [Math.min(...times), Math.max(...times)];
    this.#files = files.toSorted((a, b) => (spanOf(a).start < spanOf(b).start ? -1 : 1));
  }

  cursor(use?: CursorUse): Cursor {
    return new ChainCursor(this, use);
  }

  before(key: Binary): Binary | undefined {
    for (let index = this.find(key); index >= 0; index--) {
      const found = this.cellsAt(index)?.before(key);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  mayHold(row: Binary, key: Binary): boolean {
    for (let index = this.find(key); index < this.#files.length; index++) {
      const { start } = spanOf(this.#files[index] as File);
      if (start > row && !start.startsWith(row)) break;
      if (this.cellsAt(index)?.mayHold(row, key)) return true;
    }
    return false;
  }

  cellsAt(index: number): SortedRun | undefined {
    return this.#files[index]?.cells;
  }

  /** The first file that ends after `key`. */
  find(key: Binary): number {
    let low = 0;
    let high = this.#files.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (spanOf(this.#files[middle] as File).end <= key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

class ChainCursor implements Cursor {
  key: Binary | undefined;
  readonly #chain: Chain;
  readonly #use: CursorUse | undefined;
  #index = -1;
  #cursor: Cursor | undefined;

  constructor(chain: Chain, use: CursorUse | undefined) {
    this.#chain = chain;
    this.#use = use;
  }

  get copiesValue(): boolean | undefined {
    return this.#cursor?.copiesValue;
  }

  value(): Buffer {
    return (this.#cursor as Cursor).value();
  }

  seek(key: Binary): void {
    this.#enter(this.#chain.find(key), key);
  }

  next(): void {
    const cursor = this.#cursor as Cursor;
    cursor.next();
    this.key = cursor.key;
    if (this.key === undefined) this.#enter(this.#index + 1, '');
  }

  #enter(index: number, key: Binary): void {
    if (index !== this.#index) this.#cursor = this.#chain.cellsAt(index)?.cursor(this.#use);
    this.#index = index;
    this.#cursor?.seek(key);
    this.key = this.#cursor?.key;
    if (this.#cursor && this.key === undefined) this.#enter(index + 1, key);
  }
}
