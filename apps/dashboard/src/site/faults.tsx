import { urlOf } from '@webtable/engine/web';
import {
  Badge,
  Card,
  DataTable,
  Empty,
  formatCount,
  Link,
  OutcomeBadge,
  PageLink,
  Pager,
  Time,
} from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { pageOf } from '../shell/lists.ts';
import { paging } from '../shell/params.ts';
import { type Carrier, carriersOf } from './carriers.ts';
import { siteScreen } from './frame.tsx';

function Carriers({ url, links, carriers }: { url: string; links: number; carriers: readonly Carrier[] }) {
  return (
    <div class="carriers">
      {carriers.map(({ from, text }) => (
        <div>
          <PageLink url={from} />
          {text && (
            <q class="clip muted" dir="auto">
              {text}
            </q>
          )}
        </div>
      ))}
      {links > carriers.length && (
        <Link to={href('/page/backlinks', { url })} class="quiet">
          and {formatCount(links - carriers.length)} more
        </Link>
      )}
    </div>
  );
}

export const siteBroken = siteScreen({
  path: '/site/broken',
  name: 'Broken links',
  params: paging,
  load: ({ broken }, asked, { host }) => carriersOf(broken, asked, host),
  render: ({ items, cursor }) => (
    <Card
      title="Broken links"
      aside="Links from this site to URLs that were gone or failing at their latest visit"
      flush
    >
      {items.length > 0 ? (
        <div class="stacked">
          <DataTable
            rows={items}
            columns={[
              { label: 'Status', cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
              { label: 'Link to', class: 'half', cell: ({ url }) => <PageLink url={url} /> },
              { label: 'Carried by', class: 'half', cell: (item) => <Carriers {...item} /> },
            ]}
          />
        </div>
      ) : (
        <Empty title="No broken links">
          <p>Links to URLs that have never been fetched are not checked.</p>
        </Empty>
      )}
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: {
    columns: ['url', 'outcome', 'from', 'text'],
    rows: ({ items }) => items.flatMap((item) => item.carriers.map((carrier) => ({ ...item, ...carrier }))),
  },
});

export const siteRemoved = siteScreen({
  path: '/site/removed',
  name: 'Removed pages',
  params: paging,
  load: ({ removed }, asked) => carriersOf(removed, asked),
  render: ({ items, cursor }) => (
    <Card title="Removed and still linked to" aside="Pages that had content, with links from any stored site" flush>
      {items.length > 0 ? (
        <div class="stacked">
          <DataTable
            rows={items}
            columns={[
              {
                label: 'Page',
                class: 'half',
                cell: ({ url, title, removedAt }) => <PageLink url={url} title={title} version={removedAt - 1000} />,
              },
              { label: 'Found gone', cell: ({ removedAt }) => <Time value={removedAt} unit="day" /> },
              { label: 'Still linked from', class: 'half', cell: (item) => <Carriers {...item} /> },
            ]}
          />
        </div>
      ) : (
        <Empty title="No removed page is still linked to" />
      )}
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: {
    columns: ['url', 'title', 'removedAt', 'from', 'text'],
    rows: ({ items }) => items.flatMap((item) => item.carriers.map((carrier) => ({ ...item, ...carrier }))),
  },
});

export const siteRedirects = siteScreen({
  path: '/site/redirects',
  name: 'Redirects',
  params: paging,
  load({ redirects }, { params }) {
    const { items, cursor } = pageOf(redirects, params);
    return { items: items.map(({ key, ...chain }) => ({ url: urlOf(key), ...chain })), cursor };
  },
  render: ({ items, cursor }) => (
    <Card title="Redirect chains" aside="The longest first" flush>
      {items.length > 0 ? (
        <DataTable
          rows={items}
          columns={[
            {
              label: 'Chain',
              class: 'grow',
              cell: ({ hops }) => (
                <ol class="hops">
                  {hops.map(({ url, outcome }) => (
                    <li>
                      {outcome ? (
                        <Link to={pageHref(url)} class="clip">
                          {url}
                        </Link>
                      ) : (
                        <span class="clip">{url}</span>
                      )}
                      <OutcomeBadge outcome={outcome} />
                    </li>
                  ))}
                </ol>
              ),
            },
            {
              label: 'Hops',
              class: 'number',
              cell: ({ hops, endless }) => (endless ? <Badge tone="bad">endless</Badge> : hops.length - 1),
            },
            { label: 'Links in', class: 'minor number', cell: ({ links }) => formatCount(links) },
          ]}
        />
      ) : (
        <Empty title="Nothing on this site redirects" />
      )}
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: {
    columns: ['url', 'hops', 'end', 'outcome', 'endless', 'links', 'chain'],
    rows: ({ items }) =>
      items.map(({ hops, ...item }) => ({
        ...item,
        hops: hops.length - 1,
        end: hops.at(-1)?.url,
        outcome: hops.at(-1)?.outcome,
        chain: hops.map(({ url }) => url),
      })),
  },
});
