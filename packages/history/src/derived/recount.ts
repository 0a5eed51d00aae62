// Counters are only ever added to, so that processes can share them. To set them right while captures are recorded, each
// is compared with its pages in one snapshot, and the difference is added.

import type { Snapshot } from '@webtable/engine';
import { forEachPage } from '../cluster.ts';
import { limits } from '../limits.ts';
import { ActivitySums, type Counted, HOST_COUNTS, noHostCounts } from '../schema/counters.ts';
import { ALL_HOSTS, rangesOfHost, type Tables } from '../schema/tables.ts';
import { Batches } from './batches.ts';

/** Adds a row's stored activity to `sums`, or with a `sign` of -1 takes it away. */
async function addStored(
  tables: Tables,
  snapshot: Snapshot,
  row: string,
  sums: ActivitySums,
  sign: number,
): Promise<void> {
  for (const family of ['day', 'minute'] as const)
    for await (const { qualifier, value } of snapshot.of(tables.activity).columns(row, family))
      sums.addToColumn(family, qualifier[0], qualifier[1] as Counted, sign * value);
}

async function correct(tables: Tables, row: string, errors: ActivitySums): Promise<void> {
  const writes = new Batches(tables);
  for (const [family, qualifier, by] of errors.columns())
    await writes.add((batch) => batch.increment(tables.activity, row, family, qualifier, by));
  await writes.commit();
}

/** Makes a host's counts, activity and latest visit those of its pages. */
export async function recountHost(tables: Tables, host: string, signal: AbortSignal | undefined): Promise<void> {
  using snapshot = tables.db.snapshot();
  const pages = snapshot.of(tables.pages);
  const [counts, sums] = [noHostCounts(), new ActivitySums()];
  let visited = -Infinity;
  const count = (name: Counted, time: number): void => {
    counts[name]++;
    sums.add(name, time, 1);
  };
  const countPage = async (key: string): Promise<void> => {
    signal?.throwIfAborted();
    let first: number | undefined;
    for await (const { timestamp } of pages.versions(key, 'version', '')) {
      count('versions', timestamp);
      first = timestamp;
    }
    if (first !== undefined) count('pages', first);
    for await (const { timestamp, value } of pages.versions(key, 'visit', '')) {
      count('visits', timestamp);
      counts.failures += value.state ? 0 : 1;
      counts.bytes += value.size ?? 0;
      visited = Math.max(visited, timestamp);
    }
  };
  await forEachPage(
    tables.db,
    pages.keys({ ranges: rangesOfHost(host), families: ['summary'] }),
    countPage,
    limits.pagesAtOnce,
  );
  for await (const { qualifier, value } of snapshot.of(tables.changes).columns(host, 'change'))
    if (value.kind !== 'new') count('changes', qualifier[0]);

  const stored = await snapshot.of(tables.hosts).get(host);
  const batch = tables.batch();
  for (const name of HOST_COUNTS) {
    const error = counts[name] - (stored?.value('count', name) ?? 0);
    if (error !== 0) batch.increment(tables.hosts, host, 'count', name, error);
  }
  if (visited < (stored?.versions('visited', '')[0]?.timestamp ?? -Infinity))
    batch.delete(tables.hosts, host, { family: 'visited' });
  if (visited > -Infinity) batch.put(tables.hosts, host, { visited: { '': '' } }, { timestamp: visited });
  await addStored(tables, snapshot, host, sums, -1);
  await batch.commit();
  await correct(tables, host, sums);
}

/** Makes the activity of all hosts together the sum of theirs. */
export async function recountAll(tables: Tables): Promise<void> {
  using snapshot = tables.db.snapshot();
  const errors = new ActivitySums();
  for await (const row of snapshot.of(tables.activity).keys())
    await addStored(tables, snapshot, row, errors, row === ALL_HOSTS ? -1 : 1);
  await correct(tables, ALL_HOSTS, errors);
}
