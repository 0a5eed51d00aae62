import { setTimeout as sleep } from 'node:timers/promises';
import { formatTime, type History, isToCome, type Redated, type RedateOptions } from '@webtable/history';
import { limits } from './limits.ts';
import { moveRuns } from './runs.ts';
import type { StoredSettings } from './sites/settings.ts';
import type { Tally } from './tally.ts';

/**
 * The time from which this crawl's limits on age count, or undefined for the clock's. A clock that has jumped ahead would
 * remove the whole past, so it is believed only as far as the servers bear it out.
 */
export function trustedTime(tally: Tally): number | undefined {
  const [{ servedAt }, now] = [tally, Date.now() * 1000];
  if (tally.counts().fetched === 0) return -Infinity;
  if (servedAt === undefined || now - servedAt < limits.clockAheadMs * 1000) return undefined;
  tally.warn(
    `The clock says ${formatTime(now)}, and no server said later than ${formatTime(servedAt)}. If the clock is wrong, set it, and "webtable clock --fix" will date these visits again.`,
  );
  return servedAt;
}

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
  await sites.save(
    wrong.map(({ addedAt, settings: { crawledAt, depthSince, ...settings }, ...site }) => ({
      ...site,
      addedAt: moved(addedAt),
      settings: { ...settings, crawledAt: crawledAt && moved(crawledAt), depthSince: depthSince && moved(depthSince) },
    })),
  );

  if (!isToCome(db.timestamp(), now)) return { ...redated, unfinished: false };
  // The engine packs the cells that it moves into the moments just before the present, where no visit may be in its way.
  const ageMs = (db.clockTime() - (await latestVisit(history))) / 1000;
  if (ageMs < -limits.clockResetMarginMs) return { ...redated, unfinished: true };
  await sleep(Math.max(0, limits.clockResetMarginMs - ageMs), undefined, { signal: options.signal });
  await db.resetClock();
  return { ...redated, unfinished: false };
}
