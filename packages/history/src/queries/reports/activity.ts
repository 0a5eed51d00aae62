import { type Counted, PERIODS, type Period } from '../../schema/counters.ts';
import { ALL_HOSTS, type Tables } from '../../schema/tables.ts';

export type Counts = Record<Counted, number>;

/** What happened in the day or minute that starts at `time`. */
export interface Activity extends Counts {
  readonly time: number;
}

export interface ActivityOptions {
  /** A reversed host name. By default, all hosts together. */
  readonly key?: string;
  readonly since?: number;
  readonly until?: number;
}

export const noCounts = (): Counts => ({ pages: 0, versions: 0, changes: 0, visits: 0 });

export function sumCounts(all: Iterable<Counts>): Counts {
  const sum = noCounts();
  for (const each of all) for (const name of Object.keys(sum) as Counted[]) sum[name] += each[name];
  return sum;
}

/** The whole days or minutes that had any activity and overlap the times given, oldest first. */
export async function listActivity(
  { activity }: Tables,
  period: Period,
  { key = ALL_HOSTS, since, until }: ActivityOptions = {},
): Promise<Activity[]> {
  const bound = (time: number | undefined): [number] | undefined =>
    time === undefined ? undefined : [Math.floor(time / PERIODS[period])];
  const found: Activity[] = [];
  for (const { qualifier, value } of await activity
    .columns(key, period, { from: bound(since), to: bound(until) })
    .toArray()) {
    const time = qualifier[0] * PERIODS[period];
    if (value === 0) continue;
    if (found.at(-1)?.time !== time) found.push({ time, ...noCounts() });
    (found.at(-1) as Activity)[qualifier[1] as Counted] = value;
  }
  return found;
}

/** By day, with the last one counted only to the end of the minute that holds `at`. */
export async function daysUntil(tables: Tables, key: string | undefined, at: number | undefined): Promise<Activity[]> {
  const days = await listActivity(tables, 'day', { key, until: at });
  const last = days.at(-1);
  if (!last || at === undefined || at >= last.time + PERIODS.day - 1) return days;
  const minutes = await listActivity(tables, 'minute', { key, since: last.time, until: at });
  return minutes.length > 0 ? days.with(-1, { time: last.time, ...sumCounts(minutes) }) : days.slice(0, -1);
}
