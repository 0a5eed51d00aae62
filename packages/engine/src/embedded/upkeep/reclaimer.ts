// Merging by size alone would leave a queue that was filled and emptied as one large file of deleted cells, which every
// later scan steps over. So a store is merged once its reads have lost about as much time that way as the merge takes.
import { tuning } from '../../limits.ts';
import type { Tablet } from '../tablet.ts';
import type { Compactor } from './compactor.ts';

export class Reclaimer {
  readonly #tablet: Tablet;
  readonly #compactor: Compactor;
  readonly #flush: () => Promise<void>;
  /** For each store, the deleted cells that reads have stepped over since it was last reclaimed. */
  readonly #skipped = new Map<number, number>();
  #flushing: Promise<void> | undefined;
  #flushedAtMs = -Infinity;

  constructor(tablet: Tablet, compactor: Compactor, flush: () => Promise<void>) {
    this.#tablet = tablet;
    this.#compactor = compactor;
    this.#flush = flush;
    tablet.onSkipped = (store, cells) => this.#count(store, cells);
  }

  async close(): Promise<void> {
    this.#tablet.onSkipped = undefined;
    await this.#flushing;
  }

  #count(store: number, cells: number): void {
    if (this.#flushing || this.#compactor.isMerging(store)) return;
    const skipped = (this.#skipped.get(store) ?? 0) + cells;
    this.#skipped.set(store, skipped);
    if (skipped < tuning.leastSkippedCells) return;

    // A merge drops only the cells whose deletions are in files.
    const { memtables, active } = this.#tablet;
    const mustFlush = memtables.some((memtable) => memtable.snapshot().get(store)?.deletions);
    const bytes = this.#tablet.stats(store).rawBytes + (mustFlush ? active.bytes : 0);
    if (skipped * tuning.mergedBytesPerSkip < bytes) return;
    if (mustFlush && performance.now() - this.#flushedAtMs < tuning.reclaimFlushMs) return;
    this.#skipped.delete(store);
    if (mustFlush) this.#flushing = this.#flushAndMerge(store);
    else this.#compactor.mergeAllSoon(store);
  }

  /** After a failure the reads go on counting, and so it is tried again. */
  async #flushAndMerge(store: number): Promise<void> {
    await this.#flush().then(
      () => this.#compactor.mergeAllSoon(store),
      () => {},
    );
    this.#flushedAtMs = performance.now();
    this.#flushing = undefined;
  }
}
