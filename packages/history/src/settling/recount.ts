// Counters are only ever added to, so that processes can share them. To set them right while captures are recorded, each
// is compared with its pages in one snapshot, and the difference is added.
import type { Snapshot } from '@webtable/engine';
import { readAhead } from '../read-ahead.ts';
import { HOST_COUNTS, Totals } from '../recording/totals.ts';
import { type Counted, PERIODS, type Period } from '../reports/tally.ts';
import { ALL_HOSTS, type Tables } from '../tables.ts';
import { Batches } from './batches.ts';

/** By what is counted, and then by the day or minute since 1970. */
type Tallies = Record<Period, Record<Counted, Map<number, number>>>;

const PERIOD_NAMES = Object.keys(PERIODS) as Period[];

function noTallies(): Tallies {
  const none = () => ({ pages: new Map(), versions: new Map(), changes: new Map(), visits: new Map() });
  return { day: none(), minute: none() };
}

function add(sums: Map<number, number>, period: number, by: number): void {
  const sum = (sums.get(period) ?? 0) + by;
  if (sum === 0) sums.delete(period);
  else sums.set(period, sum);
}

async function addStored(tables: Tables, snapshot: Snapshot, row: string, into: Tallies, sign: number): Promise<void> {
  for (const family of PERIOD_NAMES)
    for await (const { qualifier, value } of snapshot.of(tables.activity).columns(row, family))
      add(into[family][qualifier[1] as Counted], qualifier[0], sign * value);
}

async function correct(tables: Tables, row: string, errors: Tallies): Promise<void> {
  const writes = new Batches(tables);
  for (const family of PERIOD_NAMES)
    for (const [name, sums] of Object.entries(errors[family]))
      for (const [period, by] of sums)
        await writes.add((batch) => batch.increment(tables.activity, row, family, [period, name], by));
  await writes.commit();
}

async function inSnapshot(tables: Tables, work: (snapshot: Snapshot) => Promise<void>): Promise<void> {
  const snapshot = tables.db.snapshot();
  await work(snapshot).finally(() => snapshot.close());
}

/** Makes a host's counts, activity and latest visit those of its pages. */
export function recountHost(tables: Tables, host: string, signal: AbortSignal | undefined): Promise<void> {
  return inSnapshot(tables, async (snapshot) => {
    const pages = snapshot.of(tables.pages);
    const counts = { pages: 0, versions: 0, changes: 0, visits: 0, failures: 0, bytes: 0 };
    const tallies = noTallies();
    let visited = -Infinity;
    const count = (name: Counted, time: number): void => {
      counts[name]++;
      for (const period of PERIOD_NAMES) add(tallies[period][name], Math.floor(time / PERIODS[period]), 1);
    };
    const ranges = [{ prefix: `${host}/` }, { prefix: `${host}:` }];
    for await (const [, page] of readAhead(tables.db, pages.keys({ ranges, families: ['summary'] }), async (key) => {
      signal?.throwIfAborted();
      let first: number | undefined;
      for await (const { timestamp } of pages.versions(key, 'version', '')) {
        count('versions', timestamp);
        first = timestamp;
      }
      for await (const { timestamp, value } of pages.versions(key, 'visit', '')) {
        count('visits', timestamp);
        counts.failures += value.state ? 0 : 1;
        counts.bytes += value.size ?? 0;
        visited = Math.max(visited, timestamp);
      }
      return { first };
    }))
      if (page.first !== undefined) count('pages', page.first);
    for await (const { qualifier, value } of snapshot.of(tables.changes).columns(host, 'change'))
      if (value.kind !== 'new') count('changes', qualifier[0]);

    const stored = await snapshot.of(tables.hosts).get(host);
    const [totals, batch] = [new Totals(), tables.batch()];
    for (const name of HOST_COUNTS) totals.count(host, name, counts[name] - (stored?.value('count', name) ?? 0));
    if (visited < (stored?.versions('visited', '')[0]?.timestamp ?? -Infinity))
      batch.delete(tables.hosts, host, { family: 'visited' });
    if (visited > -Infinity) totals.visit(host, visited);
    totals.write(batch, tables);
    await addStored(tables, snapshot, host, tallies, -1);
    await batch.commit();
    await correct(tables, host, tallies);
  });
}

/** Makes the activity of all hosts together the sum of theirs. */
export function recountAll(tables: Tables): Promise<void> {
  return inSnapshot(tables, async (snapshot) => {
    const errors = noTallies();
    for await (const row of snapshot.of(tables.activity).keys())
      await addStored(tables, snapshot, row, errors, row === ALL_HOSTS ? -1 : 1);
    await correct(tables, ALL_HOSTS, errors);
  });
}
