/**
 * Shares the crawl's concurrency among hosts. A free slot goes to the host with the fewest requests in flight, and some
 * are held back for hosts that have work and none in flight, so slow hosts cannot gather them all.
 */
export class Slots {
  /** How many hosts have work. */
  activeHosts = 0;
  readonly total: number;
  /** A host's lanes may grow to this. As many URLs wait for their links to be queued as for their answers to be recorded. */
  readonly mostLanes: number;
  readonly #inFlight = new Map<object, number>();
  /** A host waits for one slot at a time. */
  readonly #waiting = new Map<object, () => void>();
  #free: number;
  #spare: number;

  /** `spare` answers may wait to be recorded without a slot, so that a database's delay does not slow the requests. */
  constructor(total: number, spare = 0) {
    this.#spare = spare;
    this.total = total;
    this.mostLanes = 2 * spare;
    this.#free = total;
  }

  take(host: object): Promise<void> {
    return new Promise((resolve) => {
      this.#waiting.set(host, resolve);
      this.share();
    });
  }

  give(host: object): void {
    const left = (this.#inFlight.get(host) as number) - 1;
    if (left > 0) this.#inFlight.set(host, left);
    else this.#inFlight.delete(host);
    this.#free++;
    this.share();
  }

  /** Gives a slot back ahead of time if it can, and returns what to call in place of `give`. */
  giveEarly(host: object): () => void {
    if (this.#spare === 0) return () => this.give(host);
    this.#spare--;
    this.give(host);
    return () => void this.#spare++;
  }

  /** Gives out what slots it can. Call it when `activeHosts` falls. */
  share(): void {
    while (this.#free > 0) {
      let next: object | undefined;
      let fewest = Infinity;
      for (const host of this.#waiting.keys()) {
        const count = this.#inFlight.get(host) ?? 0;
        if (count < fewest) [next, fewest] = [host, count];
        if (fewest === 0) break;
      }
      const heldBack = Math.min(this.activeHosts - this.#inFlight.size, Math.floor(this.total / 4));
      if (!next || (fewest > 0 && this.#free <= heldBack)) return;
      this.#free--;
      this.#inFlight.set(next, fewest + 1);
      this.#waiting.get(next)?.();
      this.#waiting.delete(next);
    }
  }
}
