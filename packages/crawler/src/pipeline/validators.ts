import { type Headers, isToCome, type PageSummary } from '@webtable/history';
import type { Item } from '../frontier/item.ts';

/** The stored headers that make a request conditional, if it may be. */
export function validatorsOf(
  { role }: Pick<Item, 'role'>,
  summary: PageSummary | undefined,
  now: number,
): Headers | undefined {
  // A 304 would vouch for the version in force now, which is not the one that a visit dated ahead has seen.
  return role === 'sitemap' || !summary || isToCome(summary.lastVisit, now) ? undefined : summary.headers;
}
