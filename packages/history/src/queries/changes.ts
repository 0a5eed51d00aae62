import type { Weighed, Weight } from '@webtable/content';
import type { Listing, PagingOptions } from '@webtable/engine';
import { pageKey, urlOf } from '@webtable/engine/web';
import type { ChangeKey } from '../schema/feed.ts';
import { type ChangeKind, type StoredChange, weightOf } from '../schema/model.ts';
import { areasOf, inAreas } from '../schema/site.ts';
import { changesRowFor, type Tables } from '../schema/tables.ts';
import { type ListOptions, lastSeenBefore } from './pages.ts';

/** Every change that the history gives has a weight and a reason. */
export interface Change extends StoredChange {
  readonly url: string;
  readonly time: number;
  /** Set if it is major only because it has not been weighed yet, which `reindex` does. */
  readonly unweighed?: true;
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
  readonly weight?: Weight;
}

export function changeOf([time, key]: ChangeKey, stored: StoredChange): Change & Weighed {
  const unweighed = stored.kind === 'changed' && !stored.weight;
  return { url: urlOf(key), time, ...stored, ...weightOf(stored), ...(unweighed && { unweighed }) };
}

/** Newest first. */
export function listChanges(
  { changes }: Tables,
  { under, since, until, kinds, weight, ...paging }: ChangeOptions = {},
): Listing<Change & Weighed> {
  const areas = areasOf(under);
  const within = (change: unknown): boolean => inAreas(areas, (change as ChangeKey)[1]);
  const wanted = (value: unknown): boolean => {
    const change = value as StoredChange;
    return (kinds?.includes(change.kind) ?? true) && (weight === undefined || weightOf(change).weight === weight);
  };
  return changes
    .columns(changesRowFor(areas), 'change', {
      from: until === undefined ? undefined : [until],
      to: since === undefined ? undefined : [since],
      filter: (areas || kinds || weight) && { qualifier: within, value: wanted },
      ...paging,
    })
    .map(({ qualifier, value }) => changeOf(qualifier, value));
}

export async function describeChange({ pages }: Tables, change: Change): Promise<DescribedChange> {
  const key = pageKey(change.url);
  const versions = await pages.versions(key, 'version', '', { at: change.time, limit: 2 }).toArray();
  const title = versions.find(({ value }) => value.title)?.value.title;
  return { ...change, title, lastSeen: await lastSeenBefore(pages, key, change.time) };
}
