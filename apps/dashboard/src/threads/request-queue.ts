import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { WebtableError } from '@webtable/engine';
import { limits } from '../limits.ts';
import { responsesFor } from './responses.ts';
import type { ThreadPool } from './thread-pool.ts';
import type { ThreadRequest, ThreadResponse } from './worker.ts';

interface Client {
  /** Aborted when the client goes away. */
  readonly signal: AbortSignal;
  resolve(response: Response): void;
  reject(error: unknown): void;
}

const closed = (): WebtableError => new WebtableError('CLOSED', 'The dashboard is closing.');

function explained(error: unknown): unknown {
  if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') return error;
  const message = `This view needs over ${limits.threadHeapMb} MB of memory. Download the page's exact bytes instead.`;
  return new WebtableError('UNAVAILABLE', message, { cause: error });
}

/**
 * Has a thread answer its requests one at a time, so that their memory is that of one request.
 *
 * Identical requests that are waiting share one answer. None joins a request that has begun, since that one may have
 * read the database before a write that the newcomer has seen.
 */
export class RequestQueue {
  readonly idleMs: number;
  readonly #threads: ThreadPool;
  /** By the request as JSON, in order of arrival. */
  readonly #waiting = new Map<string, { request: ThreadRequest; clients: Client[] }>();
  readonly #closing = new AbortController();
  #working: Promise<void> | undefined;

  constructor(threads: ThreadPool, idleMs: number) {
    this.#threads = threads;
    this.idleMs = idleMs;
  }

  /** Throws `UNAVAILABLE` if too many are waiting. */
  async answer(request: ThreadRequest, signal: AbortSignal): Promise<Response> {
    if (this.#closing.signal.aborted) throw closed();
    const key = JSON.stringify(request);
    if (!this.#waiting.has(key) && this.#waiting.size >= limits.waitingRequests)
      throw new WebtableError('UNAVAILABLE', 'Too many requests are waiting to be answered. Try again in a moment.');
    const entry = this.#waiting.get(key) ?? { request, clients: [] };
    this.#waiting.set(key, entry);
    return new Promise((resolve, reject) => {
      entry.clients.push({ signal, resolve, reject });
      this.#working ??= this.#work();
    });
  }

  /** Requests that are not answered yet fail with `CLOSED`. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#working;
  }

  async #work(): Promise<void> {
    const { signal } = this.#closing;
    for (const [key, { request, clients }] of this.#waiting) {
      let worker: Worker | undefined;
      let answer: ThreadResponse | undefined;
      try {
        worker = await this.#threads.take(this, signal).finally(() => this.#waiting.delete(key));
        const signals = clients.map((client) => client.signal);
        if (signals.every(({ aborted }) => aborted)) throw new WebtableError('CLOSED', 'The client has gone.');
        worker.postMessage(request);
        [answer] = (await once(worker, 'message', { signal })) as [ThreadResponse];
        for (const [index, response] of (await responsesFor(answer, signals)).entries())
          clients[index]?.resolve(response);
      } catch (error) {
        for (const { reject } of clients) reject(signal.aborted ? closed() : explained(error));
      }
      // A thread that was left in the middle of a request must not be asked another.
      if (worker && !signal.aborted) this.#threads.giveBack(this, worker, answer?.isWorking);
    }
    this.#working = undefined;
  }
}
