import { rowKey } from '@webtable/engine/web';
import type { AlertFilter } from '../schema/alerts.ts';
import { type Area, rangesUnder, type Site, startOf } from '../schema/site.ts';
import type { Sites } from '../sites/sites.ts';

const overlaps = (area: Area, prefix: string): boolean =>
  startOf(area).startsWith(prefix) || ('prefix' in area && prefix.startsWith(area.prefix));

/** Why an alert would stay silent with the sites that are `stored`, if it would. */
export async function doubtAbout(
  sites: Sites,
  stored: readonly Site[],
  { under, field }: AlertFilter,
): Promise<string | undefined> {
  const prefixes = under === undefined ? [''] : rangesUnder(under).map(({ prefix }) => prefix);
  const covered = stored.filter(({ areas }) => areas.some((area) => prefixes.some((each) => overlaps(area, each))));
  const where = under === undefined ? '' : ` under ${under}`;
  if (covered.length === 0)
    return `No site${where} is crawled yet, and an alert hears only of what crawls see. Run: webtable crawl ${under ?? 'URL'}`;
  if (field === undefined) return undefined;
  for (const { seed } of covered)
    if (Object.hasOwn((await sites.rulesFor(rowKey(seed))).fields ?? {}, field)) return undefined;
  return `No site${where} has a field named ${field} yet. Define it with: webtable rules SITE --field ${field}=SELECTOR`;
}
