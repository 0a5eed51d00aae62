// The crawls that are under way on one open `History`, and what they share.
import type { History } from '@webtable/history';
import type { LocalLease } from './cluster/handover.ts';
import { HostPaces } from './politeness/pace.ts';

/** One call of `crawl`, from when its sites are known until it returns. */
export interface RunningCrawl {
  /** The name of its job. */
  readonly name: string;
  /** Sorted. */
  readonly seeds: readonly string[];
  /** No two have the same, since it names the crawl's record. */
  readonly startedAt: number;
  /** Whether it was given `leaseMs`, and so works beside other such calls for its seeds. */
  readonly isWorker: boolean;
  /** Those of its seeds whose sites have been forgotten since it began. */
  readonly forgotten: Set<string>;
  /** Makes it start again from what is stored. Resolves once its visits so far have ended. */
  restart?: () => Promise<void>;
  /** Each is called when it has ended. */
  readonly waiters: Set<() => void>;
}

export class RunningCrawls {
  static readonly #all = new WeakMap<History, RunningCrawls>();
  readonly crawls = new Set<RunningCrawl>();
  readonly paces = new HostPaces();
  readonly localLeases = new Map<string, LocalLease>();
  /** The seeds of the sites that are being forgotten. */
  readonly forgetting = new Set<string>();
  /** When the jobs that were left for too long were last dropped. */
  sweptAt = -Infinity;

  static of(history: History): RunningCrawls {
    const running = RunningCrawls.#all.get(history) ?? new RunningCrawls();
    RunningCrawls.#all.set(history, running);
    return running;
  }

  /** The crawl that a call for these sorted seeds must wait for, if any. */
  blocking(seeds: readonly string[], isWorker: boolean): RunningCrawl | undefined {
    return [...this.crawls].find(
      (other) =>
        !(isWorker && other.isWorker) &&
        other.seeds.length === seeds.length &&
        other.seeds.every((seed, index) => seed === seeds[index]),
    );
  }

  add(call: Pick<RunningCrawl, 'name' | 'seeds' | 'isWorker'>, now: number): RunningCrawl {
    const taken = new Set(Array.from(this.crawls, ({ startedAt }) => startedAt));
    let startedAt = now;
    while (taken.has(startedAt)) startedAt++;
    const forgotten = new Set(call.seeds.filter((seed) => this.forgetting.has(seed)));
    const crawl = { ...call, startedAt, forgotten, waiters: new Set<() => void>() };
    this.crawls.add(crawl);
    return crawl;
  }

  remove(crawl: RunningCrawl): void {
    this.crawls.delete(crawl);
    for (const wake of crawl.waiters) wake();
  }

  /** Resolves when a crawl has ended, or the signal stops the wait. */
  async ended(crawl: RunningCrawl, signal: AbortSignal | undefined): Promise<void> {
    if (!this.crawls.has(crawl) || signal?.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        crawl.waiters.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      crawl.waiters.add(wake);
      signal?.addEventListener('abort', wake);
    });
  }

  /** The names of their jobs. */
  names(): Set<string> {
    return new Set(Array.from(this.crawls, ({ name }) => name));
  }
}
