import { siteLists } from '@webtable/service/views';
import { Bar, Card, DataTable, Empty, formatCount, Link, PageLink, Pager } from '../components/index.ts';
import { href } from '../components/links.ts';
import { paging } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';

export const siteRanks = siteScreen({
  path: '/site/ranks',
  name: 'Most linked pages',
  params: paging,
  load: async (report, site, params) => ({
    ...(await siteLists.ranks.page(report, site, params)),
    sampled: report.sampled,
  }),
  render: ({ items, cursor, sampled }, { host }) => (
    <Card
      title="Most linked pages"
      aside={`By PageRank over ${sampled ? 'a sample of ' : ''}the links within the site`}
      flush
    >
      <DataTable
        rows={items}
        columns={[
          { label: 'Page', class: 'grow', cell: ({ url, title }) => <PageLink url={url} title={title} /> },
          { label: 'Relative to the top page', class: 'minor wide', cell: ({ share }) => <Bar share={share} /> },
          { label: 'PageRank', class: 'number', cell: ({ rank }) => `${(100 * rank).toPrecision(3)}%` },
          {
            label: 'Links in',
            class: 'number',
            cell: ({ url, links }) => (
              <Link to={href('/page/backlinks', { url, from: host, show: 'present' })}>{formatCount(links)}</Link>
            ),
          },
          { label: 'From other hosts', class: 'minor number', cell: (page) => formatCount(page.linksFromOtherHosts) },
        ]}
        empty={<Empty title="The site has no pages with content" />}
      />
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: siteLists.ranks.csv,
});
