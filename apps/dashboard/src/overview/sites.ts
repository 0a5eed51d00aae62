import fs from 'node:fs/promises';
import path from 'node:path';
import { invalid, quote } from '@webtable/content/input';
import type { Page } from '@webtable/engine';
import type { History, HostInfo, Reports } from '@webtable/history';
import { isRemote } from '@webtable/history/cluster';
import { type Activity, type Counts, PERIODS, sumCounts } from '@webtable/history/reports';
import { limits } from '../limits.ts';

export interface SiteCounts extends Counts {
  /** With its port, if the name has several. */
  readonly host: string;
  /** Before an as-of time it is good to the minute, and for one of several ports to the day. */
  readonly lastVisit: number;
  readonly days: readonly Activity[];
}

/**
 * The hosts that had been visited by `at`. They are read in groups, in row order, and in each the largest come first, so
 * that a site is not lost among the hosts of its fonts and images. The cursor is a place in the group after a given key.
 */
export async function listSites(
  history: History,
  reports: Reports,
  { at, cursor = '0-', limit }: { at?: number; cursor?: string; limit: number },
): Promise<Page<SiteCounts>> {
  const [, start, after = ''] = /^(\d{1,9})-(.*)$/.exec(cursor) ?? [];
  if (!start) throw invalid(`${quote(cursor)} is not a cursor for the sites.`);
  const group: HostInfo[] = [];
  let next: string | undefined;
  for await (const host of history.hosts(after || undefined)) {
    if (group.length === limits.countedItems) {
      next = `0-${group.at(-1)?.key}`;
      break;
    }
    group.push(host);
  }
  group.sort((a, b) => b.pages - a.pages || b.versions - a.versions);
  const items: SiteCounts[] = [];
  for (const [scanned, { host, key, lastVisit }] of group.slice(Number(start)).entries()) {
    if (items.length >= limit || scanned === limit + limits.scannedSites)
      return { items, cursor: `${Number(start) + scanned}-${after}` };
    const ports = await reports.ports(host);
    for (const site of ports.length > 1 ? ports : [host]) {
      const days = ports.length > 1 ? await reports.siteDays(site, at) : await reports.days(key, at);
      const since = days.at(-1)?.time;
      if (since === undefined) continue;
      const isExact = lastVisit <= (at ?? Infinity) && ports.length === 1;
      const until = Math.min(at ?? Infinity, since + PERIODS.day - 1);
      const minutes = isExact ? [] : await reports.activity('minute', { key, since, until });
      items.push({ host: site, ...sumCounts(days), lastVisit: minutes.at(-1)?.time ?? lastVisit, days });
    }
  }
  return { items, cursor: next };
}

export interface Space {
  readonly storedBytes: number;
  readonly fetchedBytes: number;
  /** False if there were too many hosts to add up, so that more was fetched. */
  readonly complete: boolean;
}

async function storedBytesOf({ db }: History, directory: string): Promise<number> {
  if (isRemote(db))
    return (await db.tables()).flatMap(({ families }) => families).reduce((sum, each) => sum + each.storedBytes, 0);
  const sizes = (await fs.readdir(directory)).map((name) =>
    // A writer may remove a file at any moment.
    fs.stat(path.join(directory, name)).then(
      (stats) => (stats.isFile() ? stats.size : 0),
      () => 0,
    ),
  );
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

/** As things are now. */
export async function measureSpace(history: History, location: string): Promise<Space> {
  const storedBytes = await storedBytesOf(history, location);
  let [hosts, fetchedBytes] = [0, 0];
  for await (const { bytes } of history.hosts()) {
    if (hosts++ === limits.countedItems) return { storedBytes, fetchedBytes, complete: false };
    fetchedBytes += bytes;
  }
  return { storedBytes, fetchedBytes, complete: true };
}
