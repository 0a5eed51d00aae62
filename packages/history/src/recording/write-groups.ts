import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Batch } from '@webtable/engine';
import { limits } from '../limits.ts';
import type { Tables } from '../tables.ts';
import { Totals } from './totals.ts';

/** One page's write. Its parts may be run more than once, each time on a new batch. */
export interface Write {
  readonly steps: readonly ((batch: Batch) => unknown)[];
  readonly sums: readonly ((totals: Totals) => void)[];
  /** Called at the last moment. If it throws, this write is not made. */
  readonly beforeCommit?: () => void;
}

interface Waiting extends Write {
  resolve(): void;
  reject(error: unknown): void;
}

/** Commits the writes that come in together as one batch. A write that is refused fails alone. */
export class WriteGroups {
  readonly #tables: Omit<Tables, 'writes'>;
  readonly #waiting: Waiting[] = [];
  #running = false;

  constructor(tables: Omit<Tables, 'writes'>) {
    this.#tables = tables;
  }

  commit({ steps, sums, beforeCommit }: Write): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ steps, sums, beforeCommit, resolve, reject });
      if (!this.#running) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#running = true;
    await this.#gather();
    while (this.#waiting.length > 0) {
      const group: Waiting[] = [];
      try {
        const batch = this.#fill(group);
        await batch?.commit();
        for (const write of group) write.resolve();
      } catch (error) {
        for (const write of group) write.reject(error);
      }
    }
    this.#running = false;
  }

  /** A batch has a cost of its own, so it waits a few turns of the event loop for company. Idle turns take no time. */
  async #gather(): Promise<void> {
    for (let turns = 0; turns < limits.groupTurns && this.#waiting.length < limits.groupPages; turns++)
      await nextTurn();
  }

  /** Moves waiting writes into `group`. One that throws spoils the batch, so those before it go back to wait. */
  #fill(group: Waiting[]): Batch | undefined {
    const totals = new Totals();
    let batch: Batch | undefined;
    while (this.#waiting.length > 0 && (batch?.bytes ?? 0) < limits.groupBytes) {
      const write = this.#waiting.shift() as Waiting;
      try {
        write.beforeCommit?.();
        batch ??= this.#tables.db.batch();
        for (const step of write.steps) step(batch);
      } catch (error) {
        // It may have been only the others that made the batch too large, so it gets one try as the first.
        if (group.length === 0) write.reject(error);
        else this.#waiting.unshift(write, ...group.splice(0));
        return undefined;
      }
      for (const sum of write.sums) sum(totals);
      group.push(write);
    }
    if (batch) totals.write(batch, this.#tables);
    return batch;
  }
}
