import { setImmediate, setTimeout } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import { reportLimits } from './limits.ts';

/** Long work calls this often, with the share of it that is done. It lets other work run, and throws to end it. */
export type Pace = (share?: number) => Promise<void> | undefined;

/** The latest finished report, and the progress of the next. */
export interface ReportStatus<T> {
  /** The last one that was finished, which may be out of date. */
  readonly value: T | undefined;
  readonly current: boolean;
  /** How much of the next one is done, from 0 to 1. */
  readonly progress: number;
}

interface Slot<T> {
  done?: { readonly value: T; readonly revision: string; readonly restsUntil: number };
  /** Kept until it is thrown to someone who asks. */
  failure?: unknown;
  running?: Promise<void>;
  progress: number;
}

/** Works out reports of one kind, one at a time, and keeps those that were asked for last. */
export class Background<T> {
  readonly #slots = new Map<string, Slot<T>>();
  readonly #itemsOf: (value: T) => number;
  #queue: Promise<void> = Promise.resolve();
  #waiting = 0;
  #closed = false;

  constructor(itemsOf: (value: T) => number) {
    this.#itemsOf = itemsOf;
  }

  get isWorking(): boolean {
    return this.#waiting > 0;
  }

  /** Starts `work` unless its result for this `revision` is known, and waits up to `waitMs`, which may be `Infinity`. */
  async get(
    name: string,
    revision: string,
    waitMs: number,
    work: (pace: Pace) => Promise<T>,
  ): Promise<ReportStatus<T>> {
    const slot = this.#slots.get(name) ?? { progress: 0 };
    this.#slots.delete(name);
    this.#slots.set(name, slot);
    const waitsForever = waitMs === Infinity;
    while (waitsForever && (slot.running || this.#waiting >= reportLimits.waitingReports))
      await (slot.running ?? this.#queue);
    const rested = waitsForever || performance.now() >= (slot.done?.restsUntil ?? 0);
    const free = !slot.running && !slot.failure && this.#waiting < reportLimits.waitingReports;
    if (slot.done?.revision !== revision && rested && free) {
      this.#start(slot, revision, work);
      await (waitsForever ? slot.running : Promise.race([slot.running, setTimeout(waitMs, null, { ref: false })]));
    }
    this.#trim();
    const { failure, done, progress } = slot;
    slot.failure = undefined;
    if (failure) throw failure;
    return { value: done?.value, current: done?.revision === revision, progress };
  }

  /** Stops the work that is running. */
  close(): Promise<void> {
    this.#closed = true;
    return this.#queue;
  }

  #start(slot: Slot<T>, revision: string, work: (pace: Pace) => Promise<T>): void {
    let deadline = 0;
    const pace: Pace = (share = slot.progress) => {
      if (this.#closed) throw new WebtableError('CLOSED', 'The reports are closed.');
      slot.progress = share;
      if (performance.now() < deadline) return undefined;
      return setImmediate().then(() => {
        deadline = performance.now() + reportLimits.sliceMs;
      });
    };
    this.#waiting++;
    slot.progress = 0;
    this.#queue = slot.running = this.#queue.then(async () => {
      const start = performance.now();
      try {
        await pace();
        const value = await work(pace);
        const end = performance.now();
        slot.done = { value, revision, restsUntil: end + reportLimits.restFactor * (end - start) };
      } catch (error) {
        slot.failure = error;
      }
      slot.running = undefined;
      this.#waiting--;
      this.#trim();
    });
  }

  #trim(): void {
    let [reports, items] = [0, 0];
    for (const [name, { done, running }] of [...this.#slots].reverse()) {
      items += done ? this.#itemsOf(done.value) : 0;
      const over = reports++ > 0 && (reports > reportLimits.keptReports || items > reportLimits.keptItems);
      if (over && !running) this.#slots.delete(name);
    }
  }
}
