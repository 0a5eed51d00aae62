import { Fault } from '../faults.ts';

interface Abortable {
  abort(reason: Error): void;
}

/** The time that one request may take. It ends early if the crawl is stopped. */
export class Deadline {
  readonly #request: Abortable;
  readonly #stop: AbortSignal;
  readonly #ms: number;
  readonly #onStop = (): void => this.#request.abort(this.#stop.reason);
  #timer: NodeJS.Timeout | undefined;
  #dueAt = 0;

  constructor(ms: number, stop: AbortSignal, request: Abortable) {
    this.#ms = ms;
    this.#stop = stop;
    this.#request = request;
    stop.addEventListener('abort', this.#onStop);
    this.#run(ms);
    if (stop.aborted) this.#onStop();
  }

  /** Waits for something that is not the server's doing, with the clock stopped. */
  async pausedFor<T>(wait: Promise<T>): Promise<T> {
    const leftMs = this.#dueAt - performance.now();
    clearTimeout(this.#timer);
    const result = await wait;
    this.#run(leftMs);
    return result;
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#stop.removeEventListener('abort', this.#onStop);
  }

  #run(ms: number): void {
    this.#dueAt = performance.now() + ms;
    this.#timer = setTimeout(
      () => this.#request.abort(new Fault('timeout', `The response did not finish within ${this.#ms / 1000} s.`)),
      ms,
    );
  }
}

/** For work that cannot itself be stopped. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/** Gives a step of connecting its own time. One that takes longer fails as the system's would, with `ETIMEDOUT`. */
export async function within<T>(ms: number, stop: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const late = new AbortController();
  const deadline = new Deadline(ms, stop, late);
  try {
    return await work(late.signal);
  } catch (error) {
    stop.throwIfAborted();
    const isLocal = error instanceof Fault && error.code === 'local-fault';
    throw late.signal.aborted && !isLocal ? Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' }) : error;
  } finally {
    deadline.end();
  }
}
