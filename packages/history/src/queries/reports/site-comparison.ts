import { urlOf } from '@webtable/engine/web';
import { unlessLost } from '../../record/bodies.ts';
import type { Store } from '../../record/store.ts';
import { withTime } from '../../schema/model.ts';
import { inAreas } from '../../schema/site.ts';
import { type ComparedPage, type ComparedPart, comparePages } from '../compare.ts';
import type { Pace } from './background.ts';
import { areasOfSite } from './ports.ts';
import { readSiteRows, type SiteRow } from './site-rows.ts';

export const PATH_VERDICTS = ['differs', 'only-first', 'only-second', 'unknown'] as const;

/** A path at which two sites are not known to be the same. */
export interface ComparedPath {
  readonly path: string;
  /** It is `unknown` if a body is lost, if neither site gave an answer, or if one links to it and has not visited it. */
  readonly verdict: (typeof PATH_VERDICTS)[number];
  /** For `differs`. */
  readonly parts?: readonly ComparedPart[];
  readonly first?: Pick<SiteRow, 'key' | 'outcome'>;
  readonly second?: Pick<SiteRow, 'key' | 'outcome'>;
}

export interface SiteComparison {
  /** In the order of their paths. */
  readonly paths: readonly ComparedPath[];
  /** How many more are the same on both. */
  readonly same: number;
  /** False if either site has more rows than a report covers. */
  readonly complete: boolean;
}

type Side = Pick<SiteRow, 'key' | 'outcome' | 'readable'>;

/** Of a path's two schemes, the one with content counts, or else https. */
async function pathsOf({ tables }: Store, host: string, at: number | undefined, pace: Pace) {
  const areas = await areasOfSite(tables, host);
  const { rows, complete } = await readSiteRows(tables, areas, at, () => pace());
  const paths = new Map<string, Side>();
  const origins = new Set<string>();
  for (const { key, outcome, readable } of rows) {
    const path = key.slice(key.indexOf('/'));
    origins.add(key.slice(0, -path.length));
    const other = paths.get(path);
    if (!other || (readable && !other.readable)) paths.set(path, { key, outcome, readable });
  }
  const filter = {
    qualifier: (key: unknown) => inAreas(areas, key as string),
    value: (anchor: unknown) => anchor !== null,
  };
  const linksTo = async (path: string): Promise<boolean> => {
    for (const origin of origins)
      if ((await tables.pages.columns(origin + path, 'anchor', { at, filter, limit: 1 }).toArray()).length > 0)
        return true;
    return false;
  };
  return { paths, complete, linksTo };
}

/** Undefined if its latest visit failed. */
async function pageAt({ tables }: Store, { key, outcome }: Side, at?: number): Promise<ComparedPage | undefined> {
  const cell = await tables.pages.version(key, 'version', '', { at });
  return cell && String(cell.value.status) === outcome ? { url: urlOf(key), version: withTime(cell) } : undefined;
}

async function differingParts(store: Store, first: Side, second: Side, at?: number) {
  const [one, other] = [await pageAt(store, first, at), await pageAt(store, second, at)];
  if (!one || !other) return first.outcome === second.outcome ? undefined : ['status' as const];
  const [a, b] = [one.version, other.version];
  const isSameAnswer = a.digest === b.digest && a.status === b.status && a.location === b.location;
  if (isSameAnswer && a.drawn === b.drawn && a.noindexHeader === false && b.noindexHeader === false) return [];
  return (await unlessLost(comparePages(store, one, other)))?.map(({ part }) => part);
}

/** Compares two sites, each given as `name` or `name:port`, path by path. */
export async function compareSites(
  store: Store,
  hosts: readonly [string, string],
  at: number | undefined,
  pace: Pace,
): Promise<SiteComparison> {
  const [one, other] = [await pathsOf(store, hosts[0], at, pace), await pathsOf(store, hosts[1], at, pace)];
  const all = [...one.paths.keys(), ...[...other.paths.keys()].filter((path) => !one.paths.has(path))].sort();
  const paths: ComparedPath[] = [];
  for (const [index, path] of all.entries()) {
    const [first, second] = [one.paths.get(path), other.paths.get(path)];
    if (first && second) {
      const parts = await differingParts(store, first, second, at);
      if (parts?.length !== 0) paths.push({ path, verdict: parts ? 'differs' : 'unknown', parts, first, second });
    } else if (await (first ? other : one).linksTo(path)) paths.push({ path, verdict: 'unknown', first, second });
    else paths.push({ path, verdict: first ? 'only-first' : 'only-second', first, second });
    await pace(index / all.length);
  }
  return { paths, same: all.length - paths.length, complete: one.complete && other.complete };
}
