// Visits that are dated after the present mean that the clock is behind now, or was ahead when they were made. The `Date`
// headers of those visits show which.

import { type Headers, servedTime } from '@webtable/content/http';
import { formatTime } from '@webtable/content/input';
import { limits } from '../limits.ts';
import { PERIODS } from '../schema/counters.ts';
import type { Visit } from '../schema/model.ts';
import { ALL_HOSTS, type Tables } from '../schema/tables.ts';

export const SLACK: number = limits.clockSlackMs * 1000;

/** Whether a stored time is so far in the future that the clock was wrong then, or is wrong now. */
export const isToCome = (time: number, now: number): boolean => time > now + SLACK;

/**
 * Gives the true time of a page's visits from `since` on, by their `Date` headers. The last visit before then shows how
 * slow or fast the server's own clock is. A visit has no time if its server gave none, or gives the same one always.
 */
export async function serverClock(
  { pages }: Tables,
  key: string,
  since: number,
): Promise<(visit: Visit) => number | undefined> {
  let known = { served: Number.NaN, error: 0 };
  for await (const { timestamp, value } of pages.versions(key, 'visit', '', {
    at: since - 1,
    limit: limits.clockSamples,
  })) {
    const served = servedTime(value.headers);
    if (served === undefined) continue;
    // A Date has whole seconds, and takes a moment to arrive.
    if (Math.abs(served - timestamp) > 2e6) known = { served, error: served - timestamp };
    break;
  }
  return ({ headers }) => {
    const served = servedTime(headers);
    return served === undefined || served === known.served ? undefined : served - known.error;
  };
}

/** A disagreement between the clock and the stored visits. */
export interface ClockJump {
  /** The latest visit's time, to the minute. */
  readonly latest: number;
  /** `behind` if the servers agreed with the visits' dates, so that it is the present clock which is wrong. */
  readonly kind: 'was-ahead' | 'behind';
  /** By how many microseconds a visit was dated too late, if a server said. */
  readonly shift: number | undefined;
  /** Names the jump, and the way out. */
  readonly message: string;
}

/** The time at which new captures are dated. */
export class Clock {
  readonly #tables: Tables;
  #jump: ClockJump | undefined;
  #borneOut = false;
  #sample: { readonly latest: number; readonly found: { time: number; served: number } | undefined } | undefined;

  /** @internal */
  constructor(tables: Tables) {
    this.#tables = tables;
  }

  /**
   * Ignores a system clock that is set back by five minutes or less. It follows one that is set back further, unless
   * `check` has found that clock to be behind, and no response has borne it out. `headers` are those of a response
   * that has just arrived.
   */
  now(headers?: Headers): number {
    const { db } = this.#tables;
    const [held, set] = [db.timestamp(), db.clockTime()];
    if (!isToCome(held, set)) return held;
    this.#borneOut ||= Math.abs((servedTime(headers) ?? Infinity) - set) < SLACK;
    return this.#jump?.kind !== 'behind' || this.#borneOut ? set : held;
  }

  /** Undefined unless some visits are dated after the present. It costs one read when there are none. */
  async check(): Promise<ClockJump | undefined> {
    const now = this.#tables.db.clockTime();
    const latest = await this.#latestAfter(now + SLACK);
    if (latest !== undefined && this.#sample?.latest !== latest)
      this.#sample = { latest, found: await this.#datedVisit(now + SLACK) };
    this.#jump = latest === undefined ? undefined : jumpOf(now, latest, this.#sample?.found);
    return this.#jump;
  }

  async #latestAfter(time: number): Promise<number | undefined> {
    const from = [Math.floor(time / PERIODS.minute) + 1] as const;
    const minutes = this.#tables.activity.columns(ALL_HOSTS, 'minute', { from, reverse: true });
    for await (const { qualifier, value } of minutes)
      if (qualifier[1] === 'visits' && value > 0) return qualifier[0] * PERIODS.minute;
    return undefined;
  }

  /** Of some pages' first visits after a time that their servers dated too, the one that was out by the median amount. */
  async #datedVisit(since: number): Promise<{ time: number; served: number } | undefined> {
    const { pages } = this.#tables;
    const limit = limits.clockSamples;
    const found: { time: number; served: number }[] = [];
    for await (const key of pages.keys({ families: ['summary'], since, limit })) {
      const timeOf = await serverClock(this.#tables, key, since);
      for await (const { timestamp, value } of pages.versions(key, 'visit', '', { since, reverse: true, limit })) {
        const served = timeOf(value);
        if (served === undefined) continue;
        found.push({ time: timestamp, served });
        break;
      }
    }
    return found.sort((a, b) => a.time - a.served - (b.time - b.served))[(found.length - 1) >> 1];
  }
}

function jumpOf(now: number, latest: number, sample: { time: number; served: number } | undefined): ClockJump {
  const minute = (time: number): string => `${formatTime(time).slice(0, 16)}Z`;
  const facts = `The clock says ${minute(now)}, and the database has visits dated up to ${minute(latest)}.`;
  const shift = sample && sample.time - sample.served;
  if (sample && isToCome(sample.served, now))
    return {
      ...{ latest, kind: 'behind', shift },
      message: `${facts} Their servers' dates are after it too, so it seems that this machine's clock is behind, and new visits follow the latest unless a server agrees with the clock. If the clock is right, say when those visits were made: webtable clock --fix --at TIME`,
    };
  const cause = sample ? 'The clock was ahead when they were made' : 'Unless it is behind now, it was ahead then';
  return {
    ...{ latest, kind: 'was-ahead', shift },
    message: `${facts} ${cause}, and they pass for the newest versions until "webtable clock --fix" dates them again.`,
  };
}
