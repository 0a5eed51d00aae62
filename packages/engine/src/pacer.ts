import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { tuning } from './limits.ts';

/** Keeps a loop whose promises are always ready from starving timers and sockets. */
export class Pacer {
  #deadline = 0;
  #rest: Promise<void> | undefined;

  get due(): boolean {
    return performance.now() > this.#deadline;
  }

  /** Lets the event loop turn once. */
  rest(): Promise<void> {
    this.#rest ??= setImmediate().then(() => {
      this.#rest = undefined;
      this.#deadline = performance.now() + tuning.sliceMs;
    });
    return this.#rest;
  }
}
