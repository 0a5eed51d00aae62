// Changes one page at a time: those of one entry of the feed, and all of them.
import type { DescribedChange, FeedPages } from '@webtable/history';
import {
  Card,
  ChangeBadge,
  DataTable,
  Empty,
  Heading,
  Link,
  PageLink,
  Pager,
  Time,
  UnweighedNotice,
  WeightBadge,
} from '../components/index.ts';
import { useHere } from '../components/view.ts';
import { paging, required, text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { changeDiffHref, Outcome } from './entries.tsx';
import { chosen, filters } from './filters.ts';
import { headline } from './wording.ts';

interface List {
  readonly items: readonly DescribedChange[];
  readonly cursor: string | undefined;
}

const csv = {
  columns: ['time', 'kind', 'url', 'title', 'lastSeen', 'status', 'location', 'message', 'weight', 'reason'],
  rows: ({ items }: List) => items,
};

function Changes({ title, list: { items, cursor } }: { title: string; list: List }) {
  const page = (change: DescribedChange) => (
    <>
      <PageLink url={change.url} title={change.title} version={change.time} />
      <Outcome change={change} />
    </>
  );
  const kind = (change: DescribedChange) =>
    change.kind === 'changed' && change.lastSeen !== undefined ? (
      <Link to={changeDiffHref(change)}>Compare</Link>
    ) : (
      <>
        <ChangeBadge kind={change.kind} /> {change.kind === 'moved' && <Link to={changeDiffHref(change)}>Compare</Link>}
      </>
    );
  const weight = ({ kind, weight, reason }: DescribedChange) =>
    kind === 'changed' && weight && reason && <WeightBadge weight={weight} reason={reason} />;
  const lastSeen = ({ lastSeen }: DescribedChange) => lastSeen !== undefined && <Time value={lastSeen} />;
  return (
    <div class="stack">
      <Heading
        title={title}
        above={<a href={useHere()({ entry: undefined, limit: undefined }, '/changes')}>Changes</a>}
      />
      <UnweighedNotice changes={items} />
      <Card flush>
        <DataTable
          rows={items}
          columns={[
            { label: 'Page', class: 'grow', cell: page },
            ...(items.some((change) => change.lastSeen !== undefined)
              ? [{ label: 'Last seen as it was', class: 'minor', cell: lastSeen }]
              : []),
            { label: 'Found', class: 'minor', cell: ({ time }) => <Time value={time} /> },
            ...(items.some(({ kind }) => kind === 'changed') ? [{ label: 'Weight', cell: weight }] : []),
            { label: 'Change', cell: kind },
          ]}
          empty={<Empty title="No changes here" />}
        />
        <Pager cursor={cursor} csv />
      </Card>
    </div>
  );
}

const titled = (list: FeedPages): string => (list.items[0] ? headline(list, list.items[0].url) : 'Changes');

const ENTRY_PARAMS = { entry: required(text), ...filters, ...paging };

export const entryPages = screen({
  path: '/changes/pages',
  section: 'Changes',
  params: ENTRY_PARAMS,
  load: ({ history, params, at }) =>
    history.feedPages(params.entry, { ...chosen(params, at), cursor: params.cursor, limit: params.limit }),
  title: titled,
  render: (list) => <Changes title={titled(list)} list={list} />,
  csv,
});

export const allChanges = screen({
  path: '/changes/all',
  section: 'Changes',
  params: { ...filters, ...paging },
  async load({ history, params, at }) {
    const { items, cursor } = await history
      .changes({ ...chosen(params, at), cursor: params.cursor, limit: params.limit })
      .page();
    return { items: await Promise.all(items.map((change) => history.describe(change))), cursor };
  },
  title: () => 'Every change',
  render: (list) => <Changes title="Every change" list={list} />,
  csv,
});
