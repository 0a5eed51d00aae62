import { limits } from './limits.ts';

/** The time that a page has had. It stands still while one of its requests waits for its turn, which is our doing. */
export class PageClock {
  #last = performance.now();
  #elapsedMs = 0;
  #pausedMs = 0;
  #pauses = 0;

  now(): number {
    const passedMs = performance.now() - this.#last;
    const pausedMs = this.#pauses > 0 ? Math.min(passedMs, limits.queuedMs - this.#pausedMs) : 0;
    this.#last += passedMs;
    this.#pausedMs += pausedMs;
    this.#elapsedMs += passedMs - pausedMs;
    return this.#elapsedMs;
  }

  /** Stops the clock until the function that it returns is first called. */
  pause(): () => void {
    let isPaused = true;
    this.now();
    this.#pauses++;
    return () => {
      this.now();
      if (isPaused) this.#pauses--;
      isPaused = false;
    };
  }
}
