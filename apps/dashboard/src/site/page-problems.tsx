// The pages that search engines leave out, cannot tell apart, or cannot reach.
import { siteLists } from '@webtable/service/views';
import { Badge, Card, DataTable, Empty, formatCount, PageLink, Pager, Url } from '../components/index.ts';
import { paging } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';

export const siteIndexing = siteScreen({
  path: '/site/indexing',
  name: 'Indexing',
  params: paging,
  load: siteLists.indexing.page,
  render: ({ items, cursor }) => (
    <Card title="Kept out of search engines" aside="By noindex, or by a canonical that names another URL" flush>
      <DataTable
        stacked
        rows={items}
        columns={[
          {
            label: 'Why',
            cell: ({ problem }) => <Badge tone={problem === 'noindex' ? 'bad' : 'warn'}>{problem}</Badge>,
          },
          { label: 'Page', class: 'half', cell: ({ url, title }) => <PageLink url={url} title={title} /> },
          {
            label: 'What it says',
            class: 'half',
            cell: ({ problem, indexable, canonical = '' }) => (
              <span class="wrapped">
                {problem === 'noindex' ? (
                  `Indexable: ${indexable}`
                ) : (
                  <>
                    Canonical: <Url url={canonical} full />
                  </>
                )}
              </span>
            ),
          },
        ]}
        empty={<Empty title="No page says noindex, or names another as its canonical" />}
      />
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: siteLists.indexing.csv,
});

export const siteTitles = siteScreen({
  path: '/site/titles',
  name: 'Titles',
  params: paging,
  load: siteLists.titles.page,
  render: ({ items, cursor }) => (
    <Card title="Missing and duplicate titles" aside="Among the pages that can be indexed" flush>
      <DataTable
        rows={items}
        columns={[
          { label: 'Title', cell: ({ problem }) => <Badge tone="warn">{problem}</Badge> },
          { label: 'Page', class: 'grow', cell: ({ url, title }) => <PageLink url={url} title={title} /> },
          { label: 'Pages with this title', class: 'minor number', cell: ({ pages }) => pages && formatCount(pages) },
        ]}
        empty={<Empty title="No title is missing or used twice" />}
      />
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: siteLists.titles.csv,
});

export const siteOrphans = siteScreen({
  path: '/site/orphans',
  name: 'Orphans',
  params: paging,
  load: siteLists.orphans.page,
  render: ({ items, cursor }) => (
    <Card title="Orphans" aside="Pages that no other stored page of the site links to" flush>
      <DataTable
        rows={items}
        columns={[
          { label: 'Page', class: 'grow', cell: ({ url, title }) => <PageLink url={url} title={title} /> },
          {
            label: 'Links from other hosts',
            class: 'minor number',
            cell: ({ linksFromOtherHosts }) => formatCount(linksFromOtherHosts),
          },
        ]}
        empty={
          <Empty title="No orphans">
            <p>A crawl knows of a page that nothing links to only from a sitemap, a seed or an earlier visit.</p>
          </Empty>
        }
      />
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: siteLists.orphans.csv,
});
