import { notFound, parseAddress } from '@webtable/content/input';
import type { History, Site } from '@webtable/history';
import { areasOfHost, hasRules, inAreas } from '@webtable/history/sites';

/** The stored sites whose seeds lie on a host. */
export async function sitesOnHost<Settings>({ sites }: History, host: string): Promise<Site<Settings>[]> {
  return (await sites.list<Settings>()).filter(({ seed }) => {
    const url = new URL(seed);
    return url.host === host || url.hostname === host;
  });
}

/** The host of what was typed. Throws `NOT_FOUND` if it has no pages, sites or rules. */
export async function storedHost(history: History, typed: string): Promise<string> {
  const { host } = parseAddress(typed).url;
  const [page] = await history.pages.visited(areasOfHost(host), { limit: 1 }).toArray();
  if (page || hasRules(await history.sites.hostRules(host)) || (await sitesOnHost(history, host)).length > 0)
    return host;
  throw notFound(`No page or site of ${host} is stored.`);
}

/** Whether what was typed is a bare host for which the rules of one site would not be enough. */
export async function meansWholeHost(history: History, typed: string): Promise<boolean> {
  const { url, hasScheme } = parseAddress(typed);
  if (hasScheme || url.pathname !== '/' || url.search) return false;
  const [site, other] = await sitesOnHost(history, url.host);
  if (other || hasRules(await history.sites.hostRules(url.host))) return true;
  if (site)
    for await (const { key } of history.pages.visited(areasOfHost(url.host)))
      if (!inAreas(site.areas, key)) return true;
  return false;
}
