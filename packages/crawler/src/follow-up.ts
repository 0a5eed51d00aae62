import { WebtableError } from '@webtable/engine';
import { type Area, type History, type Post, postChanges } from '@webtable/history';
import { trustedTime } from './clock.ts';
import { amend } from './sites/plan.ts';
import type { StoredSite } from './sites/settings.ts';
import type { Tally } from './tally.ts';

/** What is owed once every page has been visited: the index, the webhooks, and the time that schedules count from. */
export async function afterCrawl(
  history: History,
  sites: readonly StoredSite[],
  began: number,
  tally: Tally,
  signal: AbortSignal,
  post: Post,
): Promise<void> {
  const index = sites.some(({ settings }) => settings.index !== false);
  if (index) tally.emit({ type: 'indexing' });
  await history.settle({
    signal,
    index,
    now: trustedTime(tally),
    onFailure: ({ message }) => tally.warn(message),
    onWarning: (message) => tally.warn(message),
  });
  const hooks = new Map<string, Area[]>();
  for (const {
    settings: { webhook },
    areas,
  } of sites) {
    if (webhook) hooks.get(webhook)?.push(...areas) ?? hooks.set(webhook, [...areas]);
  }
  for (const [url, under] of hooks) {
    await postChanges(history, url, { since: began, until: history.clock.now(), under, signal, post }).catch(
      (error: unknown) => {
        if (signal.aborted || !(error instanceof WebtableError)) throw error;
        tally.warn(error.message);
      },
    );
  }
  signal.throwIfAborted();
  await amend(
    history,
    sites.map(({ seed }) => seed),
    (site) => ({ ...site, settings: { ...site.settings, crawledAt: began } }),
  );
}
