import { STATUS_CODES } from 'node:http';
import { quote } from '@webtable/content/input';
import { FAULT_CODES } from '@webtable/crawler';
import type { SiteReport } from '@webtable/history/reports';
import { siteLists } from '@webtable/service/views';
import {
  Bar,
  Card,
  DataTable,
  Empty,
  formatCount,
  Link,
  OutcomeBadge,
  outcomeTone,
  PageLink,
  Pager,
} from '../components/index.ts';
import { href } from '../components/links.ts';
import { badParameter, paging, text } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';

/** A visit that failed by its status is listed under the number. */
const FAULTS = FAULT_CODES.filter((code) => code !== 'status');

/** An imported visit can have failed with a word of its own, so those in the report are taken too. */
function checkStatus(status: string, outcomes: SiteReport['outcomes']): void {
  const known = [...FAULTS, ...outcomes.map(({ outcome }) => outcome)];
  if (!/^[1-9]\d\d$/.test(status) && !known.includes(status))
    throw badParameter('status', `${quote(status)} is not a status code, or one of: ${FAULTS.join(', ')}.`);
}

export function Outcomes({ host, outcomes }: { host: string; outcomes: SiteReport['outcomes'] }) {
  const most = Math.max(...outcomes.map(({ urls }) => urls));
  return (
    <Card title="Status codes" aside="At each URL’s latest visit">
      <div class="shares">
        {outcomes.map(({ outcome, urls }) => (
          <Link to={href('/site/statuses', { host, status: outcome })}>
            <span class="clip">
              <OutcomeBadge outcome={outcome} /> {Object.hasOwn(STATUS_CODES, outcome) && STATUS_CODES[outcome]}
            </span>
            <Bar share={urls / most} tone={outcomeTone(outcome)} />
            <b>{formatCount(urls)}</b>
          </Link>
        ))}
      </div>
    </Card>
  );
}

export const siteStatuses = siteScreen({
  path: '/site/statuses',
  name: 'Status codes',
  params: { status: text, ...paging },
  async load(report, site, { status, ...paging }) {
    const { outcomes } = report;
    if (status) checkStatus(status, outcomes);
    const rows = status ? report.rows.filter(({ outcome }) => outcome === status) : report.rows;
    return { outcomes, ...(await siteLists.statuses.page({ ...report, rows }, site, paging)) };
  },
  render: ({ outcomes, items, cursor }, { host }, { status }) => (
    <div class="with-side side-first">
      <Outcomes host={host} outcomes={outcomes} />
      <Card
        title={status ? `URLs with ${status}` : 'All URLs'}
        aside={status && <Link to={href('/site/statuses', { host })}>Show all</Link>}
        flush
      >
        <DataTable
          rows={items}
          columns={[
            { label: 'URL', class: 'grow', cell: ({ url }) => <PageLink url={url} /> },
            { label: 'Status', cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
            { label: 'Links in', class: 'number', cell: ({ links }) => formatCount(links) },
          ]}
          empty={<Empty title="No URLs" />}
        />
        <Pager cursor={cursor} csv={items.length > 0} />
      </Card>
    </div>
  ),
  csv: siteLists.statuses.csv,
});
