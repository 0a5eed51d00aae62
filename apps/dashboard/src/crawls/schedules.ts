import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked, nextCrawlAt, type StoredSettings } from '@webtable/crawler';
import { limits } from '../limits.ts';
import type { Source } from '../shell/source.ts';

/** Starts a crawl of the sites that are due, whenever there are any and nothing else is writing, until it is stopped. */
export async function runSchedules(source: Source, signal: AbortSignal): Promise<void> {
  const { runner } = source;
  // A crawl that was stopped or skipped is still owed, but is not tried again before its time comes round.
  const restsUntil = new Map<string, number>();
  let lastLook = 0;
  while (!signal.aborted) {
    let waitMs: number = limits.schedulePollMs;
    try {
      const now = Date.now() * 1000;
      // A clock that is set back must not lengthen a rest.
      if (now < lastLook) restsUntil.clear();
      lastLook = now;
      const sites = (await (await source.history())?.sites.list<StoredSettings>()) ?? [];
      const times = sites.map((site) => ({
        site,
        at: Math.max(nextCrawlAt(site) ?? Infinity, restsUntil.get(site.seed) ?? 0),
      }));
      waitMs = times.reduce(
        (least, { at }) => Math.min(least, Math.max(limits.scheduleRetryMs, (at - now) / 1000)),
        waitMs,
      );
      const due = times.filter(({ at }) => at <= now).map(({ site }) => site);
      if (due.length > 0 && !signal.aborted) await runner.start({ sites: due.map(({ seed }) => seed) });
      for (const { seed, settings } of due) restsUntil.set(seed, now + (settings.everyMs as number) * 1000);
    } catch (error) {
      if (!isLocked(error)) [runner.failure, waitMs] = [(error as Error).message, limits.schedulePollMs];
    }
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}
