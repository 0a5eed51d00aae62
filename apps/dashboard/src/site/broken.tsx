import {
  type BrokenTarget,
  brokenLinkIn,
  type LinkingPage,
  offsetOf,
  siteLists,
  uncheckedNotes,
} from '@webtable/service/views';
import {
  Badge,
  Card,
  DataTable,
  Empty,
  Link,
  Notice,
  OutcomeBadge,
  PageLink,
  Pager,
  plural,
  Url,
} from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { oneOf, paging, required, text } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';
import { LinkedFrom, withLinkingPages } from './link-targets.tsx';

const KINDS: Readonly<Record<BrokenTarget['kind'], { readonly what?: string; readonly from: string }>> = {
  link: { from: 'Linked from' },
  anchor: { what: 'The page has no such anchor', from: 'Linked from' },
  asset: { what: 'An image, style, script or other asset', from: 'Used by' },
  frame: { what: 'A frame', from: 'Framed by' },
  refresh: { what: 'The target of a refresh', from: 'Led to from' },
};

function Status({ outcome }: Pick<BrokenTarget, 'outcome'>) {
  const word = { loop: 'loop', 'no-anchor': 'no anchor' }[outcome];
  return typeof word === 'string' ? <Badge tone="bad">{word}</Badge> : <OutcomeBadge outcome={outcome} />;
}

function Target({ url, kind, hops }: BrokenTarget) {
  const { what } = KINDS[kind];
  return (
    <div class="broken-target">
      <Link to={pageHref(url)}>
        <Url url={url} />
      </Link>
      {what && <small>{what}</small>}
      {hops?.slice(1).map((hop) => (
        <small>
          redirects to <Url url={hop.url} full />
        </small>
      ))}
    </div>
  );
}

export const siteBroken = siteScreen({
  path: '/site/broken',
  name: 'Broken links',
  params: paging,
  load: async (report, site, params) => ({
    ...(await withLinkingPages(siteLists.broken, report, site, params)),
    unchecked: report.unchecked,
  }),
  render({ items, cursor }, { host, report }) {
    const notes = uncheckedNotes(report);
    const all = ({ url, kind }: BrokenTarget): string => href('/site/broken/pages', { host, url, kind });
    return (
      <>
        {notes.length > 0 && (
          <Notice tone="warn">
            {notes
              .join(' ')
              .split(/(--[\w-]+)/)
              .map((part, index) => (index % 2 ? <code class="flag">{part}</code> : part))}
          </Notice>
        )}
        <Card title="Broken links" aside="Links, assets, frames and anchors that failed at the latest visit" flush>
          <DataTable
            stacked
            rows={items}
            columns={[
              { label: 'Status', cell: ({ outcome }) => <Status outcome={outcome} /> },
              { label: 'Link to', class: 'half', cell: (item) => <Target {...item} /> },
              {
                label: 'Found on',
                class: 'half',
                cell: (item) => <LinkedFrom {...item} label={KINDS[item.kind].from} all={all(item)} />,
              },
            ]}
            empty={
              report.ranked.length === 0 ? (
                <Empty title="There are no pages to check" />
              ) : (
                <Empty title={notes.length > 0 ? 'No broken links among those that were checked' : 'No broken links'} />
              )
            }
          />
          <Pager cursor={cursor} csv={items.length > 0} />
        </Card>
      </>
    );
  },
  csv: siteLists.broken.csv,
});

const LINK = { url: required(text), kind: oneOf('link', 'asset', 'frame', 'refresh', 'anchor'), ...paging } as const;

export const siteBrokenPages = siteScreen({
  path: '/site/broken/pages',
  name: 'A broken link',
  params: LINK,
  async load(report, site, { url, kind, cursor, limit }) {
    const link = brokenLinkIn(report, url, kind);
    const [start, end] = [offsetOf(cursor), offsetOf(cursor) + limit];
    const pages = link
      ? await siteLists.broken.linkedFrom({ ...link, url, kind, title: undefined }, site, end + 1)
      : [];
    const { outcome, links = 0 } = link ?? {};
    return {
      url,
      kind,
      outcome,
      links,
      items: pages.slice(start, end),
      cursor: pages.length > end ? String(end) : undefined,
    };
  },
  render: ({ url, kind, outcome, links, items, cursor }) => (
    <Card
      title={
        <span class="wrapped">
          {outcome && <Status outcome={outcome} />} <Url url={url} />
        </span>
      }
      aside={outcome && `${KINDS[kind].from} ${plural(links, 'page')}`}
      flush
    >
      <DataTable
        stacked
        rows={items}
        columns={[
          { label: 'Page', class: 'half', cell: ({ from }) => <PageLink url={from} /> },
          ...(kind === 'link'
            ? [
                {
                  label: 'Anchor text',
                  class: 'half',
                  cell: (link: LinkingPage) => <bdi class="clip">{link.text}</bdi>,
                },
              ]
            : []),
        ]}
        empty={<Empty title="It is not among the site’s broken links at this time" />}
      />
      <Pager cursor={cursor} />
    </Card>
  ),
});
