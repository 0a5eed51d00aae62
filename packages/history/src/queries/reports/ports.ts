// Each port of a host name is a site of its own. The stored counters are by name alone, so where a name has several
// ports, those that are not the default are counted from their rows.
import { rowKey, urlOf } from '@webtable/engine/web';
import { type Counted, PERIODS } from '../../schema/counters.ts';
import { type Area, areasOfHost, inAreas } from '../../schema/site.ts';
import { hostKey, rangesOfHost, type Tables } from '../../schema/tables.ts';
import { type Activity, daysUntil, noCounts } from './activity.ts';

const keyOf = (host: string): string => hostKey(rowKey(`https://${host}/`));
const hasPort = (host: string): boolean => /:\d+$/.test(host);

/** The sites that have been visited under a host's name: `name` for the default ports, and `name:port` for each other. */
export async function sitesOf({ pages }: Tables, host: string): Promise<string[]> {
  const ranges = rangesOfHost(keyOf(host));
  const sites = new Set<string>();
  for (let after: string | undefined; ; ) {
    const [key] = await pages.keys({ ranges, families: ['summary'], after, limit: 1 }).toArray();
    if (key === undefined) return [...sites].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    sites.add(new URL(urlOf(key)).host);
    after = `${key.slice(0, key.indexOf('/') + 1)}\uffff`;
  }
}

/** A site's rows, in order. A name without a port means the default ports or, if nothing was visited there, all of its ports. */
export async function areasOfSite(tables: Tables, host: string): Promise<{ prefix: string }[]> {
  if (!hasPort(host) && !(await sitesOf(tables, host)).includes(host)) return rangesOfHost(keyOf(host));
  const prefixes = ['https', 'http'].map((scheme) => rowKey(`${scheme}://${host}/`));
  return prefixes.sort().map((prefix) => ({ prefix }));
}

/** Calls `count` for all that the activity table counts, within some areas of one host. */
async function countRows(
  { pages, changes }: Tables,
  key: string,
  areas: readonly Area[],
  at: number | undefined,
  count: (name: Counted, time: number) => void,
): Promise<void> {
  for await (const row of pages.scan({ ranges: areas, families: ['version', 'visit'], versions: 'all', at })) {
    const versions = row.versions('version', '');
    for (const { timestamp } of versions.slice(-1)) count('pages', timestamp);
    for (const { timestamp } of versions) count('versions', timestamp);
    for (const { timestamp } of row.versions('visit', '')) count('visits', timestamp);
  }
  for await (const { qualifier, value } of changes.columns(key, 'change', { from: at === undefined ? at : [at] }))
    if (value.kind !== 'new' && inAreas(areas, qualifier[1])) count('changes', qualifier[0]);
}

/** The days of one site, as `areasOfSite` reads it, up to the end of the minute that holds `at`. */
export async function siteDays(tables: Tables, host: string, at?: number): Promise<Activity[]> {
  const [key, sites] = [keyOf(host), await sitesOf(tables, host)];
  const others = sites.filter((site) => site !== host);
  if (others.length === 0 || (!hasPort(host) && !sites.includes(host))) return daysUntil(tables, key, at);
  // The default ports nearly always have the most rows, so theirs are the name's counts less those of the others.
  const [start, counted, by] = hasPort(host) ? [[], [host], 1] : [await daysUntil(tables, key, at), others, -1];
  const days = new Map(start.map((day) => [day.time, { ...day }]));
  const end = at === undefined ? at : (Math.floor(at / PERIODS.minute) + 1) * PERIODS.minute - 1;
  await countRows(tables, key, counted.flatMap(areasOfHost), end, (name, exact) => {
    const time = Math.floor(exact / PERIODS.day) * PERIODS.day;
    const day = days.get(time) ?? { time, ...noCounts() };
    day[name] += by;
    days.set(time, day);
  });
  return [...days.values()].filter(({ visits, versions }) => visits + versions > 0).sort((a, b) => a.time - b.time);
}
