// Rules are kept with a site, and imported pages have none until someone asks for one.

import { notFound, parseAddress } from '@webtable/content/input';
import { type Database, WebtableError } from '@webtable/engine';
import { hostRanges, rowKey } from '@webtable/engine/web';
import type { Area, Site } from '../schema/site.ts';
import type { Sites } from '../sites/sites.ts';
import type { Pages } from './pages.ts';

/** What is needed of a `History`. */
interface SitesAndPages {
  readonly db: Database;
  readonly pages: Pages;
  readonly sites: Sites;
}

const underBothSchemes = (host: string): Area[] =>
  ['https', 'http'].map((scheme) => ({ prefix: rowKey(`${scheme}://${host}/`) }));

/** The site that owns the host's stored pages, or a new one that would. Undefined if it has no pages. */
async function siteOfHost({ db, pages, sites }: SitesAndPages, url: URL, anyPort: boolean): Promise<Site | undefined> {
  const first = async (areas: Area[]) => (await pages.visited(areas, { limit: 1 }).toArray())[0];
  const page = (await first(underBothSchemes(url.host))) ?? (anyPort ? await first(hostRanges(url.host)) : undefined);
  if (!page) return undefined;
  const { origin, host } = new URL(page.url);
  const seed = `${origin}/`;
  const owner = (await sites.get(seed)) ?? (await sites.ownerOf(rowKey(seed)));
  return (
    owner ?? { seed, areas: underBothSchemes(host), rules: {}, settings: { scope: 'host' }, addedAt: db.timestamp() }
  );
}

/**
 * The sites that a person may mean by a seed or a host. For a host that has pages and no site, that is a new one with
 * no schedule, which is not stored until it is saved. Throws `NOT_FOUND` rather than give none.
 */
export async function sitesMeant<Settings>(history: SitesAndPages, typed: string): Promise<Site<Settings>[]> {
  const { url, hasScheme } = parseAddress(typed);
  if (url.pathname !== '/' || url.search) return [await history.sites.resolve(typed)];
  const isOnHost = ({ seed }: Site): boolean => new URL(seed)[url.port ? 'host' : 'hostname'] === url.host;
  const named = await history.sites.resolve<Settings>(typed).catch((error: unknown) => {
    if (error instanceof WebtableError && error.code === 'NOT_FOUND') return undefined;
    throw error;
  });
  if (named && isOnHost(named)) return [named];
  const onHost = hasScheme ? [] : (await history.sites.list<Settings>()).filter(isOnHost);
  if (onHost.length > 0) return onHost;
  const site = (await siteOfHost(history, url, !hasScheme && !url.port)) ?? named;
  if (!site) throw notFound(`No stored site has the seed ${typed}, and no page of that host is stored.`);
  return [site as Site<Settings>];
}

/** Throws `NOT_FOUND` unless there is just one. */
export function onlySite<T extends Pick<Site, 'seed'>>(sites: readonly T[], typed: string): T {
  if (sites[0] && sites.length === 1) return sites[0];
  throw notFound(`${typed} has ${sites.length} sites, such as ${sites[0]?.seed} and ${sites[1]?.seed}; name one.`);
}
