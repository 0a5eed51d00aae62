// What is left to do once every page has been visited.
import { formatTime, type History, isToCome } from '@webtable/history';
import { type Sending, sendAlerts } from './alerts.ts';
import { limits } from './limits.ts';
import type { Context } from './pipeline/context.ts';
import { updateSites } from './sites/edit.ts';
import type { StoredSite } from './sites/settings.ts';
import type { Tally } from './tally.ts';

/** Brings the index up to date, sends the alerts, and stores the time that schedules count from. */
export async function afterCrawl(
  history: History,
  sites: readonly StoredSite[],
  { job: { began, name }, tally, signal }: Pick<Context, 'job' | 'tally' | 'signal'>,
  { updateDerived, network, alerts }: Sending & { readonly updateDerived: History['updateDerived'] },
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

  const onWarning = (message: string): void => tally.warn(message);
  await sendAlerts(history, { network, alerts, signal, onWarning, ending: { name, began } });

  signal.throwIfAborted();
  const crawled = sites.map(({ seed }) => seed).filter((seed) => !tally.postponedAllOf(seed));
  await updateSites(history, crawled, (site) => {
    const { crawledAt = 0 } = site.settings;
    // Another crawl of the site may have begun later, and ended first.
    const isLater = crawledAt > began && !isToCome(crawledAt, history.clock.now());
    return isLater ? site : { ...site, settings: { ...site.settings, crawledAt: began } };
  });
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
