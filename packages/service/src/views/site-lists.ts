// The lists in a site's report, as the dashboard and `webtable report` both give them.
import { setImmediate } from 'node:timers/promises';
import { notFound } from '@webtable/content/input';
import type { Page } from '@webtable/engine';
import { rowKey, urlOf } from '@webtable/engine/web';
import type { History, Reports } from '@webtable/history';
import type { Activity, BrokenLink, RedirectChain, SiteReport, SiteRow } from '@webtable/history/reports';
import { hostKey } from '@webtable/history/sites';
import type { CsvTable } from './csv.ts';
import { pageOf } from './paging.ts';

/** One host as of one time, or as of now. */
export interface SiteScope {
  readonly history: History;
  readonly reports: Reports;
  readonly host: string;
  readonly at: number | undefined;
}

export interface SiteList<Item> {
  /** One page of the list, the most notable first. */
  page(report: SiteReport, scope: SiteScope, paging: { cursor?: string; limit: number }): Promise<Page<Item>>;
  readonly csv: CsvTable<Page<Item>, SiteScope>;
}

/** How many linking pages are read at once. */
const LINKS_PER_READ = 1000;

export const PAGE_COLUMNS = ['url', 'status', 'type', 'title', 'size', 'versions', 'time'] as const;

/** The days on which a host was visited, up to the time. Throws `NOT_FOUND` if it has never been. */
export async function visitedDays({ reports, host, at }: SiteScope): Promise<Activity[]> {
  const key = hostKey(rowKey(`https://${host}/`));
  const days = await reports.days(key, at);
  if (days.length === 0 && (await reports.days(key)).length === 0) throw notFound(`Nothing is stored of ${host}.`);
  return days;
}

/** The last title that a page had by then, since an error page or a redirect has none. */
export async function lastTitle({ pages }: History, url: string, at: number | undefined): Promise<string | undefined> {
  return (await pages.versions(url, { at, limit: 5 }).toArray()).find(({ title }) => title)?.title;
}

function siteList<Entry, Item>(
  entriesOf: (report: SiteReport) => readonly Entry[],
  itemOf: (entry: Entry, scope: SiteScope, report: SiteReport) => Item | Promise<Item>,
  csv: SiteList<Item>['csv'],
): SiteList<Item> {
  return {
    async page(report, scope, paging) {
      const { items, cursor } = pageOf(entriesOf(report), paging);
      return { items: await Promise.all(items.map((entry) => itemOf(entry, scope, report))), cursor };
    },
    csv,
  };
}

export interface LinkingPage {
  readonly from: string;
  readonly text: string;
}

export type LinkTarget<Entry = BrokenLink> = Omit<Entry, 'key'> & { url: string; title: string | undefined };

/** A list of URLs that other pages link to. Its CSV has a row for each link. */
export interface LinkTargetList<Item> extends SiteList<Item> {
  /** The pages that link to one of them, in row order. */
  linkedFrom(url: string, scope: SiteScope, most?: number): Promise<LinkingPage[]>;
}

function linkTargetList<Entry extends BrokenLink>(
  entriesOf: (report: SiteReport) => readonly Entry[],
  linksFrom: 'this host' | 'any host',
  columns: readonly string[],
): LinkTargetList<LinkTarget<Entry>> {
  async function linkedFrom(url: string, { reports, host, at }: SiteScope, most = Infinity): Promise<LinkingPage[]> {
    const options = { host: linksFrom === 'this host' ? host : undefined, at, limit: Math.min(most, LINKS_PER_READ) };
    const found: LinkingPage[] = [];
    for (;;) {
      const read = await reports.linkedFrom(url, { ...options, after: found.at(-1)?.from });
      if (found.push(...read) >= most || read.length < options.limit) return found.slice(0, most);
      await setImmediate();
    }
  }
  async function itemOf({ key, ...target }: Entry, { history, at }: SiteScope): Promise<LinkTarget<Entry>> {
    return { url: urlOf(key), title: await lastTitle(history, urlOf(key), at), ...target };
  }
  async function* rows({ items }: Page<LinkTarget<Entry>>, scope: SiteScope): AsyncGenerator<object> {
    for (const item of items) for (const link of await linkedFrom(item.url, scope)) yield { ...item, ...link };
  }
  return { ...siteList(entriesOf, itemOf, { columns, rows }), linkedFrom };
}

export interface RankedPage {
  readonly url: string;
  readonly title: string | undefined;
  /** The site's ranks sum to 1. `share` compares it with the highest. */
  readonly rank: number;
  readonly share: number;
  readonly links: number;
  readonly linksFromOtherHosts: number;
}

async function rankedPage(index: number, { history, at }: SiteScope, report: SiteReport): Promise<RankedPage> {
  const { rows, ranks, ranked } = report;
  const { key, links, linksFromOtherHosts } = rows[index] as SiteRow;
  const [url, rank] = [urlOf(key), ranks[index] as number];
  const share = rank / (ranks[ranked[0] as number] as number);
  return { url, title: (await history.pages.version(url, at))?.title, rank, share, links, linksFromOtherHosts };
}

function redirectRow({ hops, ...item }: Omit<RedirectChain, 'key'>): object {
  const end = hops.at(-1);
  return { ...item, hops: hops.length - 1, end: end?.url, outcome: end?.outcome, chain: hops.map(({ url }) => url) };
}

export const siteLists = {
  broken: linkTargetList(({ broken }) => broken, 'this host', ['url', 'outcome', 'from', 'text']),
  removed: linkTargetList(({ removed }) => removed, 'any host', ['url', 'title', 'removedAt', 'from', 'text']),
  redirects: siteList(
    ({ redirects }) => redirects,
    ({ key, ...chain }) => ({ url: urlOf(key), ...chain }),
    {
      columns: ['url', 'hops', 'end', 'outcome', 'endless', 'links', 'chain'],
      rows: ({ items }) => items.map(redirectRow),
    },
  ),
  statuses: siteList(
    ({ rows }) => rows,
    ({ key, outcome, links }) => ({ url: urlOf(key), outcome, links }),
    { columns: ['url', 'outcome', 'links'], rows: ({ items }) => items },
  ),
  ranks: siteList(({ ranked }) => ranked, rankedPage, {
    columns: ['url', 'title', 'rank', 'links', 'linksFromOtherHosts'],
    rows: ({ items }) => items,
  }),
} as const;
