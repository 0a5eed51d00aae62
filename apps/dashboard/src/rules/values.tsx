import type { FieldValue } from '@webtable/history';
import { areaOfPage, pageOf, pagesMeant, VALUE_COLUMNS } from '@webtable/service/views';
import { Card, DataTable, Empty, Heading, Link, PageLink, Pager, shortUrl, Time } from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { address, badParameter, paging, text, time } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';

/** `url` is one page, and `under` a folder or a domain. */
const PARAMS = { url: address, under: address, field: text, since: time('start'), until: time('end'), ...paging };

function Values({ items }: { items: readonly FieldValue[] }) {
  return (
    <DataTable
      stacked
      rows={items}
      columns={[
        {
          label: 'Since',
          cell: ({ url, time: at }) => (
            <Link to={pageHref(url, at)}>
              <Time value={at} />
            </Link>
          ),
        },
        { label: 'Field', cell: ({ field }) => field },
        {
          label: 'Value',
          class: 'third',
          cell: (value) => (value.text === null ? <span class="muted">gone</span> : <bdi>{value.text}</bdi>),
        },
        { label: 'Number', class: 'minor number muted', cell: ({ number }) => number ?? '' },
        { label: 'Page', class: 'grow', cell: ({ url }) => <PageLink url={url} /> },
      ]}
      empty={
        <Empty title="No field has a value here">
          <p>
            Add a field such as <code>price=.price</code> in a site’s settings, under <Link to="/crawls">Crawls</Link>.
            Its past values are worked out too.
          </p>
        </Empty>
      }
    />
  );
}

export const values = screen({
  path: '/values',
  section: 'Pages',
  params: PARAMS,
  async load({ history, params, format, at = Number.MAX_SAFE_INTEGER }) {
    const { url, field, since } = params;
    if (url && params.under) throw badParameter('under', 'Give either it or "url", and not both.');
    const page = url && (await history.pages.resolve(url));
    const under = page ? [areaOfPage(page)] : params.under && (await pagesMeant(history, params.under));
    const all = await history.values({ under, field, since, until: Math.min(at, params.until ?? at) });
    return format === 'csv' ? { items: all, cursor: undefined } : pageOf(all, params);
  },
  title: () => 'Values',
  render: ({ items, cursor }, { url, under, field }) => (
    <div class="stack">
      <Heading
        above={url ? <Link to={pageHref(url)}>{shortUrl(url)}</Link> : under}
        title={field ? `Values of ${field}` : 'Values'}
        below="A line for each time that a field's value differed."
      >
        {url && items[0] && (
          <Link to={href('/values', { under: `${new URL(items[0].url).origin}/`, field })} class="button">
            On the whole host
          </Link>
        )}
      </Heading>
      <Card flush>
        <Values items={items} />
        <Pager cursor={cursor} csv={items.length > 0} />
      </Card>
    </div>
  ),
  csv: { columns: VALUE_COLUMNS, rows: ({ items }) => items },
});
