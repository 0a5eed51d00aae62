import type { Listing, PagingOptions } from '@webtable/engine';
import { rowKey, urlOf } from '@webtable/engine/web';
import type { ChangeKey } from '../schema/feed.ts';
import type { ChangeKind, StoredChange } from '../schema/model.ts';
import { areasOf, inAreas } from '../schema/site.ts';
import { changesRowFor, type Tables } from '../schema/tables.ts';
import { type ListOptions, lastSeenBefore } from './pages.ts';

export interface Change extends StoredChange {
  readonly url: string;
  readonly time: number;
}

export interface DescribedChange extends Change {
  /** The last title that the page had by then. */
  readonly title?: string;
  /** The last visit that found the page as it was before. The change happened between then and `time`. */
  readonly lastSeen?: number;
}

export interface ChangeOptions extends PagingOptions, Pick<ListOptions, 'under'> {
  readonly since?: number;
  readonly until?: number;
  readonly kinds?: readonly ChangeKind[];
}

/** Newest first. */
export function listChanges(
  { changes }: Tables,
  { under, since, until, kinds, ...paging }: ChangeOptions = {},
): Listing<Change> {
  const areas = areasOf(under);
  const within = (change: unknown): boolean => inAreas(areas, (change as ChangeKey)[1]);
  const wanted = (change: unknown): boolean => kinds?.includes((change as StoredChange).kind) ?? true;
  return changes
    .columns(changesRowFor(areas), 'change', {
      from: until === undefined ? undefined : [until],
      to: since === undefined ? undefined : [since],
      filter: (areas || kinds) && { qualifier: within, value: wanted },
      ...paging,
    })
    .map(({ qualifier: [time, key], value }) => ({ url: urlOf(key), time, ...value }));
}

export async function describeChange({ pages }: Tables, change: Change): Promise<DescribedChange> {
  const key = rowKey(change.url);
  const versions = await pages.versions(key, 'version', '', { at: change.time, limit: 2 }).toArray();
  const title = versions.find(({ value }) => value.title)?.value.title;
  return { ...change, title, lastSeen: await lastSeenBefore(pages, key, change.time) };
}
