import { Fault } from '../fetch/faults.ts';
import { limits } from '../limits.ts';
import { Permits } from '../permits.ts';
import type { HostPace, HostPaces, Politeness } from './pace.ts';
import type { Slots } from './slots.ts';

/** What a crawl has learnt of a host's health. */
export interface HostHealth {
  readonly dead?: string;
  readonly failures: number;
  readonly slowdownMs: number;
}

/** The right to make one request. */
export interface Turn {
  /** Lets the host be sent another request. The crawl's slot is kept only if there is no spare room for the answer. */
  answered(): void;
  /** Gives back all that is still held. Only the first call has an effect. */
  release(): void;
}

/** A host as one crawl sees it. Its health is that crawl's own, and its pace is shared with the others. */
export class Host implements Politeness {
  readonly name: string;
  readonly perHost: number;
  /** How many of its URLs may be under way, counting those whose answers are being recorded. */
  lanes: number;
  /** Called when it gains a lane. */
  onLane: () => void = () => {};
  /** Called when it is given up, told to back off, or given another delay by its robots.txt. */
  onChange: () => void = () => {};
  /** How many URLs in a row have failed in a way that says the host is down. */
  failures = 0;
  /** Why it was given up, if it was. */
  dead: string | undefined;
  /** How many URLs in a row this machine has failed to ask it for. */
  localFaults = 0;
  /** Why this machine has stopped trying, if it has. It is no part of the host's health. */
  outOfReach: Fault | undefined;
  readonly #delayMs: number;
  readonly #paces: HostPaces;
  readonly #slots: Slots;
  readonly #signal: AbortSignal;
  readonly #gate = new Permits(1);
  readonly #stopWaiting = (): void => this.#pace.cancel(this);
  #pace!: HostPace;
  #crawlDelayMs = 0;
  #waiting = 0;

  /** The crawl is at the host from now until `leave`. */
  constructor(name: string, { delayMs, perHost }: Politeness, paces: HostPaces, slots: Slots, signal: AbortSignal) {
    this.name = name;
    this.perHost = perHost;
    // URLs that wait for a slot gain nothing, and the host cannot pass to another worker until they are done.
    this.lanes = delayMs > 0 ? perHost : Math.min(perHost, slots.total) * limits.lanesPerRequest;
    this.#delayMs = delayMs;
    this.#paces = paces;
    this.#slots = slots;
    this.#signal = signal;
    this.arrive();
  }

  get delayMs(): number {
    return Math.max(this.#delayMs, this.#crawlDelayMs);
  }

  get health(): HostHealth {
    return { dead: this.dead, failures: this.failures, slowdownMs: this.#pace.slowdownMs };
  }

  /** From now on, this crawl's politeness holds for every crawl at the host. */
  arrive(): void {
    this.#pace = this.#paces.join(this.name, this, this.#pace);
    this.#signal.addEventListener('abort', this.#stopWaiting);
  }

  leave(): void {
    this.#paces.leave(this.name, this);
    this.#signal.removeEventListener('abort', this.#stopWaiting);
  }

  /** Waits for this crawl's turn at the host and for a slot. Resolves to a fault if the host is given up or out of reach. */
  async takeTurn(): Promise<Turn | Fault> {
    this.#waiting++;
    if (!(await this.#gate.holding(() => this.#waitForTurn()).finally(() => this.#waiting--)))
      return this.dead ? new Fault('dead-host', this.dead) : (this.outOfReach as Fault);
    let open = true;
    let giveSlot: (() => void) | undefined = () => this.#slots.give(this);
    const finish = (): void => {
      if (open) this.#pace.finish();
      open = false;
    };
    return {
      answered: () => {
        if (!open) return;
        finish();
        giveSlot = this.#slots.giveEarly(this);
        // With no URL ready for the next request, it is the database that holds the host up, and larger batches help it.
        if (this.#waiting > 0 || this.delayMs > 0 || this.lanes >= this.#slots.mostLanes) return;
        this.lanes++;
        this.onLane();
      },
      release() {
        finish();
        giveSlot?.();
        giveSlot = undefined;
      },
    };
  }

  /** After a 429 or a 503: no request for a while, and a slower pace from then on. */
  backOff(waitMs: number): void {
    this.#pace.slowDown();
    this.#pace.pause(waitMs);
    this.onChange();
  }

  /** After any other response. */
  recover(): void {
    this.failures = 0;
    this.#pace.speedUp();
  }

  /** Sets what its robots.txt asks for. */
  keepCrawlDelay(delayMs: number): void {
    if (delayMs === this.#crawlDelayMs) return;
    this.#crawlDelayMs = delayMs;
    this.onChange();
  }

  giveUp(why: string): void {
    this.dead = why;
    this.#stopWaiting();
    this.onChange();
  }

  /** Goes on from where another worker left it, with no request for `waitMs`. */
  inherit({ dead, failures, slowdownMs }: HostHealth, waitMs: number): void {
    this.dead = dead;
    this.failures = failures;
    this.#pace.slowdownMs = Math.max(this.#pace.slowdownMs, slowdownMs);
    if (waitMs > 0) this.#pace.pause(waitMs);
  }

  /** The least time from the start of one request to the next. */
  gapMs(): number {
    return this.#pace.gapMs(this.delayMs);
  }

  /** How long it is until its next request may start. */
  waitMs(): number {
    return this.#pace.waitMs(this.delayMs);
  }

  /** Whether a crawl that has left the host may let go of it: its wait is over, or another crawl here will keep it. */
  get isRested(): boolean {
    return this.#isAbandoned || this.#pace.crawls.size > 0 || this.waitMs() <= 0;
  }

  get #isAbandoned(): boolean {
    return this.dead !== undefined || this.outOfReach !== undefined;
  }

  /** The turn is taken last, so that a crawl that is short of slots keeps no other crawl from the host. */
  async #waitForTurn(): Promise<boolean> {
    const wanted = (): boolean => !this.#signal.aborted && !this.#isAbandoned;
    while (wanted()) {
      await this.#pace.ready(this);
      await this.#slots.take(this);
      if (wanted() && (await this.#pace.start(this))) return true;
      this.#slots.give(this);
    }
    this.#signal.throwIfAborted();
    return false;
  }
}
