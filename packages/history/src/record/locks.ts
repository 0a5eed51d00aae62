/** Thrown by a write to a page that another process has written since it was read. */
export class WriteConflict extends Error {}

async function untilDone<T>(work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof WriteConflict)) throw error;
    }
  }
}

/** Runs one task at a time for each key, in the order given. A task that throws `WriteConflict` is run again. */
export class Locks {
  readonly #last = new Map<string, Promise<unknown>>();

  async run<T>(key: string, task: () => Promise<T>): Promise<T> {
    const work = (): Promise<T> => untilDone(task);
    const mine = this.#last.get(key)?.then(work, work) ?? work();
    this.#last.set(key, mine);
    try {
      return await mine;
    } finally {
      if (this.#last.get(key) === mine) this.#last.delete(key);
    }
  }
}
