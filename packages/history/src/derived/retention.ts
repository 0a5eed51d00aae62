import { limits } from '../limits.ts';
import type { Pruning } from '../record/prune.ts';
import { isAsset } from '../schema/model.ts';
import type { Retention } from '../schema/site.ts';
import type { Tables } from '../schema/tables.ts';

/** What retention removed, or would remove. */
export interface Trimmed {
  readonly pages: number;
  readonly versions: number;
  /** How many of those versions were changes. */
  readonly changes: number;
  /** How many of those changes were pushed past `maxVersions` by newer versions that are no change. */
  readonly displaced: number;
  /** The size of their bodies as they were served. */
  readonly bytes: number;
}

export const NOTHING_TRIMMED: Trimmed = { pages: 0, versions: 0, changes: 0, displaced: 0, bytes: 0 };

export function addTrimmed(a: Trimmed, b: Trimmed): Trimmed {
  return {
    pages: a.pages + b.pages,
    versions: a.versions + b.versions,
    changes: a.changes + b.changes,
    displaced: a.displaced + b.displaced,
    bytes: a.bytes + b.bytes,
  };
}

export interface Excess extends Trimmed, Pruning {}

/**
 * The versions of a page that are past any limit. The version in force at the age cutoff is kept. With `spares`, a limit
 * on changes also keeps versions that were changes under earlier rules.
 */
export async function excessOf(
  { db, pages }: Tables,
  key: string,
  { maxAgeMs = Infinity, maxVersions = Infinity, maxChanges = Infinity }: Retention,
  { now, spares }: { now: number; spares: boolean },
): Promise<Excess> {
  const [first] =
    maxChanges < Infinity ? await pages.versions(key, 'version', '', { reverse: true, limit: 1 }).toArray() : [];
  // A version that is dated ahead is no proof that the present one is old, so it neither counts nor goes.
  const present = db.clockTime() + limits.clockSlackMs * 1000;
  const kept = { versions: 0, changes: 0, from: Infinity };
  const gone = { versions: 0, changes: 0, displaced: 0, bytes: 0 };
  const dropped = new Set<number>();
  for await (const { timestamp, value } of pages.versions(key, 'version', '', { at: present })) {
    // Every version of an asset counts, because it may change how its pages look.
    const counts = value.change !== undefined || isAsset(value) || timestamp === first?.timestamp;
    const reached = kept.changes < maxChanges && kept.from > now - maxAgeMs * 1000;
    const within = reached && kept.versions < maxVersions;
    // The first drawn version is no change, but later ones are compared with it.
    const startsDrawing = async (): Promise<boolean> =>
      value.drawn !== undefined && !(await pages.value(key, 'version', '', { at: timestamp - 1 }))?.drawn;
    const isNeeded = counts || !first || kept.versions === 0 || (spares && value.wasChange);
    if (within && (isNeeded || (await startsDrawing()))) {
      [kept.versions, kept.changes, kept.from] = [kept.versions + 1, kept.changes + Number(counts), timestamp];
      continue;
    }
    if (within) dropped.add(timestamp);
    gone.versions++;
    gone.bytes += value.size;
    if (!value.change) continue;
    if (reached && !within && kept.changes + gone.changes < Math.min(maxVersions, maxChanges)) gone.displaced++;
    gone.changes++;
  }
  return { ...gone, pages: Math.sign(gone.versions), before: kept.from, dropped };
}
