import type { Page, PagingOptions } from '@webtable/engine';
import { type Anchor, pageKey, urlOf } from '@webtable/engine/web';
import { inAreas } from '../../schema/site.ts';
import type { Tables } from '../../schema/tables.ts';
import { reportLimits } from './limits.ts';
import { areasOfSite } from './ports.ts';

export interface LinkEvent {
  readonly time: number;
  readonly kind: 'appeared' | 'changed' | 'went';
  /** What the links then said. It is absent when they went. */
  readonly text?: string;
}

/** The links from one page, over time. `text` and `rel` are the last that they had. */
export interface BacklinkHistory {
  readonly from: string;
  readonly text: string;
  readonly rel?: readonly string[];
  readonly present: boolean;
  readonly firstSeen: number;
  /** The latest ones, oldest first. */
  readonly events: readonly LinkEvent[];
}

const textOf = (anchor: Anchor | null | undefined): string | undefined => anchor?.texts.join(' | ');

export interface BacklinkOptions extends PagingOptions {
  readonly at?: number;
  /** Only the other pages of this site, which is a host with or without a port. */
  readonly from?: string;
  /** Leaves out the pages whose links had gone by then. */
  readonly present?: boolean;
}

/** Every page that had linked to a URL by `at`, in row order. */
export async function backlinkHistory(
  tables: Tables,
  url: string,
  { at, from, present, ...paging }: BacklinkOptions,
): Promise<Page<BacklinkHistory>> {
  const [{ pages }, key] = [tables, pageKey(url)];
  const areas = from === undefined ? undefined : await areasOfSite(tables, from);
  const filter = {
    qualifier: (source: unknown) => !areas || (source !== key && inAreas(areas, source as string)),
    value: (anchor: unknown) => !present || anchor !== null,
  };
  const { items: sources, cursor } = await pages.columns(key, 'anchor', { at, filter, ...paging }).page();
  const items: BacklinkHistory[] = [];
  for (const { qualifier } of sources) {
    const cells = await pages.versions(key, 'anchor', qualifier, { at, limit: reportLimits.linkEvents + 1 }).toArray();
    const [first] =
      cells.length > reportLimits.linkEvents
        ? await pages.versions(key, 'anchor', qualifier, { reverse: true, limit: 1 }).toArray()
        : cells.slice(-1);
    if (!first) continue;
    const events = cells.slice(0, reportLimits.linkEvents).map(({ timestamp: time, value }, index): LinkEvent => {
      const kind = !value ? 'went' : cells[index + 1]?.value ? 'changed' : 'appeared';
      return { time, kind, text: textOf(value) };
    });
    const last = cells.find(({ value }) => value)?.value;
    items.push({
      from: urlOf(qualifier),
      text: textOf(last) ?? '',
      rel: last?.rel,
      present: Boolean(cells[0]?.value),
      firstSeen: first.timestamp,
      events: events.reverse(),
    });
  }
  return { items, cursor };
}

export interface LinkedFromOptions {
  /** Only the pages of this site, which is a host with or without a port. */
  readonly host?: string;
  /** Only those whose rows come after this URL's. */
  readonly after?: string;
  readonly at?: number;
  readonly limit: number;
}

/** The other pages that link to a URL, in row order. */
export async function linkedFrom(
  tables: Tables,
  url: string,
  { host, after, at, limit }: LinkedFromOptions,
): Promise<{ from: string; text: string }[]> {
  const key = pageKey(url);
  const filter = { value: (anchor: unknown) => anchor !== null, not: { qualifier: key } };
  const found: { from: string; text: string }[] = [];
  for (const range of host ? await areasOfSite(tables, host) : [{}]) {
    const options = { ...range, after: after && pageKey(after), at, filter, limit };
    for await (const { qualifier, value } of tables.pages.columns(key, 'anchor', options))
      found.push({ from: urlOf(qualifier), text: textOf(value) ?? '' });
  }
  return found.slice(0, limit);
}
