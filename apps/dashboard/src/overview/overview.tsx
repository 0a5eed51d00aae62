import { type Activity, sumCounts } from '@webtable/history/reports';
import {
  Card,
  DataTable,
  Empty,
  formatBytes,
  formatCount,
  formatDate,
  formatMoment,
  Heading,
  Link,
  Pager,
  PendingNotice,
  plural,
  Stats,
  Time,
  UnlessReadOnly,
  UnweighedNotice,
  Url,
} from '../components/index.ts';
import { href, siteHref } from '../components/links.ts';
import { useView } from '../components/view.ts';
import { limits } from '../limits.ts';
import { integer, text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { Calendar } from './calendar.tsx';
import { RecentChanges } from './recent.tsx';
import { listSites, measureSpace, type SiteCounts, type Space } from './sites.ts';
import { Sparkline } from './sparkline.tsx';

const RECENT_CHANGES = 6;

function Totals({ days, space }: { days: readonly Activity[]; space: Space }) {
  const { pages, versions, changes, visits } = sumCounts(days);
  const ratio = space.fetchedBytes / space.storedBytes;
  const fetched = `${formatBytes(space.fetchedBytes)}${space.complete ? '' : '+'} fetched`;
  return (
    <Stats
      items={[
        { label: 'Stored URLs', value: formatCount(pages), note: 'pages, files and redirects' },
        { label: 'Versions', value: formatCount(versions), note: `from ${plural(visits, 'visit')}` },
        { label: 'Changes', value: formatCount(changes), note: 'that a reader would notice' },
        {
          label: 'Space used now',
          value: formatBytes(space.storedBytes),
          note: ratio >= 1.1 ? `for ${fetched}, ${ratio.toFixed(1)}\u00a0to\u00a01` : `for ${fetched}`,
        },
      ]}
    />
  );
}

function Sites({ sites, allDays }: { sites: readonly SiteCounts[]; allDays: readonly Activity[] }) {
  return (
    <DataTable
      rows={sites}
      columns={[
        {
          label: 'Site',
          class: 'grow',
          cell: ({ host }) => (
            <Link to={siteHref(host)} class="site-name">
              <Url url={host} />
            </Link>
          ),
        },
        {
          label: 'Stored',
          class: 'number',
          cell: ({ host, pages }) => <Link to={href('/pages', { under: host })}>{formatCount(pages)}</Link>,
        },
        { label: 'Versions', class: 'minor number', cell: ({ versions }) => formatCount(versions) },
        {
          label: 'Changes',
          class: 'number',
          cell: ({ host, changes }) => <Link to={href('/changes', { under: host })}>{formatCount(changes)}</Link>,
        },
        { label: 'Over time', class: 'minor', cell: ({ days }) => <Sparkline days={days} allDays={allDays} /> },
        { label: 'Last visit', class: 'minor', cell: ({ lastVisit }) => <Time value={lastVisit} unit="day" /> },
      ]}
    />
  );
}

function DateRange({ days }: { days: readonly Activity[] }) {
  const { at } = useView();
  if (!days[0]) return null;
  const since = `since ${formatDate(days[0].time)}`;
  return (
    <>{at === undefined ? `Everything recorded ${since}.` : `As it stood on ${formatMoment(at)} UTC, ${since}.`}</>
  );
}

export const overview = screen({
  path: '/',
  section: 'Overview',
  reads: 'feed',
  params: { cursor: text, limit: integer(1, limits.maxListItems, limits.overviewSites), year: integer(0, 9999, 9999) },
  load: async ({ history, reports, source, params, at, format }) => ({
    ...(await listSites(history, reports, { ...params, at })),
    days: await reports.days(undefined, at),
    space: await measureSpace(history, source.location),
    recent: await history.feed({ until: at, limit: RECENT_CHANGES, fold: format === 'html' }),
  }),
  title: () => 'Overview',
  render: ({ items, cursor, days, space, recent }, { year }) => (
    <div id="overview" class="stack" data-live>
      <Heading title="Overview" below={<DateRange days={days} />}>
        <UnlessReadOnly>
          <Link to="/crawls" class="button primary">
            Start a crawl
          </Link>
        </UnlessReadOnly>
      </Heading>
      {recent.pending ? (
        <PendingNotice changes="/changes/all" />
      ) : (
        <UnweighedNotice changes={recent.items.flatMap(({ pages }) => pages)} />
      )}
      {days.length === 0 ? (
        <Card flush>
          <Empty title="Nothing had been recorded by then">
            <p>Choose a later time above.</p>
          </Empty>
        </Card>
      ) : (
        <>
          <Totals days={days} space={space} />
          <div class="with-side">
            <div class="stack">
              <Card title="Sites" flush>
                <Sites sites={items} allDays={days} />
                <Pager cursor={cursor} csv />
              </Card>
              <Calendar days={days} year={year} />
            </div>
            <RecentChanges feed={recent} />
          </div>
        </>
      )}
    </div>
  ),
  json: ({ items, days, recent, ...rest }) => ({
    items: items.map(({ days: _, ...site }) => site),
    totals: sumCounts(days),
    days,
    ...rest,
    recent: recent.items,
  }),
  csv: { columns: ['host', 'pages', 'versions', 'changes', 'visits', 'lastVisit'], rows: ({ items }) => items },
});
