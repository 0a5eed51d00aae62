import { urlOf } from '@webtable/engine/web';
import type { History, SiteReport, SiteRow } from '@webtable/history';
import { Bar, Card, DataTable, Empty, formatCount, Link, PageLink, Pager } from '../components/index.ts';
import { href } from '../components/links.ts';
import { pageOf } from '../shell/lists.ts';
import { paging } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';

export interface RankedPage {
  readonly url: string;
  readonly title: string | undefined;
  /** The site's ranks sum to 1. `share` compares it with the highest. */
  readonly rank: number;
  readonly share: number;
  readonly links: number;
  readonly linksFromOtherHosts: number;
}

export async function rankedPages(
  { pages }: History,
  { rows, ranks, ranked }: SiteReport,
  places: readonly number[],
  at: number | undefined,
): Promise<RankedPage[]> {
  const found: RankedPage[] = [];
  for (const place of places) {
    const { key, links, linksFromOtherHosts } = rows[place] as SiteRow;
    const [url, rank] = [urlOf(key), ranks[place] as number];
    const share = rank / (ranks[ranked[0] as number] as number);
    found.push({ url, title: (await pages.version(url, at))?.title, rank, share, links, linksFromOtherHosts });
  }
  return found;
}

export const siteRanks = siteScreen({
  path: '/site/ranks',
  name: 'Most linked pages',
  params: paging,
  async load(report, { history, params, at }) {
    const { items, cursor } = pageOf(report.ranked, params);
    return { items: await rankedPages(history, report, items, at), cursor, sampled: report.sampled };
  },
  render: ({ items, cursor, sampled }) => (
    <Card
      title="Most linked pages"
      aside={`By PageRank over ${sampled ? 'a sample of ' : ''}the links within the site`}
      flush
    >
      {items.length > 0 ? (
        <DataTable
          rows={items}
          columns={[
            { label: 'Page', class: 'grow', cell: ({ url, title }) => <PageLink url={url} title={title} /> },
            { label: 'Against the first', class: 'minor wide', cell: ({ share }) => <Bar share={share} /> },
            { label: 'PageRank', class: 'number', cell: ({ rank }) => `${(100 * rank).toPrecision(3)}%` },
            {
              label: 'Links in',
              class: 'number',
              cell: ({ url, links }) => <Link to={href('/page/backlinks', { url })}>{formatCount(links)}</Link>,
            },
            { label: 'From other hosts', class: 'minor number', cell: (page) => formatCount(page.linksFromOtherHosts) },
          ]}
        />
      ) : (
        <Empty title="The site has no pages with content" />
      )}
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: { columns: ['url', 'title', 'rank', 'links', 'linksFromOtherHosts'], rows: ({ items }) => items },
});
