import { pageKey, rowKey } from '@webtable/engine/web';
import type { Store } from '../record/store.ts';
import type { AlertFilter } from '../schema/alerts.ts';
import { type Area, rangesUnder, type Site, startOf } from '../schema/site.ts';
import { endOfRedirects } from './redirects.ts';

const overlaps = (area: Area, prefix: string): boolean =>
  startOf(area).startsWith(prefix) || ('prefix' in area && prefix.startsWith(area.prefix));

/** Why an alert would stay silent with the sites that are `stored`, if it would. */
export async function doubtAbout(
  store: Store,
  stored: readonly Site[],
  { under, field }: AlertFilter,
): Promise<string | undefined> {
  const { sites } = store;
  const prefixes = under === undefined ? [''] : rangesUnder(under).map(({ prefix }) => prefix);
  const covered = stored.filter(({ areas }) => areas.some((area) => prefixes.some((each) => overlaps(area, each))));
  const where = under === undefined ? '' : ` under ${under}`;
  if (covered.length === 0)
    return `No site${where} is crawled yet, and an alert hears only of what crawls see. Run: webtable crawl ${under ?? 'URL'}`;
  for (const prefix of prefixes.filter((each) => each.includes('/'))) {
    const end = await endOfRedirects(store, prefix);
    if (end && (await sites.covering(pageKey(end))).length === 0)
      return `${under} redirects to ${end}, which is part of no site. Run: webtable crawl ${under}`;
  }
  if (field === undefined) return undefined;
  for (const { seed } of covered)
    if (Object.hasOwn((await sites.rulesFor(rowKey(seed))).fields ?? {}, field)) return undefined;
  return `No site${where} has a field named ${field} yet. Define it with: webtable rules SITE --field ${field}=SELECTOR`;
}
