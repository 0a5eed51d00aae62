// Merging by size alone would leave a table that was filled and emptied as large files of deleted cells. So a store is
// merged whole once half of it is deleted. Each such merge frees at least as much as it writes, so the work is linear.
import type { Mutation } from '../../backend.ts';
import { tuning } from '../../limits.ts';
import { storesOf } from '../../schema/catalog.ts';
import type { Tablet } from '../tablet.ts';
import type { Compactor } from './compactor.ts';
import { estimateDeletedBytes } from './deleted-bytes.ts';

export class Reclaimer {
  readonly #tablet: Tablet;
  readonly #compactor: Compactor;
  readonly #flush: () => Promise<void>;
  /** The stores that may have had deletions since they were last looked at. */
  readonly #pending = new Set<number>();
  #timer: NodeJS.Timeout | undefined;
  #looking: Promise<void> | undefined;
  #closing = false;

  constructor(tablet: Tablet, compactor: Compactor, flush: () => Promise<void>) {
    this.#tablet = tablet;
    this.#compactor = compactor;
    this.#flush = flush;
    tablet.onBatch = (mutations) => this.#noteDeletions(mutations);
    // The last writer may have been killed before it looked.
    for (const { id } of storesOf(tablet.manifest.catalog)) this.#pending.add(id);
    this.#lookLater();
  }

  /** Looks a last time, so that a short-lived writer gives space back too. */
  async close(): Promise<void> {
    this.#closing = true;
    clearTimeout(this.#timer);
    await this.#looking;
    await this.#look(true);
  }

  #noteDeletions(mutations: readonly Mutation[]): void {
    for (const { kind, store } of mutations) if (kind !== 'put') this.#pending.add(store);
    this.#lookLater();
  }

  #lookLater(): void {
    if (this.#timer || this.#closing || this.#pending.size === 0) return;
    const { sequence } = this.#tablet.active;
    this.#timer = setTimeout(() => {
      this.#looking = this.#look(sequence === this.#tablet.active.sequence).then(() => {
        this.#timer = undefined;
        this.#lookLater();
      });
    }, tuning.reclaimDelayMs).unref();
  }

  async #look(idle: boolean): Promise<void> {
    for (const store of [...this.#pending]) {
      // The files that are being merged would be counted again.
      if (!this.#closing && this.#compactor.isMerging(store)) continue;
      this.#pending.delete(store);
      // Reads and writes report a damaged file or a full disk. This is tried again after the next deletion.
      await this.#reclaim(store, idle).catch(() => {});
    }
  }

  async #reclaim(store: number, idle: boolean): Promise<void> {
    const tablet = this.#tablet;
    const { storedBytes, rawBytes } = tablet.stats(store);
    const inLog = tablet.active.deletedBytes(store);
    if (storedBytes + inLog < tuning.leastReclaimedBytes) return;
    const view = tablet.view();
    const inFiles = await estimateDeletedBytes(view.moment, store, tablet.pacer).finally(() => view.release());
    const merges = inFiles > 0 && inFiles >= storedBytes / 2;
    const freedBytes = inLog + (merges ? inFiles : 0);
    if (freedBytes < tuning.leastReclaimedBytes) return;

    // A merge drops only the cells whose deletions are in files.
    if (view.moment.inMemory(store).some((layer) => layer.deletions)) {
      // A busy writer will flush soon enough, unless there is more to gain than the flush costs.
      if (!idle && freedBytes < tablet.active.bytes) return void this.#pending.add(store);
      await this.#flush();
    }
    if (merges) this.#compactor.mergeAllSoon(store, inFiles * (rawBytes / storedBytes));
  }
}
