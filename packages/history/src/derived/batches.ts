import type { Batch } from '@webtable/engine';
import { limits } from '../limits.ts';
import type { Tables } from '../schema/tables.ts';

/** A long run of writes that need not be atomic together, in batches of a bounded size. */
export class Batches {
  readonly #tables: Tables;
  #batch: Batch;
  #writes = 0;

  constructor(tables: Tables) {
    this.#tables = tables;
    this.#batch = tables.batch();
  }

  /** What one call writes stays in one batch. */
  async add(write: (batch: Batch) => unknown): Promise<void> {
    write(this.#batch);
    if (++this.#writes >= limits.derivedBatchWrites || this.#batch.bytes >= limits.derivedBatchBytes)
      await this.commit();
  }

  async commit(): Promise<void> {
    const full = this.#batch;
    this.#batch = this.#tables.batch();
    this.#writes = 0;
    await full.commit();
  }
}
