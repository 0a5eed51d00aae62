// What is left to do once every page has been visited.
import { WebtableError } from '@webtable/engine';
import { type Area, formatTime, type History, isToCome, type Post, postChanges } from '@webtable/history';
import { limits } from './limits.ts';
import type { Context } from './pipeline/context.ts';
import { updateSites } from './sites/edit.ts';
import type { StoredSite } from './sites/settings.ts';
import type { Tally } from './tally.ts';

/** Brings the index up to date, posts to the webhooks, and stores the time that schedules count from. */
export async function afterCrawl(
  history: History,
  sites: readonly StoredSite[],
  { job: { began }, tally, signal }: Pick<Context, 'job' | 'tally' | 'signal'>,
  post: Post,
  updateDerived: History['updateDerived'],
): Promise<void> {
  const index = sites.some(({ settings }) => settings.index !== false);
  if (index) tally.emit({ type: 'indexing' });
  await updateDerived({
    signal,
    index,
    now: trustedTime(tally),
    onFailure: ({ message }) => tally.warn(message),
    onWarning: (message) => tally.warn(message),
  });

  for (const [url, under] of areasByWebhook(sites)) {
    await postChanges(history, url, { since: began, until: history.clock.now(), under, signal, post }).catch(
      (error: unknown) => {
        if (signal.aborted || !(error instanceof WebtableError)) throw error;
        tally.warn(error.message);
      },
    );
  }

  signal.throwIfAborted();
  const crawled = sites.map(({ seed }) => seed).filter((seed) => !tally.postponedAllOf(seed));
  await updateSites(history, crawled, (site) => {
    const { crawledAt = 0 } = site.settings;
    // Another crawl of the site may have begun later, and ended first.
    const isLater = crawledAt > began && !isToCome(crawledAt, history.clock.now());
    return isLater ? site : { ...site, settings: { ...site.settings, crawledAt: began } };
  });
}

function areasByWebhook(sites: readonly StoredSite[]): Map<string, Area[]> {
  const hooks = new Map<string, Area[]>();
  for (const { settings, areas } of sites)
    if (settings.webhook) hooks.get(settings.webhook)?.push(...areas) ?? hooks.set(settings.webhook, [...areas]);
  return hooks;
}

/**
 * The time from which this crawl's limits on age count, or undefined for the clock's. A clock that has jumped ahead would
 * remove the whole past, so it is believed only as far as the servers bear it out.
 */
function trustedTime(tally: Tally): number | undefined {
  const [{ servedAt }, now] = [tally, Date.now() * 1000];
  if (tally.counts().fetched === 0) return -Infinity;
  if (servedAt === undefined || now - servedAt < limits.clockAheadMs * 1000) return undefined;
  tally.warn(
    `The clock says ${formatTime(now)}, and no server said later than ${formatTime(servedAt)}. If the clock is wrong, set it, and "webtable clock --fix" will date these visits again.`,
  );
  return servedAt;
}
