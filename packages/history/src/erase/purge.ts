// Finds a site's pages, and the assets outside it that were stored only for them.
import { isSuccess } from '@webtable/content/http';
import { pageKey } from '@webtable/engine/web';
import { forEachPage } from '../cluster.ts';
import { limits } from '../limits.ts';
import { wasEverDrawn } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import { isAsset } from '../schema/model.ts';
import type { Site } from '../schema/site.ts';

/** The rows that any version of a page has loaded or redirected to and, with `links`, linked to. */
async function usedBy({ tables }: Store, key: string, links = false): Promise<string[]> {
  const { pages } = tables;
  const urls = new Set<string>();
  for await (const { value } of pages.versions(key, 'outlinks', '')) {
    for (const { url } of value.resources) urls.add(url);
    for (const { to } of links ? value.links : []) urls.add(to);
  }
  for await (const { value } of pages.versions(key, 'version', '')) if (value.location) urls.add(value.location);
  if (await wasEverDrawn(tables, key))
    for await (const { value } of pages.versions(key, 'visit', '')) for (const url of value.loads ?? []) urls.add(url);
  return [...urls].filter((url) => /^https?:/.test(url)).map(pageKey);
}

/** Whether it is stored, belongs to no site, and has never been a page that someone could read. */
async function isLooseAsset({ tables: { pages }, sites }: Store, key: string): Promise<boolean> {
  if ((await sites.ownersOf(key)).length > 0 || !(await pages.value(key, 'summary', ''))) return false;
  for await (const { value } of pages.versions(key, 'version', ''))
    if (isSuccess(value.status) && !isAsset(value) && !value.loaded) return false;
  return true;
}

/** The assets that only these pages use, directly or through one another. Each comes before the one that led to it. */
async function assetsOnlyOf(
  store: Store,
  own: ReadonlySet<string>,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const { db, pages } = store.tables;
  const [met, unused] = [new Set(own), new Set<string>()];
  for (const key of met) {
    signal?.throwIfAborted();
    if (!own.has(key) && !(await isLooseAsset(store, key))) continue;
    if (!own.has(key)) unused.add(key);
    for (const used of await usedBy(store, key)) met.add(used);
  }
  const candidates = new Set(unused);
  const keepUsedBy = async (key: string): Promise<void> => {
    signal?.throwIfAborted();
    for (const used of await usedBy(store, key, true)) if (unused.delete(used)) await keepUsedBy(used);
  };
  const look = async (key: string): Promise<void> => {
    if (unused.size > 0 && !own.has(key) && !candidates.has(key)) await keepUsedBy(key);
  };
  if (unused.size > 0) await forEachPage(db, pages.keys({ families: ['summary'] }), look, limits.pagesAtOnce);
  return [...unused].reverse();
}

/** The row keys to remove. The assets come first, so that a purge that is cut off can still find them. */
export async function keysToPurge(
  store: Store,
  { seed, areas }: Site,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const own = new Set<string>();
  for await (const key of store.tables.pages.keys({ ranges: areas, families: ['summary'] })) {
    const owners = await store.sites.ownersOf(key);
    if (owners.length > 0 && owners.every((owner) => owner.seed === seed)) own.add(key);
  }
  return [...(await assetsOnlyOf(store, own, signal)), ...own];
}
