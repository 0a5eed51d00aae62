// The lists of URLs that a site should no longer lead to, each with the pages that do.
import { setImmediate } from 'node:timers/promises';
import type { Page } from '@webtable/engine';
import { urlOf } from '@webtable/engine/web';
import type { BrokenLink, RemovedPage, SiteReport, SiteRow } from '@webtable/history/reports';
import { lastTitle, type ReportScope, type SiteList, type SiteScope, siteList } from './site-list.ts';

/** How many linking pages are read at once. */
const LINKS_PER_READ = 1000;

export interface LinkingPage {
  readonly from: string;
  readonly text: string;
}

export interface LinkTarget {
  readonly url: string;
  readonly title: string | undefined;
  readonly outcome: string;
  readonly links: number;
}

export interface BrokenTarget extends LinkTarget, Pick<BrokenLink, 'hops'> {
  readonly kind: NonNullable<BrokenLink['kind']> | 'link';
}

export type RemovedTarget = LinkTarget & Pick<RemovedPage, 'removedAt'>;

/** A list of URLs that other pages lead to. Its CSV has a row for each of those pages. */
export interface LinkTargetList<Item> extends SiteList<Item> {
  /** The pages that lead to one of them, in row order. */
  linkedFrom(item: Item, scope: ReportScope, most?: number): Promise<LinkingPage[]>;
}

/** Without `host`, those on any host. */
async function readLinkingPages(url: string, { reports, at }: SiteScope, host: string | undefined, most: number) {
  const options = { host, at, limit: Math.min(most, LINKS_PER_READ) };
  const found: LinkingPage[] = [];
  for (;;) {
    const read = await reports.linkedFrom(url, { ...options, after: found.at(-1)?.from });
    if (found.push(...read) >= most || read.length < options.limit) return found.slice(0, most);
    await setImmediate();
  }
}

function linkTargetList<Entry, Item extends LinkTarget>(
  entriesOf: (report: SiteReport) => readonly Entry[],
  itemOf: (entry: Entry, scope: SiteScope) => Promise<Item>,
  linkedFrom: LinkTargetList<Item>['linkedFrom'],
  columns: readonly string[],
  more: (item: Item) => object = () => ({}),
): LinkTargetList<Item> {
  async function* rows({ items }: Page<Item>, scope: ReportScope): AsyncGenerator<object> {
    for (const item of items)
      for (const link of await linkedFrom(item, scope)) yield { ...item, ...more(item), ...link };
  }
  return { ...siteList(entriesOf, itemOf, { columns, rows }), linkedFrom };
}

/** The URL as pages link to it. */
const linkedUrl = ({ key, fragment }: BrokenLink): string => urlOf(key) + (fragment ? `#${fragment}` : '');

const indexes = new WeakMap<SiteReport, ReadonlyMap<string, BrokenLink>>();

/** One entry of a report's broken links. */
export function brokenLinkIn(report: SiteReport, url: string, kind: BrokenTarget['kind']): BrokenLink | undefined {
  const index =
    indexes.get(report) ?? new Map(report.broken.map((link) => [`${link.kind ?? 'link'} ${linkedUrl(link)}`, link]));
  indexes.set(report, index);
  return index.get(`${kind} ${url}`);
}

export const brokenList: LinkTargetList<BrokenTarget> = linkTargetList(
  ({ broken }) => broken,
  async (link, { history, at }): Promise<BrokenTarget> => {
    const { key, outcome, links, kind = 'link', hops } = link;
    return { url: linkedUrl(link), title: await lastTitle(history, urlOf(key), at), outcome, links, kind, hops };
  },
  async ({ url, kind }, scope, most = Infinity) => {
    if (kind === 'link') return readLinkingPages(url, scope, scope.host, most);
    const { report } = scope;
    const places = brokenLinkIn(report, url, kind)?.sources?.slice(0, most) ?? [];
    return places.map((place) => ({ from: urlOf((report.rows[place] as SiteRow).key), text: '' }));
  },
  ['url', 'outcome', 'from', 'text', 'kind', 'end'],
  ({ hops }) => ({ end: hops?.at(-1)?.url }),
);

export const removedList: LinkTargetList<RemovedTarget> = linkTargetList(
  ({ removed }) => removed,
  async ({ key, ...page }, { history, at }) => ({
    url: urlOf(key),
    title: await lastTitle(history, urlOf(key), at),
    ...page,
  }),
  ({ url }, scope, most = Infinity) => readLinkingPages(url, scope, undefined, most),
  ['url', 'title', 'removedAt', 'from', 'text'],
);
