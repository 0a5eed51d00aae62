// The lists in a site's report, as the dashboard and `webtable report` both give them.
import { metadataValues } from '@webtable/content';
import { urlOf } from '@webtable/engine/web';
import type { RedirectChain, SiteReport, SiteRow, TitleProblem } from '@webtable/history/reports';
import { brokenList, removedList } from './link-targets.ts';
import { type SiteScope, siteList } from './site-list.ts';

export const PAGE_COLUMNS = ['url', 'status', 'type', 'title', 'size', 'versions', 'time'] as const;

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

async function pageAt(place: number, { history, at }: SiteScope, { rows }: SiteReport) {
  const url = urlOf((rows[place] as SiteRow).key);
  return { url, version: await history.pages.version(url, at) };
}

export interface UnindexedPage {
  readonly url: string;
  readonly title: string | undefined;
  readonly problem: 'noindex' | 'canonical';
  /** `yes`, or `no` with what says so. */
  readonly indexable: string;
  readonly canonical: string | undefined;
}

async function unindexedPage(place: number, scope: SiteScope, report: SiteReport): Promise<UnindexedPage> {
  const { url, version } = await pageAt(place, scope, report);
  const metadata = version && (await scope.history.metadata(url, version, scope.at));
  const [indexable = ''] = metadataValues(metadata, 'noindex');
  const problem = metadata?.noindex ? 'noindex' : 'canonical';
  return { url, title: version?.title, problem, indexable, canonical: metadata?.canonical };
}

async function titleProblem({ place, pages }: TitleProblem, scope: SiteScope, report: SiteReport) {
  const { url, version } = await pageAt(place, scope, report);
  return { url, problem: pages > 0 ? 'duplicate' : 'missing', title: version?.title, pages: pages || undefined };
}

async function orphan(place: number, scope: SiteScope, report: SiteReport) {
  const { url, version } = await pageAt(place, scope, report);
  return { url, title: version?.title, linksFromOtherHosts: (report.rows[place] as SiteRow).linksFromOtherHosts };
}

const itemsOf = ({ items }: { readonly items: readonly object[] }): readonly object[] => items;

export const siteLists = {
  broken: brokenList,
  removed: removedList,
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
    ({ key, outcome, links }: SiteRow) => ({ url: urlOf(key), outcome, links }),
    { columns: ['url', 'outcome', 'links'], rows: itemsOf },
  ),
  ranks: siteList(({ ranked }) => ranked, rankedPage, {
    columns: ['url', 'title', 'rank', 'links', 'linksFromOtherHosts'],
    rows: itemsOf,
  }),
  indexing: siteList(({ unindexed }) => unindexed, unindexedPage, {
    columns: ['url', 'title', 'problem', 'indexable', 'canonical'],
    rows: itemsOf,
  }),
  titles: siteList(({ titles }) => titles, titleProblem, {
    columns: ['url', 'problem', 'title', 'pages'],
    rows: itemsOf,
  }),
  orphans: siteList(({ orphans }) => orphans, orphan, {
    columns: ['url', 'title', 'linksFromOtherHosts'],
    rows: itemsOf,
  }),
} as const;
