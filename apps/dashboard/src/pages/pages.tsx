import { essence } from '@webtable/content';
import type { VisitedUrl } from '@webtable/history/reports';
import { PAGE_COLUMNS } from '@webtable/service/views';
import {
  AsOfField,
  Card,
  DataTable,
  Empty,
  formatBytes,
  formatCount,
  Heading,
  Input,
  Link,
  OutcomeBadge,
  PageLink,
  Pager,
  readableUrl,
  Time,
  UnlessReadOnly,
} from '../components/index.ts';
import { href, siteHref } from '../components/links.ts';
import { address, flag, paging } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';

const UNDER_LABEL = 'A domain or the start of a URL';

/** A failed visit never replaces what is stored. */
function Outcome({ page: { outcome, status } }: { page: VisitedUrl }) {
  return (
    <>
      <OutcomeBadge outcome={outcome} />
      {status !== undefined && String(status) !== outcome && <small class="muted clip">{status} is stored</small>}
    </>
  );
}

function PageList({ pages }: { pages: readonly VisitedUrl[] }) {
  return (
    <DataTable
      rows={pages}
      columns={[
        { label: 'Page', class: 'grow', cell: ({ url, title }) => <PageLink url={url} title={title} /> },
        { label: 'Status', cell: (page) => <Outcome page={page} /> },
        { label: 'Type', class: 'minor muted', cell: ({ type = '' }) => essence(type).slice(0, 28) },
        { label: 'Size', class: 'minor number muted', cell: ({ size }) => size !== undefined && formatBytes(size) },
        { label: 'Versions', class: 'minor number', cell: ({ versions = 0 }) => formatCount(versions) },
        { label: 'Latest version', class: 'minor', cell: ({ time }) => time !== undefined && <Time value={time} /> },
      ]}
    />
  );
}

function NoPages({ under }: { under: string | undefined }) {
  return (
    <Empty title={under ? `Nothing is stored under ${readableUrl(under)}` : 'No pages are stored'}>
      <p>
        Try a shorter address or a later time
        <UnlessReadOnly>
          , or <Link to={href('/crawls', { seeds: under })}>start a crawl</Link>
        </UnlessReadOnly>
        .
      </p>
    </Empty>
  );
}

export const pages = screen({
  path: '/pages',
  section: 'Pages',
  params: { under: address, failed: flag, ...paging },
  fields: { under: UNDER_LABEL },
  // A program that does not ask for the others may rely on each item having a version.
  load: ({ reports, params, at, format }) =>
    reports.visited({ ...params, failed: params.failed ?? format === 'html', at }),
  title: (_, { under }) => (under ? `Pages under ${readableUrl(under)}` : 'Pages'),
  render: ({ items, cursor }, { under, failed = true }) => {
    const host = under && items[0] && new URL(items[0].url).host;
    return (
      <div class="stack">
        <Heading title="Pages" below="In row order, which keeps each domain together.">
          <form class="toolbar" action="/pages">
            <Input name="under" size={32} class="grow" aria-label={UNDER_LABEL} placeholder={UNDER_LABEL} />
            <AsOfField />
            <button type="submit">Show</button>
          </form>
        </Heading>
        <div id="pages" data-live>
          <Card
            title={under ? readableUrl(under) : 'All sites'}
            aside={host && <Link to={siteHref(host)}>Report on {readableUrl(host)}</Link>}
            flush
          >
            {items.length > 0 ? <PageList pages={items} /> : <NoPages under={under} />}
            <Pager cursor={cursor} csv={items.length > 0 && { failed: String(failed) }} />
          </Card>
        </div>
      </div>
    );
  },
  csv: { columns: [...PAGE_COLUMNS, 'outcome'], rows: ({ items }) => items },
});
