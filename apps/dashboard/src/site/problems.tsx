import { siteLists } from '@webtable/service/views';
import { Badge, Card, DataTable, Empty, formatCount, PageLink, Pager, Time } from '../components/index.ts';
import { href } from '../components/links.ts';
import { paging } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';
import { Hops, LinkedFrom, withLinkingPages } from './link-targets.tsx';

export const siteRemoved = siteScreen({
  path: '/site/removed',
  name: 'Removed pages',
  params: paging,
  load: (report, site, params) => withLinkingPages(siteLists.removed, report, site, params),
  render: ({ items, cursor }) => (
    <Card title="Removed and still linked to" aside="Pages that had content, with links from any stored site" flush>
      <DataTable
        stacked
        rows={items}
        columns={[
          {
            label: 'Page',
            class: 'half',
            cell: ({ url, title, removedAt }) => <PageLink url={url} title={title} version={removedAt - 1000} />,
          },
          { label: 'Removed', cell: ({ removedAt }) => <Time value={removedAt} unit="day" /> },
          {
            label: 'Still linked from',
            class: 'half',
            cell: (item) => (
              <LinkedFrom
                {...item}
                label="Still linked from"
                all={href('/page/backlinks', { url: item.url, show: 'present' })}
              />
            ),
          },
        ]}
        empty={<Empty title="No removed page is still linked to" />}
      />
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: siteLists.removed.csv,
});

export const siteRedirects = siteScreen({
  path: '/site/redirects',
  name: 'Redirects',
  params: paging,
  load: siteLists.redirects.page,
  render: ({ items, cursor }) => (
    <Card title="Redirect chains" aside="The longest first" flush>
      <DataTable
        rows={items}
        columns={[
          {
            label: 'Chain',
            class: 'grow',
            cell: ({ hops }) => <Hops hops={hops} />,
          },
          {
            label: 'Hops',
            class: 'number',
            cell: ({ hops, endless }) => (endless ? <Badge tone="bad">never ends</Badge> : hops.length - 1),
          },
          { label: 'Links in', class: 'minor number', cell: ({ links }) => formatCount(links) },
        ]}
        empty={<Empty title="Nothing on this site redirects" />}
      />
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: siteLists.redirects.csv,
});
