import { pageKey } from '@webtable/engine/web';
import type { History, Version, VersionPair } from '@webtable/history';
import { limits } from '../limits.ts';

export interface VersionChoices {
  /** Newest first: every change, the newest and oldest versions, and those around the two that are compared. */
  readonly versions: readonly Version[];
  /** How many of the page's versions are changes. Past a limit, only the latest, the nearest and the major ones are listed. */
  readonly changes: number;
  /** The times of the major changes, if there are too many changes to look through. */
  readonly major?: ReadonlySet<number>;
}

const FEW_CHANGES = 20;

/** This reads the changes of the page's whole host. */
async function majorTimes(history: History, url: string): Promise<Set<number>> {
  const under = [{ from: pageKey(url), to: pageKey(url) }];
  const changes = history.changes({ under, weight: 'major', limit: limits.listedChanges });
  return new Set(await changes.map(({ time }) => time).toArray());
}

/** Most versions may be no change, as on a page with a token in its markup, so all of them are looked through. */
export async function versionChoices(
  history: History,
  url: string,
  { from, to }: VersionPair,
): Promise<VersionChoices> {
  const { pages } = history;
  const found = new Map<number, Version>();
  const all = await pages
    .versions(url)
    .map((version) => version.change && version)
    .toArray();
  const changes = all.filter((version) => version !== undefined);
  const major = changes.length > FEW_CHANGES ? await majorTimes(history, url) : undefined;
  for (const [index, version] of changes.entries())
    if (index < limits.listedChanges || major?.has(version.time)) found.set(version.time, version);
  const limit = limits.listedNeighbours;
  const lists = [pages.versions(url, { limit: 1 }), pages.versions(url, { reverse: true, limit: 1 })];
  for (const { time } of from ? [from, to] : [to])
    lists.push(pages.versions(url, { at: time, limit }), pages.versions(url, { since: time, reverse: true, limit }));
  for (const list of lists) for await (const version of list) found.set(version.time, version);
  const earlier = from && (await pages.change(url, { at: from.time }));
  const later = await pages.change(url, { since: to.time + 1, reverse: true });
  for (const change of [earlier, later]) if (change) found.set(change.time, change);
  return { versions: [...found.values()].sort((a, b) => b.time - a.time), changes: changes.length, major };
}
