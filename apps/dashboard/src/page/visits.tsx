import type { TimedVisit } from '@webtable/history';
import { Card, DataTable, Empty, formatBytes, OutcomeBadge, Pager, plural, Time } from '../components/index.ts';
import { paging } from '../shell/params.ts';
import { pageScreen } from './frame.tsx';

function VisitResult({
  visit: { headers = [], message, newVersion, dropped, drawError },
}: {
  visit: TimedVisit & { newVersion: boolean };
}) {
  const same = dropped ? 'No change, in a version that is no longer kept' : 'The same version';
  const result = message ?? (newVersion ? 'A new version' : same);
  const found = drawError ? `${result}. It could not be drawn: ${drawError}` : result;
  if (headers.length === 0) return <>{found}</>;
  return (
    <details>
      <summary>
        {found} <span class="muted">· {plural(headers.length, 'header')}</span>
      </summary>
      <pre class="headers">{headers.map(([name, value]) => `${name}: ${value}`).join('\n')}</pre>
    </details>
  );
}

export const pageVisits = pageScreen({
  path: '/page/visits',
  name: 'Visits to',
  params: paging,
  async load(page, { history, params }, at) {
    const { items, cursor } = await history.pages
      .visits(page.url, { at, cursor: params.cursor, limit: params.limit })
      .page();
    const range = { since: items.at(-1)?.time, at: items[0]?.time, limit: params.limit };
    const starts = new Set(
      await history.pages
        .versions(page.url, range)
        .map(({ time }) => time)
        .toArray(),
    );
    return { items: items.map((visit) => ({ ...visit, newVersion: starts.has(visit.time) })), cursor };
  },
  render: (data) => (
    <Card flush>
      <DataTable
        stacked
        rows={data.items}
        columns={[
          { label: 'Visit', cell: ({ time }) => <Time value={time} unit="second" /> },
          { label: 'Status', cell: ({ status, error }) => <OutcomeBadge outcome={String(status ?? error)} /> },
          { label: 'Found', class: 'grow', cell: (visit) => <VisitResult visit={visit} /> },
          { label: 'Received', class: 'minor number muted', cell: ({ size = 0 }) => formatBytes(size) },
        ]}
        empty={<Empty title="This page had not been visited" />}
      />
      <Pager cursor={data.cursor} csv={data.items.length > 0} />
    </Card>
  ),
  csv: { columns: ['time', 'status', 'size', 'newVersion', 'error', 'message'], rows: ({ items }) => items },
});
