import { essence } from '@webtable/content';
import type { PageInfo } from '@webtable/history';
import { PAGE_COLUMNS } from '@webtable/service/views';
import {
  AsOfField,
  Card,
  DataTable,
  Empty,
  formatBytes,
  formatCount,
  Heading,
  Link,
  PageLink,
  Pager,
  StatusBadge,
  Time,
} from '../components/index.ts';
import { href, siteHref } from '../components/links.ts';
import { address, paging } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';

function PageList({ pages }: { pages: readonly PageInfo[] }) {
  return (
    <DataTable
      rows={pages}
      columns={[
        { label: 'Page', class: 'grow', cell: ({ url, title }) => <PageLink url={url} title={title} /> },
        { label: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
        { label: 'Type', class: 'minor muted', cell: ({ type }) => essence(type).slice(0, 28) },
        { label: 'Size', class: 'minor number muted', cell: ({ size }) => formatBytes(size) },
        { label: 'Versions', class: 'number', cell: ({ versions }) => formatCount(versions) },
        { label: 'Latest version', class: 'minor', cell: ({ time }) => <Time value={time} /> },
      ]}
    />
  );
}

function NoPages({ under }: { under: string | undefined }) {
  return (
    <Empty title={under ? `Nothing is stored under ${under}` : 'No pages are stored'}>
      <p>
        Try a shorter address or a later time, or <Link to={href('/crawls', { seeds: under })}>start a crawl</Link>.
      </p>
    </Empty>
  );
}

export const pages = screen({
  path: '/pages',
  section: 'Pages',
  params: { under: address, ...paging },
  load: ({ history, params, at }) => history.pages.list({ ...params, at }),
  title: (_, { under }) => (under ? `Pages under ${under}` : 'Pages'),
  render: ({ items, cursor }, { under }) => {
    const host = under && items[0] && new URL(items[0].url).hostname;
    return (
      <div class="stack">
        <Heading title="Pages" below="In row order, which keeps each domain together.">
          <form class="toolbar" action="/pages">
            <input
              name="under"
              value={under}
              size={32}
              class="grow"
              aria-label="A domain or the start of a URL"
              placeholder="A domain or the start of a URL"
            />
            <AsOfField />
            <button type="submit">Show</button>
          </form>
        </Heading>
        <div id="pages" data-live>
          <Card title={under ?? 'All sites'} aside={host && <Link to={siteHref(host)}>Report on {host}</Link>} flush>
            {items.length > 0 ? <PageList pages={items} /> : <NoPages under={under} />}
            <Pager cursor={cursor} csv={items.length > 0} />
          </Card>
        </div>
      </div>
    );
  },
  csv: { columns: PAGE_COLUMNS, rows: ({ items }) => items },
});
