import type { Weight } from '@webtable/content';
import type { Column } from '@webtable/engine';
import { limits } from '../../limits.ts';
import {
  type ChangeKey,
  type EntryName,
  largeRow,
  pageRow,
  type StoredEntry,
  WEIGHTS,
  weightedRow,
} from '../../schema/feed.ts';
import { type Area, areasOf, inArea, inAreas, startOf } from '../../schema/site.ts';
import { ALL_HOSTS, hostKey, type Tables } from '../../schema/tables.ts';
import { mergeSorted } from '../merge-sorted.ts';
import type { ListOptions } from '../pages.ts';

export interface WindowOptions extends Pick<ListOptions, 'under'> {
  readonly since?: number;
  readonly until?: number;
}

/** The times and the place that a reader asked for. */
export class Window {
  readonly since: number;
  readonly until: number;
  readonly areas: readonly Area[] | undefined;

  constructor({ under, since = -Infinity, until = Infinity }: WindowOptions) {
    this.since = since;
    this.until = until;
    this.areas = areasOf(under);
  }

  has([time, key]: ChangeKey): boolean {
    return time >= this.since && time <= this.until && inAreas(this.areas, key);
  }

  covers([time]: EntryName, { lastTime, keys }: StoredEntry): boolean {
    const placed = this.areas?.some((area) => keys.every((key) => inArea(area, key))) ?? true;
    return placed && time >= this.since && lastTime <= this.until;
  }

  mayTouch({ lastTime, keys: [low, high] }: StoredEntry): boolean {
    const reaches = (area: Area): boolean => {
      const start = startOf(area);
      return start <= high && (start >= low || inArea(area, low));
    };
    return lastTime >= this.since && (this.areas?.some(reaches) ?? true);
  }
}

type Found = Column<EntryName, StoredEntry>;

/** The row of the one visited host that the areas cover, or else the row of all. */
async function rowFor({ hosts }: Tables, areas: readonly Area[]): Promise<string> {
  const ranges = areas.map((area) => {
    const host = hostKey(startOf(area));
    return host.endsWith('.') ? { prefix: host } : { from: host, to: host };
  });
  const [only = '', second] = await hosts.keys({ ranges, families: ['visited'], limit: 2 }).toArray();
  return second ? ALL_HOSTS : only;
}

async function rowsFor(tables: Tables, areas: readonly Area[] | undefined, weight: Weight): Promise<string[]> {
  if (!areas) return [weightedRow(ALL_HOSTS, weight)];
  const row = await rowFor(tables, areas);
  const rowOf = (key: string): string => weightedRow(pageRow(key), weight);
  const ranges = areas.map((area) =>
    'prefix' in area ? { prefix: rowOf(area.prefix) } : { from: rowOf(area.from), to: rowOf(area.to) },
  );
  const pages = await tables.feed.keys({ ranges, families: ['entry'], limit: limits.feedMergedPages }).toArray();
  return pages.length < limits.feedMergedPages
    ? [weightedRow(largeRow(row), weight), ...pages]
    : [weightedRow(row, weight)];
}

const order = ({ qualifier: a }: Found, { qualifier: b }: Found): number =>
  b[0] - a[0] || (a[1] < b[1] ? -1 : Number(a[1] > b[1]));

/** Every entry that may have a change in the window, newest first. Some entries outside it are included too. */
export async function* entriesNear(
  tables: Tables,
  window: Window,
  weight: Weight | undefined,
  after?: EntryName,
): AsyncGenerator<Found> {
  const { since, until, areas } = window;
  const longest = (await tables.feed.value(ALL_HOSTS, 'longest', '')) ?? 0;
  const start = after ? { after } : until < Infinity && { from: [until] as const };
  const range = { ...start, to: since > -Infinity ? ([since - longest] as const) : undefined };
  const rows = await Promise.all((weight ? [weight] : WEIGHTS).map((each) => rowsFor(tables, areas, each)));
  const lists = rows.flat().map((row) => tables.feed.columns(row, 'entry', range));
  let last: Found | undefined;
  for await (const found of mergeSorted(lists, (a, b) => order(a, b) < 0)) {
    // An entry is in the row of each of its pages.
    if (!last || order(last, found) !== 0) yield found;
    last = found;
  }
}
