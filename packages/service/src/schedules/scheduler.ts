import { limits } from '../limits.ts';

/** Something that is done again and again. */
export interface Repeated {
  readonly key: string;
  readonly everyMs: number;
  /** In milliseconds since 1970. It is not begun before then, nor within `everyMs` of when it was last begun here. */
  readonly dueAtMs: number;
}

export interface Timetable<T extends Repeated> {
  list(): Promise<readonly T[]>;
  /** Sorts what has fallen due into the sets that are run together. */
  batches(due: T[]): T[][];
  run(batch: T[]): Promise<unknown>;
  /** How soon to try again after an error, if that is before the next time is due. */
  retryMs(error: Error): number;
}

const LISTING = Symbol('listing');

/** Runs each thing when it falls due, side by side with whatever else is running. */
export class Scheduler<T extends Repeated> {
  readonly #timetable: Timetable<T>;
  /** By key. One that was stopped or has failed is still owed, but rests until its time comes round. */
  readonly #begunAtMs = new Map<string, number>();
  readonly #running = new Set<string>();
  readonly #failures = new Map<string | typeof LISTING, string>();
  readonly #runs = new Set<Promise<unknown>>();
  #woken = false;
  #wake: (() => void) | undefined;

  constructor(timetable: Timetable<T>) {
    this.#timetable = timetable;
  }

  /** Why something could not be run the last time that it was due, or the timetable could not be read. */
  get failure(): string | undefined {
    return this.#failures.values().next().value;
  }

  /** Has it read the timetable again soon. */
  readonly wake = (): void => {
    this.#woken = true;
    this.#wake?.();
  };

  /** Something was begun by other means, or was stopped, and rests as if it had been begun here at that time. */
  noteBegun(key: string, atMs: number): void {
    this.#begunAtMs.set(key, atMs);
  }

  /** When something that has been begun or stopped here may next begin. */
  restsUntilMs({ key, everyMs }: Pick<Repeated, 'key' | 'everyMs'>): number {
    return (this.#begunAtMs.get(key) ?? -Infinity) + everyMs;
  }

  /** Resolves once the signal has stopped it, and what it began has ended. */
  async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', this.wake);
    while (!signal.aborted) {
      this.#woken = false;
      let waitMs: number = limits.scheduleLookMs;
      try {
        const items = await this.#timetable.list();
        this.#failures.delete(LISTING);
        if (!signal.aborted) waitMs = this.#beginDue(items);
      } catch (error) {
        this.#failures.set(LISTING, (error as Error).message);
      }
      // The wall clock goes on while a machine sleeps, so it is looked at again after each short wait.
      if (!this.#woken) await this.#pause(waitMs - limits.scheduleGapMs);
      if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, Math.min(waitMs, limits.scheduleGapMs)));
    }
    signal.removeEventListener('abort', this.wake);
    await Promise.all(this.#runs);
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.max(0, ms));
      this.#wake = () => resolve(void clearTimeout(timer));
    });
  }

  /** Returns how long it is until the next falls due. */
  #beginDue(items: readonly T[]): number {
    const [now, keys] = [Date.now(), new Set<unknown>(items.map(({ key }) => key))];
    // A start that lies ahead means that the clock has been set back.
    for (const [key, atMs] of this.#begunAtMs) if (atMs > now) this.#begunAtMs.delete(key);
    // The list may have been read just before something new was stored and begun.
    for (const [key, atMs] of this.#begunAtMs)
      if (!keys.has(key) && atMs < now - limits.scheduleLookMs) this.#begunAtMs.delete(key);
    // What is no longer due has been done by other means.
    const due = new Set<unknown>(items.flatMap(({ key, dueAtMs }) => (dueAtMs <= now ? key : [])));
    for (const key of this.#failures.keys()) if (!due.has(key)) this.#failures.delete(key);
    const waitMs = ({ key, everyMs, dueAtMs }: T): number =>
      this.#running.has(key) ? Infinity : Math.max(dueAtMs, this.restsUntilMs({ key, everyMs })) - now;
    for (const batch of this.#timetable.batches(items.filter((item) => waitMs(item) <= 0))) {
      const run = this.#begin(batch, now).finally(() => this.#runs.delete(run));
      this.#runs.add(run);
    }
    return items.reduce<number>((least, item) => Math.min(least, waitMs(item)), limits.scheduleLookMs);
  }

  async #begin(batch: T[], now: number): Promise<void> {
    for (const { key } of batch) this.#running.add(key);
    const failure = await this.#timetable.run(batch).then(
      () => undefined,
      (error: Error) => error,
    );
    for (const { key, everyMs } of batch) {
      this.#running.delete(key);
      const retryAtMs = failure ? Date.now() + this.#timetable.retryMs(failure) : Infinity;
      this.#begunAtMs.set(key, Math.min(Math.max(now, this.#begunAtMs.get(key) ?? now), retryAtMs - everyMs));
      if (failure) this.#failures.set(key, failure.message);
      else this.#failures.delete(key);
    }
    this.wake();
  }
}
