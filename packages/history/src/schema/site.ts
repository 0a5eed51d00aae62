import type { Rules } from '@webtable/content';
import { parseAddress, spellings } from '@webtable/content/input';
import { json, type Schema } from '@webtable/engine';
import { domainRanges, hostRanges, normaliseUrl, pageKey, routeOf, rowKey } from '@webtable/engine/web';

/** The row keys that start with `prefix`, or the one key that is both `from` and `to`. */
export type Area = { readonly prefix: string } | { readonly from: string; readonly to: string };

/** A version goes once it is past any limit. A page's newest version always stays. */
export interface Retention {
  /** Keeps what is needed to show any moment of this period, including the version in force at its start. */
  readonly maxAgeMs?: number;
  /** For each page. */
  readonly maxVersions?: number;
  /** Keeps each page's last changes, and of the versions that are no change only the newest. */
  readonly maxChanges?: number;
}

/** A seed with its settings. */
export interface Site<Settings = unknown> {
  readonly seed: string;
  /** The rows that it may own, including those that the seed redirects to. */
  readonly areas: readonly Area[];
  readonly rules: Rules;
  /** Everything is kept if this is left out. */
  readonly retention?: Retention;
  /**
   * Set by `save` once the limits are changed. Those from a release that gave each page one owner lack it, and are applied
   * to pages that another site shares only when someone asks, so that an upgrade removes nothing.
   */
  readonly sharesRetention?: true;
  /** How it is crawled. The history stores this and does not read it. */
  readonly settings: Settings;
  readonly addedAt: number;
}

/** Rules for every page of a host, in addition to those of the site that the page belongs to. */
export interface HostRules {
  /** With a port, it covers that port alone. */
  readonly host: string;
  readonly rules: Rules;
}

/** A row for each host that has rules. */
export const HOST_RULES = { host: { value: json<HostRules>(), keep: { versions: 1 } } } as const satisfies Schema;

/** A host's rows under both schemes: on its port if it has one, and otherwise on any. */
export function areasOfHost(host: string): Area[] {
  if (!/:\d+$/.test(host)) return hostRanges(host);
  return ['https', 'http'].map((scheme) => ({ prefix: rowKey(`${scheme}://${host}/`) }));
}

export const startOf = (area: Area): string => ('prefix' in area ? area.prefix : area.from);

/** Of two areas that hold one key, the wider has the greater value. */
export const widthOf = (area: Area): number => ('prefix' in area ? -area.prefix.length : -Infinity);

export function inArea(area: Area, key: string): boolean {
  return 'prefix' in area ? key.startsWith(area.prefix) : key === area.from;
}

/** Whether any of the areas holds a key. No list at all means everywhere. */
export function inAreas(areas: readonly Area[] | undefined, key: string): boolean {
  return areas?.some((area) => inArea(area, key)) ?? true;
}

/** The rows under what was typed: a domain with its subdomains, or all that starts with a URL. */
export function rangesUnder(typed: string): { prefix: string }[] {
  const { url, hasScheme, hasPath } = parseAddress(typed);
  if (hasScheme) return [{ prefix: pageKey(url) }];
  if (!hasPath && !/:\d+$/.test(typed.trim())) return domainRanges(url.hostname);
  return spellings(normaliseUrl(url))
    .flat()
    .map((each) => ({ prefix: rowKey(each) + routeOf(url) }));
}

/** A domain or the start of a URL as a person types it, or ranges of rows. */
export type Under = string | readonly Area[];

export function areasOf(under: Under | undefined): readonly Area[] | undefined {
  return typeof under === 'string' ? rangesUnder(under) : under;
}

export const sameRetention = (a: Retention | undefined, b: Retention | undefined): boolean =>
  a?.maxAgeMs === b?.maxAgeMs && a?.maxVersions === b?.maxVersions && a?.maxChanges === b?.maxChanges;
