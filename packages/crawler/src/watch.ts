import { setTimeout as sleep } from 'node:timers/promises';
import { open, WebtableError } from '@webtable/engine';
import { History, limits as historyLimits, isToCome } from '@webtable/history';
import { type CrawlOptions, crawl } from './crawl.ts';
import type { Summary } from './events.ts';
import { limits } from './limits.ts';
import type { StoredSite } from './sites/settings.ts';

/** Crawls into the database in a directory, holding its lock only meanwhile. */
export async function crawlInto(location: string, options: CrawlOptions): Promise<Summary> {
  const db = await open(location, { create: Boolean(options.seeds?.length), ...historyLimits.engine });
  try {
    return await crawl(await History.open(db), options);
  } finally {
    await db.close();
  }
}

/**
 * When a site is next due, in microseconds since 1970, or undefined if it has no schedule. One whose last crawl is dated
 * after the present is due at once, since nothing says how long ago that was.
 */
export function nextCrawlAt({ settings: { everyMs, crawledAt } }: StoredSite): number | undefined {
  if (everyMs === undefined) return undefined;
  return crawledAt === undefined || isToCome(crawledAt, Date.now() * 1000) ? 0 : crawledAt + everyMs * 1000;
}

export const isLocked = (error: unknown): boolean => error instanceof WebtableError && error.code === 'LOCKED';

/**
 * Crawls now, and again each `everyMs` from start to start, until the signal stops it. The lock is held only during a
 * crawl. If another writer has it when one is due, that crawl waits; only the first fails for it.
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
