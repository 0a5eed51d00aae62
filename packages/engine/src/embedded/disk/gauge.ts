// Small reads and writes block, since the page cache answers in a fraction of a trip through the thread pool. Node cannot
// ask beforehand whether a call will have to wait for the disk, so each is timed, and slow ones are avoided for a while.
import { performance } from 'node:perf_hooks';
import { tuning } from '../../limits.ts';

/** One slow call may be a process that lost its turn on the processor. Three among the last few are the disk. */
const SLOW_CALLS = 3;
const FORGIVEN_BY_A_QUICK_CALL = 1 / 8;
/** Calls do not block for this many times as long as the last slow one did. Then one is tried again. */
const PATIENCE = 100;
const LONGEST_PATIENCE_MS = 30_000;

/** Tells from the calls that have blocked whether the next one had better not. */
export class Gauge {
  #slowCalls = 0;
  #slowUntilMs = 0;

  get slow(): boolean {
    if (this.#slowUntilMs > 0 && performance.now() > this.#slowUntilMs) this.#slowUntilMs = 0;
    return this.#slowUntilMs > 0;
  }

  /** Notes a blocking call that has just returned. A small one is slow from `slowMs` on. */
  note(startMs: number, bytes: number, slowMs: number): void {
    const nowMs = performance.now();
    const tookMs = nowMs - startMs;
    if (tookMs < slowMs + bytes / tuning.slowDiskBytesPerMs) {
      this.#slowCalls = Math.max(0, this.#slowCalls - FORGIVEN_BY_A_QUICK_CALL);
      return;
    }
    this.#slowCalls = Math.min(SLOW_CALLS, this.#slowCalls + 1);
    if (this.#slowCalls > SLOW_CALLS - 1) this.#slowUntilMs = nowMs + Math.min(LONGEST_PATIENCE_MS, PATIENCE * tookMs);
  }
}
