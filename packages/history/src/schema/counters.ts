// What is counted for each host, in all and by day and minute.

export const HOST_COUNTS = ['pages', 'versions', 'changes', 'visits', 'failures', 'bytes'] as const;
export type HostCount = (typeof HOST_COUNTS)[number];
export type HostCounts = Record<HostCount, number>;

export const noHostCounts = (): HostCounts => ({ pages: 0, versions: 0, changes: 0, visits: 0, failures: 0, bytes: 0 });

/** In microseconds. */
export const PERIODS = { day: 86_400_000_000, minute: 60_000_000 } as const;
export type Period = keyof typeof PERIODS;

/** A page counts at the time of its first version, and `changes` leaves out new pages. */
export type Counted = 'pages' | 'versions' | 'changes' | 'visits';

const PERIOD_NAMES = Object.keys(PERIODS) as Period[];

/** Amounts to add to one row of the activity table. */
export class ActivitySums {
  /** By what is counted, and then by the day or minute since 1970. A sum that comes to 0 is dropped. */
  readonly #sums = { day: new Map<Counted, Map<number, number>>(), minute: new Map<Counted, Map<number, number>>() };

  /** Adds to both the day and the minute of a time. */
  add(name: Counted, time: number, by: number): void {
    for (const period of PERIOD_NAMES) this.addToColumn(period, Math.floor(time / PERIODS[period]), name, by);
  }

  addToColumn(period: Period, number: number, name: Counted, by: number): void {
    const sums = this.#sums[period].get(name) ?? new Map<number, number>();
    this.#sums[period].set(name, sums);
    const sum = (sums.get(number) ?? 0) + by;
    if (sum === 0) sums.delete(number);
    else sums.set(number, sum);
  }

  *columns(): Generator<[family: Period, qualifier: [number, Counted], by: number]> {
    for (const period of PERIOD_NAMES)
      for (const [name, sums] of this.#sums[period])
        for (const [number, by] of sums) yield [period, [number, name], by];
  }
}
