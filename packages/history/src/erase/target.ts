// What a person means to erase.
import { candidates, parseAddress, spellings } from '@webtable/content/input';
import { domainRanges, normaliseUrl, pageKey, routeOf } from '@webtable/engine/web';
import type { Erasure } from '../schema/erasures.ts';
import { type Area, areasOfHost } from '../schema/site.ts';
import type { Tables } from '../schema/tables.ts';

export type Target = Omit<Erasure, 'erasedAt'>;

/** A page is erased under both schemes, and with its routes. */
function pageTarget(url: string, route: string): Target {
  const areas = spellings(url)[0].flatMap((each): Area[] => {
    const key = pageKey(each + route);
    return [{ from: key, to: key }, ...(route ? [] : [{ prefix: `${key}#` }])];
  });
  return { target: url + route, kind: 'page', areas };
}

/** A bare name is a domain with its subdomains, or with a port just that one. Anything with a scheme or a path is one page. */
export async function targetOf({ pages }: Tables, typed: string): Promise<Target> {
  const { url, hasScheme, hasPath } = parseAddress(typed);
  const route = routeOf(url);
  if (!hasScheme && !hasPath && !typed.includes('#')) {
    const [{ hostname }, port] = [new URL(normaliseUrl(url)), /:\d+$/.exec(typed.trim())?.[0]];
    const target = hostname + (port ?? '');
    return { target, kind: 'domain', areas: port ? areasOfHost(target) : domainRanges(hostname) };
  }
  for (const each of candidates(typed).flat())
    if (await pages.value(pageKey(each + route), 'summary', '')) return pageTarget(each, route);
  return pageTarget(normaliseUrl(url), route);
}

export const isSame = (a: Pick<Target, 'areas'>, b: Pick<Target, 'areas'>): boolean =>
  JSON.stringify(a.areas) === JSON.stringify(b.areas);

/** The rows of the URLs that differ from one only in scheme, `www.`, a last slash or a query. */
export function areasLike(url: string): Area[] {
  const { host, pathname } = new URL(url);
  return candidates(host + pathname)
    .flat()
    .map(pageKey)
    .flatMap((key) => [{ from: key, to: key }, { prefix: `${key}?` }]);
}
