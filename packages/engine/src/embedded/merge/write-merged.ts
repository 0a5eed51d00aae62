import { ioFailure } from '../../errors.ts';
import { type Binary, EVERYTHING, toBytes } from '../../keys/binary.ts';
import { columnOf, columnSpan, inOneColumn, timestampOf } from '../../keys/cell-key.ts';
import { Pacer } from '../../pacer.ts';
import type { Store } from '../../schema/catalog.ts';
import { keeps } from '../../schema/retention.ts';
import { type Directory, fileName } from '../disk/directory.ts';
import type { FileEntry } from '../disk/manifest.ts';
import type { Layer } from '../layer.ts';
import type { Effort } from '../sorted/compression.ts';
import { SortedFileWriter } from '../sorted/file-writer.ts';
import { Deletions } from './deletions.ts';
import { MergedCursor } from './merged-cursor.ts';

export interface Merge {
  readonly store: Store;
  /** Neighbours in age, newest first. */
  readonly layers: readonly Layer[];
  /** Whether nothing older exists, so that their deletions have nothing left to hide. */
  readonly bottom: boolean;
  readonly now: number;
  readonly effort?: Effort;
  readonly signal?: AbortSignal;
}

/** The clock is looked at after this many cells, and after each that is larger than this. */
const STEPS_PER_LOOK = 32;
const LARGE_BYTES = 16 * 1024;

/** Copies the cells that show through the layers, and that the store's rule keeps. */
class CellCopier {
  readonly #merge: Merge;
  readonly #writer: SortedFileWriter;
  readonly #cursor: MergedCursor;
  #previous: Binary = '';
  #rank = 0;

  constructor(merge: Merge, writer: SortedFileWriter) {
    this.#merge = merge;
    this.#writer = writer;
    this.#cursor = new MergedCursor(merge.layers, EVERYTHING, 'bulk');
    this.#cursor.seek('');
  }

  /** Takes a few steps. Returns false at the end. */
  copySome(): boolean {
    const cursor = this.#cursor;
    for (let steps = 0; steps < STEPS_PER_LOOK && !this.#writer.congested; steps++) {
      const { key } = cursor;
      if (key === undefined) return false;
      if (cursor.hidden) {
        cursor.next();
      } else if (this.#keeps(key)) {
        const value = cursor.value();
        this.#writer.addCell(key, value);
        cursor.next();
        if (value.length > LARGE_BYTES) break;
      } else {
        cursor.skipTo(columnSpan(columnOf(key)).end);
      }
    }
    return true;
  }

  #keeps(key: Binary): boolean {
    const { store, now } = this.#merge;
    if (!store.keep) return true;
    this.#rank = inOneColumn(key, this.#previous) ? this.#rank + 1 : 0;
    this.#previous = key;
    return keeps(store.keep, this.#rank, timestampOf(key), now);
  }
}

async function copy(merge: Merge, writer: SortedFileWriter): Promise<void> {
  const pacer = new Pacer();
  const mustPause = (): boolean => writer.congested || pacer.due;
  const pause = async (): Promise<void> => {
    if (writer.congested) await writer.drain();
    if (pacer.due) await pacer.rest();
    merge.signal?.throwIfAborted();
  };
  for (const cells = new CellCopier(merge, writer); cells.copySome(); ) if (mustPause()) await pause();
  for (const { start, end } of merge.bottom ? [] : new Deletions(merge.layers, true).union()) {
    writer.addDeletion(end, toBytes(start));
    if (mustPause()) await pause();
  }
}

/** Writes what shows through the layers as sorted file `number`, or nothing if nothing does. */
export async function writeMerged(directory: Directory, number: number, merge: Merge): Promise<FileEntry | undefined> {
  let writer: SortedFileWriter | undefined;
  try {
    writer = new SortedFileWriter(directory, number, merge.store, merge.effort);
    await copy(merge, writer);
    return await writer.finish();
  } catch (error) {
    await writer?.abandon();
    throw ioFailure(`write ${directory.pathOf(fileName('cells', number))}`, error);
  }
}
