import { isDeepStrictEqual } from 'node:util';
import type { History } from '@webtable/history';
import { Permits } from '../permits.ts';
import type { StoredSettings, StoredSite } from './settings.ts';

const locks = new WeakMap<History, Permits>();

/**
 * Runs work that reads stored sites and saves them, while no crawl and no other such work does on this `History`. So
 * neither undoes the other's change. Crawls wait for it to start and to end, so keep it short, and call neither `crawl`
 * nor `forget` in it.
 *
 * @example
 * await editSites(history, async () => history.sites.save([{ ...(await history.sites.resolve(url)), rules }]));
 */
export function editSites<T>(history: History, work: () => Promise<T>): Promise<T> {
  const lock = locks.get(history) ?? new Permits(1);
  locks.set(history, lock);
  return lock.holding(work);
}

/** Changes what is stored of some sites, whatever a crawl holds over it. Those that were forgotten stay so. */
export function updateSites(
  history: History,
  seeds: readonly string[],
  change: (site: StoredSite) => StoredSite,
): Promise<void> {
  return editSites(history, async () => {
    const stored = await Promise.all(seeds.map((seed) => history.sites.get<StoredSettings>(seed)));
    const changed = stored.flatMap((site) => (site ? [change(site)].filter((to) => !isDeepStrictEqual(to, site)) : []));
    if (changed.length > 0) await history.sites.save(changed);
  });
}
