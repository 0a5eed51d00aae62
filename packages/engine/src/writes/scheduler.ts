import { closed } from '../errors.ts';

const ignore = (): void => {};

/**
 * Orders work as it was asked for. Writes that read first take turns on their rows, so they seldom have to retry, and
 * a change of schema runs alone.
 */
export class Scheduler {
  closed = false;
  /** For each row that is held, what the next in line must wait for. */
  readonly #rows = new Map<string, Promise<void>>();
  readonly #running = new Set<Promise<void>>();
  #alone: Promise<void> | undefined;

  get holdsRows(): boolean {
    return this.#rows.size > 0;
  }

  /** Whether a write to these rows has nothing to wait for. */
  isFree(rows: () => readonly string[]): boolean {
    return !this.#alone && (this.#rows.size === 0 || !rows().some((row) => this.#rows.has(row)));
  }

  /** Runs `work` after all earlier work on any of `rows`. Turns are taken all at once, so there is no deadlock. */
  onRows<T>(rows: readonly string[], work: () => Promise<T>): Promise<T> {
    this.checkOpen();
    const result = Promise.all([this.#alone, ...rows.map((row) => this.#rows.get(row))]).then(work);
    const done = result.then(ignore, ignore).then(() => {
      this.#running.delete(done);
      for (const row of rows) if (this.#rows.get(row) === done) this.#rows.delete(row);
    });
    this.#running.add(done);
    for (const row of rows) this.#rows.set(row, done);
    return result;
  }

  /** Runs `work` after all earlier work, and before any later. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    this.checkOpen();
    const result = Promise.all([this.#alone, ...this.#running]).then(work);
    const done = result.then(ignore, ignore).then(() => {
      if (this.#alone === done) this.#alone = undefined;
    });
    this.#alone = done;
    return result;
  }

  checkOpen(): void {
    if (this.closed) throw closed('database');
  }
}
