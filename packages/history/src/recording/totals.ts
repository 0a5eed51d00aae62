import type { Batch } from '@webtable/engine';
import { type Counted, PERIODS } from '../reports/tally.ts';
import { minuteOf, noteMinutes } from '../settling/pending.ts';
import { ALL_HOSTS, type Tables } from '../tables.ts';

export const HOST_COUNTS = ['pages', 'versions', 'changes', 'visits', 'failures', 'bytes'] as const;
export type HostCount = (typeof HOST_COUNTS)[number];

type Sums<Name> = Map<Name, number>;

interface HostTotals {
  readonly counts: Sums<HostCount>;
  /** By the minute since 1970. */
  readonly minutes: Map<number, Sums<Counted>>;
  visited?: number;
}

function add<Name>(sums: Sums<Name>, name: Name, by: number): void {
  sums.set(name, (sums.get(name) ?? 0) + by);
}

function within<Key, Name>(map: Map<Key, Sums<Name>>, key: Key): Sums<Name> {
  const sums = map.get(key) ?? new Map();
  map.set(key, sums);
  return sums;
}

/** What the writes of one batch do to the cells that many pages share, so that each of those is written once. */
export class Totals {
  readonly #hosts = new Map<string, HostTotals>();
  readonly #changedMinutes = new Set<number>();

  count(host: string, name: HostCount, by: number): void {
    add(this.#of(host).counts, name, by);
  }

  /** Counts by day and by minute. */
  tally(host: string, name: Counted, time: number, by: number): void {
    for (const row of [host, ALL_HOSTS])
      add(within(this.#of(row).minutes, Math.floor(time / PERIODS.minute)), name, by);
  }

  visit(host: string, time: number): void {
    const totals = this.#of(host);
    totals.visited = Math.max(time, totals.visited ?? time);
  }

  /** A change was added or removed at this time. */
  noteChange(time: number): void {
    this.#changedMinutes.add(minuteOf(time));
  }

  write(
    batch: Batch,
    { hosts, activity, pending, noteOffset }: Pick<Tables, 'hosts' | 'activity' | 'pending' | 'noteOffset'>,
  ): void {
    for (const [row, { counts, minutes, visited }] of this.#hosts) {
      for (const [name, by] of counts) if (by !== 0) batch.increment(hosts, row, 'count', name, by);
      if (visited !== undefined) batch.put(hosts, row, { visited: { '': '' } }, { timestamp: visited });
      const days = new Map<number, Sums<Counted>>();
      for (const [minute, sums] of minutes)
        for (const [name, by] of sums) add(within(days, Math.floor((minute * PERIODS.minute) / PERIODS.day)), name, by);
      for (const [family, periods] of [
        ['minute', minutes],
        ['day', days],
      ] as const)
        for (const [period, sums] of periods)
          for (const [name, by] of sums) if (by !== 0) batch.increment(activity, row, family, [period, name], by);
    }
    noteMinutes(batch, { pending, noteOffset }, this.#changedMinutes);
  }

  #of(host: string): HostTotals {
    const totals = this.#hosts.get(host) ?? { counts: new Map(), minutes: new Map() };
    this.#hosts.set(host, totals);
    return totals;
  }
}
