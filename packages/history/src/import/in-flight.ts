import { limits } from '../limits.ts';

/** Lets a bounded number of captures be on their way to the database at once, so that they share its round trips. */
export class InFlight {
  readonly #most: number;
  readonly #running = new Set<Promise<void>>();
  #bytes = 0;
  #failure: { readonly error: unknown } | undefined;

  constructor(most: number) {
    this.#most = most;
  }

  /** Resolves when there is room for more. Throws the first error of any work. */
  async add(bytes: number, work: Promise<unknown>): Promise<void> {
    const running: Promise<void> = work
      .catch((error: unknown) => {
        this.#failure ??= { error };
      })
      .then(() => {
        this.#bytes -= bytes;
        this.#running.delete(running);
      });
    this.#bytes += bytes;
    this.#running.add(running);
    while (this.#running.size >= this.#most || this.#bytes > this.#most * limits.aheadBytes)
      await this.#running.values().next().value;
    if (this.#failure) throw this.#failure.error;
  }

  async end(): Promise<void> {
    await Promise.all(this.#running);
    if (this.#failure) throw this.#failure.error;
  }
}
