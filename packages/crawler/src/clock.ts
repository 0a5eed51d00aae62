import { setTimeout as sleep } from 'node:timers/promises';
import { type History, isToCome, type Redated, type RedateOptions } from '@webtable/history';
import { limits } from './limits.ts';
import { moveRuns } from './runs.ts';
import { updateSites } from './sites/edit.ts';
import type { StoredSettings } from './sites/settings.ts';

export interface ClockFix extends Redated {
  /** Set if the database's own timestamps are still ahead, because some visits have yet to fall into the past. */
  readonly unfinished: boolean;
}

async function latestVisit(history: History): Promise<number> {
  let latest = -Infinity;
  for await (const { lastVisit } of history.hosts()) latest = Math.max(latest, lastVisit);
  return latest;
}

/** The way back after a clock that ran ahead, for visits, crawls, sites and the database's own timestamps. */
export async function fixClock(history: History, options: RedateOptions = {}): Promise<ClockFix> {
  const { db, sites, clock } = history;
  const shift = (await clock.check())?.shift;
  const redated = await history.redate(options);
  const now = db.clockTime();
  const moved = (time: number): number =>
    isToCome(time, now) ? Math.min(now, shift === undefined ? (options.at ?? now) : time - shift) : time;
  await moveRuns(db, moved);
  const wrong = (await sites.list<StoredSettings>()).filter(
    ({ addedAt, settings: { crawledAt = 0, depthSince = 0 } }) =>
      isToCome(Math.max(addedAt, crawledAt, depthSince), now),
  );
  await updateSites(
    history,
    wrong.map(({ seed }) => seed),
    ({ addedAt, settings: { crawledAt, depthSince, ...settings }, ...site }) => ({
      ...site,
      addedAt: moved(addedAt),
      settings: { ...settings, crawledAt: crawledAt && moved(crawledAt), depthSince: depthSince && moved(depthSince) },
    }),
  );

  if (!isToCome(db.timestamp(), now)) return { ...redated, unfinished: false };
  // The engine packs the cells that it moves into the moments just before the present, where no visit may be in its way.
  const ageMs = (db.clockTime() - (await latestVisit(history))) / 1000;
  if (ageMs < -limits.clockResetMarginMs) return { ...redated, unfinished: true };
  await sleep(Math.max(0, limits.clockResetMarginMs - ageMs), undefined, { signal: options.signal });
  await db.resetClock();
  return { ...redated, unfinished: false };
}
