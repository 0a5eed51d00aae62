import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { limits } from '../limits.ts';

/** One that takes a thread at a time. A thread that it gives back ends once it has been idle for `idleMs`. */
export interface Borrower {
  readonly idleMs: number;
}

/**
 * The threads that answer requests. Each has its own copy of the code and its own cache, so another starts only when
 * all are busy or kept for a report.
 */
export class ThreadPool {
  readonly #location: string;
  readonly #alive = new Set<Worker>();
  readonly #idle = new Map<Worker, { readonly last: Borrower; readonly timer: NodeJS.Timeout }>();
  /** Those that were at work on a report when they last answered. No other borrower gets them. */
  readonly #working = new WeakSet<Worker>();

  constructor(location: string) {
    this.#location = location;
  }

  /** It prefers the thread that the borrower had last, whose cache suits its requests. */
  async take(borrower: Borrower, signal: AbortSignal): Promise<Worker> {
    const { url } = await import('#request-worker');
    signal.throwIfAborted();
    const idle = [...this.#idle];
    const [worker] =
      idle.find(([, { last }]) => last === borrower) ?? idle.find(([each]) => !this.#working.has(each)) ?? [];
    if (!worker) return this.#start(url, signal);
    this.#wake(worker);
    return worker;
  }

  /** One that has crashed is dropped. `isWorking` is undefined if it was not asked anything. */
  giveBack(borrower: Borrower, worker: Worker, isWorking = this.#working.has(worker)): void {
    if (!this.#alive.has(worker)) return;
    if (isWorking) this.#working.add(worker);
    else this.#working.delete(worker);
    worker.unref();
    this.#idle.set(worker, { last: borrower, timer: setTimeout(() => this.#end(worker), borrower.idleMs).unref() });
  }

  /** Ends every thread, busy or not. */
  async close(): Promise<void> {
    await Promise.all([...this.#alive].map((worker) => this.#end(worker)));
  }

  async #start(url: string, signal: AbortSignal): Promise<Worker> {
    const worker = new Worker(new URL(url), {
      workerData: { url, location: this.#location },
      execArgv: [],
      resourceLimits: {
        maxOldGenerationSizeMb: limits.threadHeapMb,
        maxYoungGenerationSizeMb: limits.threadYoungHeapMb,
      },
    });
    this.#alive.add(worker.on('error', () => this.#end(worker)));
    await once(worker, 'message', { signal });
    return worker;
  }

  #wake(worker: Worker): void {
    clearTimeout(this.#idle.get(worker)?.timer);
    this.#idle.delete(worker);
    worker.ref();
  }

  async #end(worker: Worker): Promise<void> {
    this.#wake(worker);
    this.#alive.delete(worker);
    await worker.terminate();
  }
}
