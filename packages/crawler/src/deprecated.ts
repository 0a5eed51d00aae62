// Names that were released, and that new code should not use.
import { setTimeout as sleep } from 'node:timers/promises';
import { open, WebtableError } from '@webtable/engine';
import { History, historyLimits } from '@webtable/history';
import type { CrawlOptions } from './crawl.ts';
import type { Summary } from './events.ts';
import { limits as current } from './limits.ts';
import * as rules from './robots/rules.ts';

/** The crawler's bounds, with the names that some of them had before. */
export const limits = Object.freeze({
  ...current,
  /** @deprecated Use `clusterPollMs`. */
  crewLookMs: current.clusterPollMs,
  /** @deprecated Use `busyPollMs`. */
  busyLookMs: current.busyPollMs,
  /** @deprecated Use `hostsPerPoll`. */
  hostsPerLook: current.hostsPerPoll,
  /** @deprecated Use `newPhrases`. */
  fertilePhrases: current.newPhrases,
  /** @deprecated Use `suspectChain`. */
  barrenLine: current.suspectChain,
  /** @deprecated Use `suspectsPerSection`. */
  barrenPerSection: current.suspectsPerSection,
  /** @deprecated Use `suspectsPerDomain`. */
  barrenPerDomain: current.suspectsPerDomain,
  /** @deprecated Use `numberedChain`. */
  numberedLine: current.numberedChain,
  /** @deprecated Use `pagesPerProbe`. */
  pagesPerScout: current.pagesPerProbe,
  /** @deprecated Use `limits.engine` of `@webtable/history`. */
  engine: historyLimits.engine,
  /** @deprecated Only `watch` uses it. */
  watchPollMs: 30_000,
  /** @deprecated Only `watch` uses it. */
  lockRetryMs: 1000,
});

/** @deprecated `crawl` reads and obeys robots.txt by itself. */
export const parseRobots: typeof rules.parseRobots = rules.parseRobots;
/** @deprecated See `parseRobots`. */
export type Robots = rules.Robots;

/**
 * Crawls into the database in a directory, holding its lock only meanwhile.
 * @deprecated Use `crawl` on an open `History`, or `@webtable/service`.
 */
export async function crawlInto(location: string, options: CrawlOptions): Promise<Summary> {
  // `@webtable/crawler/settings` takes its `limits` from this file, and must not load the HTTP client.
  const { crawl } = await import('./crawl.ts');
  const db = await open(location, { create: Boolean(options.seeds?.length), ...historyLimits.engine });
  try {
    return await crawl(await History.open(db), options);
  } finally {
    await db.close();
  }
}

/** @deprecated Use `@webtable/service`, which hands its work to the process that holds the lock. */
export const isLocked = (error: unknown): boolean => error instanceof WebtableError && error.code === 'LOCKED';

/**
 * Crawls now, and again each `everyMs` from start to start, until the signal stops it. The lock is held only during a
 * crawl. If another writer has it when one is due, that crawl waits; only the first fails for it.
 * @deprecated Use the schedules of `@webtable/service`.
 */
export async function watch(location: string, everyMs: number, options: CrawlOptions): Promise<void> {
  const { signal, onEvent, seeds } = options;
  let request: CrawlOptions = options;
  for (let round = 0, dueAt = 0, warned = false; !signal?.aborted; ) {
    // The wall clock goes on while a machine sleeps, so it is looked at again after each short wait.
    // A wait that has grown means that it was set back.
    if (Date.now() < dueAt && dueAt - Date.now() <= Math.max(everyMs, limits.lockRetryMs)) {
      await sleep(Math.min(dueAt - Date.now(), limits.watchPollMs), undefined, { signal }).catch(() => {});
      continue;
    }
    const startedAt = Date.now();
    try {
      await crawlInto(location, request);
      [round, dueAt, warned] = [round + 1, startedAt + everyMs, false];
      // Rules and schedule are stored by now, and may since be changed in the dashboard.
      if (seeds?.length) request = { ...options, rules: undefined, schedule: undefined };
    } catch (error) {
      if (round === 0 || !isLocked(error)) throw error;
      if (!warned)
        onEvent?.({ type: 'warning', message: 'Another process is writing the database, so this crawl waits for it.' });
      [dueAt, warned] = [Date.now() + limits.lockRetryMs, true];
    }
  }
}
