import { notFound, parseAddress } from '@webtable/content/input';
import { pageKey, routeOf } from '@webtable/engine/web';
import type { Area, History } from '@webtable/history';
import { rangesUnder } from '@webtable/history/sites';

export const VALUE_COLUMNS = ['url', 'time', 'field', 'text', 'number'] as const;

export const areaOfPage = (url: string): Area => ({ from: pageKey(url), to: pageKey(url) });

/**
 * The pages whose values a person means. A domain, or a URL that ends in a slash, is all that lies under it. Any other URL
 * is that page if it is stored, so `/item/1` leaves out `/item/12`. Throws `NOT_FOUND` if nothing is stored there.
 */
export async function pagesMeant({ pages }: History, typed: string): Promise<readonly Area[]> {
  const { url } = parseAddress(typed);
  const isFolder = url.pathname.endsWith('/') && !url.search && !routeOf(url);
  const page = isFolder ? undefined : await pages.resolve(typed).catch(() => undefined);
  const areas = page && (await pages.summary(page)) ? [areaOfPage(page)] : rangesUnder(typed);
  if ((await pages.visited(areas, { limit: 1 }).toArray()).length > 0) return areas;
  throw notFound(`Nothing is stored under ${typed}.`);
}
