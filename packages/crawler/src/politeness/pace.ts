// What all the crawls of one process share of a host: when it may be sent its next request, and whose turn that is.
import { limits } from '../limits.ts';

/** How gently one crawl treats a host. */
export interface Politeness {
  readonly delayMs: number;
  readonly perHost: number;
}

interface Waiter {
  /** Whether it starts a request at its turn, or only wants to know that it could. */
  readonly starts: boolean;
  readonly resolve: (hasTurn: boolean) => void;
}

/** One host's pace. The strictest of the crawls that are at the host sets it, and they take turns in the order they ask. */
export class HostPace {
  readonly crawls = new Set<Politeness>();
  /** What the host's 429s and 503s add to the delay. */
  slowdownMs = 0;
  /** A crawl waits for one turn at a time, so a long one gets no more turns than a short one. */
  readonly #waiting = new Map<Politeness, Waiter>();
  #inFlight = 0;
  #startedAt = -Infinity;
  #pausedUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  /** The least time from the start of one request to the next, which is at least `delayMs`. */
  gapMs(delayMs = 0): number {
    for (const crawl of this.crawls) delayMs = Math.max(delayMs, crawl.delayMs);
    return delayMs + this.slowdownMs;
  }

  /** How long it is until the next request may start. */
  waitMs(delayMs = 0): number {
    return Math.max(this.#startedAt + this.gapMs(delayMs), this.#pausedUntil) - performance.now();
  }

  /** Resolves once the crawl could start a request. The turn is not kept for it. */
  ready(crawl: Politeness): Promise<unknown> {
    return this.#wait(crawl, false);
  }

  /** Resolves to true at the crawl's turn, and `finish` must follow. It is false if the host is paused first. */
  start(crawl: Politeness): Promise<boolean> {
    return this.#wait(crawl, true);
  }

  finish(): void {
    this.#inFlight--;
    this.#giveTurns();
  }

  /** Ends the crawl's wait, if it has one, without a turn. */
  cancel(crawl: Politeness): void {
    this.#waiting.get(crawl)?.resolve(false);
    this.#waiting.delete(crawl);
    this.#giveTurns();
  }

  pause(ms: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + ms);
    for (const [crawl, { starts }] of this.#waiting) if (starts) this.cancel(crawl);
  }

  slowDown(): void {
    this.slowdownMs = Math.min(limits.slowdownMs, Math.max(50, 1.5 * this.slowdownMs));
  }

  speedUp(): void {
    this.slowdownMs = Math.floor(0.8 * this.slowdownMs);
  }

  #wait(crawl: Politeness, starts: boolean): Promise<boolean> {
    return new Promise((resolve) => {
      if (starts && this.#pausedUntil > performance.now()) return resolve(false);
      this.#waiting.set(crawl, { starts, resolve });
      this.#giveTurns();
    });
  }

  #giveTurns(): void {
    clearTimeout(this.#timer);
    for (const [crawl, { starts, resolve }] of this.#waiting) {
      for (const { perHost } of this.crawls) if (this.#inFlight >= perHost) return;
      const waitMs = this.waitMs();
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.#giveTurns(), Math.min(Math.ceil(waitMs), limits.timerMs));
        return;
      }
      this.#waiting.delete(crawl);
      resolve(true);
      if (!starts) continue;
      this.#inFlight++;
      this.#startedAt = performance.now();
    }
  }
}

/** The pace of each host that a crawl is at, or that is still owed a wait. */
export class HostPaces {
  readonly #hosts = new Map<string, { readonly pace: HostPace; expiry?: NodeJS.Timeout }>();

  /** A crawl that comes back to a host gives the pace that it left, in case no other crawl has kept one. */
  join(name: string, crawl: Politeness, left?: HostPace): HostPace {
    const known = this.#hosts.get(name);
    const pace = known?.pace ?? left ?? new HostPace();
    clearTimeout(known?.expiry);
    this.#hosts.set(name, { pace });
    pace.crawls.add(crawl);
    return pace;
  }

  leave(name: string, crawl: Politeness): void {
    const known = this.#hosts.get(name);
    if (!known?.pace.crawls.delete(crawl)) return;
    // The others may go faster now.
    known.pace.cancel(crawl);
    if (known.pace.crawls.size > 0) return;
    const waitMs = Math.min(known.pace.waitMs(crawl.delayMs), limits.timerMs);
    if (waitMs > 0) known.expiry = setTimeout(() => this.#hosts.delete(name), Math.ceil(waitMs)).unref();
    else this.#hosts.delete(name);
  }
}
