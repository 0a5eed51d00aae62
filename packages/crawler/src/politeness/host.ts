import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '../limits.ts';
import type { Fault } from '../network/faults.ts';
import type { Manners } from './manners.ts';
import { Permits } from './permits.ts';
import type { Slots } from './slots.ts';

/** What a crawl has learnt of a host's health. */
export interface Standing {
  readonly dead?: string;
  readonly failures: number;
  readonly slowdownMs: number;
}

/** When one host may be sent its next request. */
export class Host {
  readonly name: string;
  /** How many of its URLs may be under way, counting those whose answers are being recorded. */
  readonly lanes: number;
  /** Called when it is given up, told to back off, or given another delay by its robots.txt. */
  onChange: () => void = () => {};
  /** How many URLs in a row have failed in a way that says the host is down. */
  failures = 0;
  /** Why it was given up, if it was. */
  dead: string | undefined;
  /** How many URLs in a row this machine has failed to ask it for. */
  localFaults = 0;
  /** Why this machine has stopped trying, if it has. It is no part of the host's standing. */
  outOfReach: Fault | undefined;
  readonly #delayMs: number;
  readonly #slots: Slots;
  readonly #signal: AbortSignal;
  readonly #gate = new Permits(1);
  readonly #requests: Permits;
  #crawlDelayMs = 0;
  #startedAt = -Infinity;
  #pausedUntil = 0;
  #slowdownMs = 0;

  constructor(name: string, { delayMs, perHost }: Manners, slots: Slots, signal: AbortSignal) {
    this.name = name;
    // URLs that wait for a slot gain nothing, and the host cannot pass to another worker until they are done.
    this.lanes = delayMs > 0 ? perHost : Math.min(perHost, slots.total) * limits.lanesPerRequest;
    this.#requests = new Permits(perHost);
    this.#delayMs = delayMs;
    this.#slots = slots;
    this.#signal = signal;
  }

  /**
   * Runs a request once the host's delay has passed and the crawl has a slot for it. Once `answered` is called the
   * host may be sent another request, and the slot is held only if there is no spare room for the answer.
   */
  async turn<T>(request: (answered: () => void) => Promise<T>): Promise<T> {
    await this.#requests.take();
    let open = true;
    let leave: (() => void) | undefined;
    const answered = (): void => {
      if (!open) return;
      open = false;
      this.#requests.give();
      leave &&= this.#slots.giveEarly(this);
    };
    try {
      await this.#gate.holding(() => this.#takeSlot());
      leave = () => this.#slots.give(this);
      return await request(answered);
    } finally {
      answered();
      leave?.();
    }
  }

  /** After a 429 or a 503: no request for a while, and a slower pace from then on. */
  backOff(waitMs: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + waitMs);
    this.#slowdownMs = Math.min(limits.slowdownMs, Math.max(50, 1.5 * this.#slowdownMs));
    this.onChange();
  }

  /** Sets what its robots.txt asks for. */
  keepCrawlDelay(delayMs: number): void {
    if (delayMs === this.#crawlDelayMs) return;
    this.#crawlDelayMs = delayMs;
    this.onChange();
  }

  giveUp(why: string): void {
    this.dead = why;
    this.onChange();
  }

  get standing(): Standing {
    return { dead: this.dead, failures: this.failures, slowdownMs: this.#slowdownMs };
  }

  /** Goes on from where another worker left it, with no request for `waitMs`. */
  inherit({ dead, failures, slowdownMs }: Standing, waitMs: number): void {
    this.dead = dead;
    this.failures = failures;
    this.#slowdownMs = slowdownMs;
    this.#pausedUntil = performance.now() + waitMs;
  }

  /** The least time from the start of one request to the next. */
  gapMs(): number {
    return Math.max(this.#delayMs, this.#crawlDelayMs) + this.#slowdownMs;
  }

  /** After any other response. */
  recover(): void {
    this.failures = 0;
    this.#slowdownMs = Math.floor(0.8 * this.#slowdownMs);
  }

  /** Until its next request may start. */
  waitMs(): number {
    if (this.dead || this.outOfReach) return 0;
    return Math.max(this.#startedAt + this.gapMs(), this.#pausedUntil) - performance.now();
  }

  async #takeSlot(): Promise<void> {
    for (;;) {
      while (this.waitMs() > 0) await sleep(Math.ceil(this.waitMs()), undefined, { signal: this.#signal });
      await this.#slots.take(this);
      // Another request may have been told to back off meanwhile.
      if (this.waitMs() <= 0) break;
      this.#slots.give(this);
    }
    this.#startedAt = performance.now();
  }
}
