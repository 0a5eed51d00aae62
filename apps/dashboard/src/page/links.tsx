import { parseAddress } from '@webtable/content/input';
import type { BacklinkHistory, LinkEvent } from '@webtable/history/reports';
import { pageOf } from '@webtable/service/views';
import { Badge, Card, DataTable, Empty, OutcomeBadge, PageLink, Pager, Time, Url } from '../components/index.ts';
import { useHere } from '../components/view.ts';
import { oneOf, optional, paging } from '../shell/params.ts';
import { NoVersion, pageScreen } from './frame.tsx';

const EVENT_TONES = { appeared: 'good', changed: 'info', went: 'bad' } as const;

function AnchorText({ text, rel }: { text: string; rel?: readonly string[] }) {
  return (
    <>
      {text ? <q dir="auto">{text}</q> : <span class="muted">no text</span>}{' '}
      {rel?.length ? <Badge>{rel.join(' ').slice(0, 40)}</Badge> : null}
    </>
  );
}

function Events({ link: { events, firstSeen } }: { link: BacklinkHistory }) {
  const reworded = new Set(events.flatMap(({ text }) => text ?? [])).size > 1;
  const event = ({ time, kind, text }: LinkEvent) => (
    <li class={EVENT_TONES[kind]}>
      <b>{kind}</b> <Time value={time} unit="day" /> {reworded && text && <q dir="auto">{text}</q>}
    </li>
  );
  return (
    <ol class="events">
      {firstSeen !== events[0]?.time && event({ time: firstSeen, kind: 'appeared' })}
      {events.map(event)}
    </ol>
  );
}

const BACKLINKS = { from: optional((value) => parseAddress(value).url.host), show: oneOf('all', 'present'), ...paging };

/** Says which of the backlinks are listed, if not all are. */
function Narrowed({ from, show }: { from: string | undefined; show: 'all' | 'present' }) {
  const here = useHere();
  if (!from && show === 'all') return null;
  return (
    <header>
      <h2>
        {from ? (
          <>
            The other pages of <Url url={from} />
          </>
        ) : (
          'The pages'
        )}{' '}
        that {show === 'all' ? 'have linked' : 'link'} here
      </h2>
      <div class="aside">
        <a href={here({ from: undefined, show: undefined })}>All backlinks</a>
      </div>
    </header>
  );
}

export const pageBacklinks = pageScreen({
  path: '/page/backlinks',
  name: 'Backlinks of',
  params: BACKLINKS,
  load: ({ url }, { reports, params: { from, show, cursor, limit } }, at) =>
    reports.backlinks(url, { at, from, present: show === 'present', cursor, limit }),
  render: (data, params) => (
    <Card flush>
      <Narrowed from={params.from} show={params.show} />
      <DataTable
        stacked
        rows={data.items}
        columns={[
          {
            label: 'From',
            class: 'third',
            cell: ({ from }) => <PageLink url={from} version={data.context?.pinnedAt} />,
          },
          {
            label: 'Anchor text',
            class: 'third',
            cell: (link) =>
              link.present ? (
                <AnchorText {...link} />
              ) : (
                <s class="muted">
                  <AnchorText {...link} />
                </s>
              ),
          },
          { label: 'History', class: 'third', cell: (link) => <Events link={link} /> },
        ]}
        empty={
          <Empty title="No stored page links here">
            <p>Backlinks come from the pages that have been crawled, on this site or any other.</p>
          </Empty>
        }
      />
      <Pager cursor={data.cursor} csv={data.items.length > 0} />
    </Card>
  ),
  csv: {
    columns: ['from', 'text', 'rel', 'present', 'firstSeen', 'lastEvent', 'lastEventTime'],
    rows: ({ items }) =>
      items.map((link) => ({ ...link, lastEvent: link.events.at(-1)?.kind, lastEventTime: link.events.at(-1)?.time })),
  },
});

export const pageLinks = pageScreen({
  path: '/page/links',
  name: 'Links from',
  params: paging,
  async load(page, { history, reports, params }, at) {
    const all = page.version ? await history.links.from(page.url, page.version.time) : [];
    const { items, cursor } = pageOf(all, params);
    const stated = items.map(async (link) => ({ ...link, outcome: (await reports.state(link.to, at))?.outcome }));
    return { items: await Promise.all(stated), cursor };
  },
  render: (data) =>
    data.version ? (
      <Card flush>
        <DataTable
          stacked
          rows={data.items}
          columns={[
            { label: 'To', class: 'half', cell: ({ to }) => <PageLink url={to} version={data.context?.pinnedAt} /> },
            { label: 'Anchor text', class: 'half', cell: (link) => <AnchorText {...link} /> },
            { label: 'Latest visit', cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
          ]}
          empty={<Empty title="This version links to nothing" />}
        />
        <Pager cursor={data.cursor} csv={data.items.length > 0} />
      </Card>
    ) : (
      <NoVersion page={data} />
    ),
  csv: { columns: ['from', 'to', 'text', 'rel', 'outcome'], rows: ({ items }) => items },
});
