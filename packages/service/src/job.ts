import type { Counts, CrawlEvent } from '@webtable/crawler';
import type { CommandEvent, CrawlUnderWay } from './commands/command.ts';
import type { CommandName } from './commands/index.ts';
import { limits } from './limits.ts';

type Visited = Omit<Extract<CrawlEvent, { type: 'visit' }>, 'type' | 'counts'>;

/** How far a crawl has come. */
export interface Progress {
  readonly id: number;
  readonly startedAt: number;
  seeds: readonly string[];
  phase: 'crawling' | 'indexing' | 'stopping';
  counts: Counts | undefined;
  /** Newest first. */
  recent: readonly Visited[];
}

let lastId = 0;

const hostOf = (url: string): string => url.split('/', 3)[2] ?? '';

/** A command that is under way: one that this process asked for, or one that it runs for another. */
export class Job implements CrawlUnderWay {
  readonly id: number = ++lastId;
  readonly name: CommandName;
  /** Whether it was handed over by another process. */
  readonly isGuest: boolean;
  /** Set from a crawl's start to its end. */
  progress: Progress | undefined;
  readonly #stopper = new AbortController();
  #seeds: ReadonlySet<string> = new Set();
  /** For each seed's host, in milliseconds since 1970. */
  readonly #visitedAtMs = new Map<string, number>();

  constructor(name: CommandName, isGuest: boolean) {
    this.name = name;
    this.isGuest = isGuest;
  }

  get isCrawl(): boolean {
    return this.name === 'crawl' || this.name === 'crawlDue';
  }

  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  isOf(seeds: readonly string[]): boolean {
    return seeds.length === this.#seeds.size && seeds.every((seed) => this.#seeds.has(seed));
  }

  lastAt(seed: string): number | undefined {
    return this.#seeds.has(seed) ? this.#visitedAtMs.get(hostOf(seed)) : undefined;
  }

  stop(reason?: unknown): void {
    if (this.progress) this.progress.phase = 'stopping';
    this.#stopper.abort(reason);
  }

  follow(event: CommandEvent): void {
    if (event.type === 'start') {
      const [{ id }, { seeds }, phase] = [this, event, this.signal.aborted ? 'stopping' : 'crawling'] as const;
      this.progress ??= { id, startedAt: Date.now() * 1000, seeds, phase, counts: undefined, recent: [] };
      this.#seeds = new Set(seeds);
      for (const seed of seeds) this.#visitedAtMs.set(hostOf(seed), Date.now());
    }
    if (event.type === 'end') this.progress = undefined;
    const { progress } = this;
    if (event.type === 'indexing' && progress?.phase === 'crawling') progress.phase = 'indexing';
    if (event.type !== 'visit' || !progress) return;
    const { type: _, counts, ...visit } = event;
    if (this.#visitedAtMs.has(hostOf(visit.url))) this.#visitedAtMs.set(hostOf(visit.url), Date.now());
    progress.counts = counts;
    progress.recent = [visit, ...progress.recent.slice(0, limits.recentVisits - 1)];
  }
}
