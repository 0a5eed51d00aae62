import { type LinkingPage, type LinkTarget, type LinkTargetList, siteLists } from '@webtable/service/views';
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
import { limits } from '../limits.ts';
import { paging } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';

/** Adds the first few pages that link to each item, under the name that the JSON API gives them. */
async function withLinkingPages<Item extends LinkTarget>(
  list: LinkTargetList<Item>,
  ...[report, site, params]: Parameters<typeof list.page>
) {
  const { items, cursor } = await list.page(report, site, params);
  const add = async (item: Item) => ({ ...item, carriers: await list.linkedFrom(item.url, site, limits.linkingPages) });
  return { items: await Promise.all(items.map(add)), cursor };
}

function LinkedFrom({ url, links, carriers: pages }: LinkTarget & { carriers: readonly LinkingPage[] }) {
  return (
    <div class="linked-from">
      {pages.map(({ from, text }) => (
        <div>
          <PageLink url={from} />
          {text && (
            <q class="clip muted" dir="auto">
              {text}
            </q>
          )}
        </div>
      ))}
      {links > pages.length && (
        <Link to={href('/page/backlinks', { url })} class="quiet">
          and {formatCount(links - pages.length)} more
        </Link>
      )}
    </div>
  );
}

export const siteBroken = siteScreen({
  path: '/site/broken',
  name: 'Broken links',
  params: paging,
  load: (report, site, params) => withLinkingPages(siteLists.broken, report, site, params),
  render: ({ items, cursor }) => (
    <Card
      title="Broken links"
      aside="Links from this site to URLs that were gone or failing at their latest visit"
      flush
    >
      <DataTable
        stacked
        rows={items}
        columns={[
          { label: 'Status', cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
          { label: 'Link to', class: 'half', cell: ({ url }) => <PageLink url={url} /> },
          { label: 'Linked from', class: 'half', cell: (item) => <LinkedFrom {...item} /> },
        ]}
        empty={
          <Empty title="No broken links">
            <p>Links to URLs that have never been fetched are not checked.</p>
          </Empty>
        }
      />
      <Pager cursor={cursor} csv={items.length > 0} />
    </Card>
  ),
  csv: siteLists.broken.csv,
});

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
          { label: 'Still linked from', class: 'half', cell: (item) => <LinkedFrom {...item} /> },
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
