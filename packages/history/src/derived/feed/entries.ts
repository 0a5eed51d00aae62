// How the feed's entries are stored.
import { createHash } from 'node:crypto';
import type { Batch } from '@webtable/engine';
import { limits } from '../../limits.ts';
import {
  type ChangeKey,
  type EntryName,
  idOf,
  largeRow,
  pageRow,
  type StoredEntry,
  weightedRow,
} from '../../schema/feed.ts';
import { ALL_HOSTS, hostKey, type Tables } from '../../schema/tables.ts';

/** `edit` tells apart the further entries that begin with the same change. */
export function nameOf([time, key, cause]: ChangeKey, edit = ''): EntryName {
  return [time, createHash('sha1').update(`${cause}${edit} ${key}`).digest('hex').slice(0, 12)];
}

/** Oldest first, in chunks. */
export async function* changesOf(
  { feed }: Tables,
  name: EntryName,
  { count, sample }: StoredEntry,
): AsyncGenerator<readonly ChangeKey[]> {
  if (count === sample.length) yield sample;
  else for await (const { value } of feed.columns(idOf(name), 'members')) yield value;
}

function rowsOf({ hosts, count, sample, weight }: StoredEntry): string[] {
  const rows = [ALL_HOSTS, ...hosts];
  const narrow = count > sample.length ? rows.map(largeRow) : sample.map(([, key]) => pageRow(key));
  return [...rows, ...narrow].map((row) => weightedRow(row, weight));
}

export function deleteEntry(batch: Batch, { feed }: Tables, name: EntryName, entry: StoredEntry): void {
  for (const row of rowsOf(entry)) batch.delete(feed, row, { family: 'entry', qualifier: name });
  if (entry.count > entry.sample.length) batch.delete(feed, idOf(name), { family: 'members' });
}

export function putEntry(
  batch: Batch,
  { feed }: Tables,
  name: EntryName,
  about: Omit<StoredEntry, 'lastTime' | 'count' | 'sample' | 'hosts' | 'keys'>,
  members: readonly ChangeKey[],
): void {
  const keys = members.map(([, key]) => key);
  const entry: StoredEntry = {
    ...about,
    lastTime: (members.at(-1) as ChangeKey)[0],
    count: members.length,
    sample: members.slice(0, limits.feedSample),
    hosts: [...new Set(keys.map(hostKey))],
    keys: [keys.reduce((a, b) => (a < b ? a : b)), keys.reduce((a, b) => (a > b ? a : b))],
  };
  for (const row of rowsOf(entry)) batch.put(feed, row, { entry: [[name, entry]] });
  if (members.length <= limits.feedSample) return;
  for (let start = 0; start < members.length; start += limits.feedRun)
    batch.put(feed, idOf(name), { members: [[start, members.slice(start, start + limits.feedRun)]] });
}
