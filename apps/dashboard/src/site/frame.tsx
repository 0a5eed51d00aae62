import { parseAddress } from '@webtable/content/input';
import { type Activity, type Counts, type SiteReport, sumCounts } from '@webtable/history/reports';
import {
  type CsvTable,
  coverageNotes,
  type ReportScope,
  type SiteScope,
  siteMeant,
  uncrawledNotes,
} from '@webtable/service/views';
import type { Child } from 'hono/jsx';
import { formatCount, formatDate, Heading, InProgress, Link, Notice, plural, Tabs } from '../components/index.ts';
import { href } from '../components/links.ts';
import { useView } from '../components/view.ts';
import { limits } from '../limits.ts';
import type { Routes } from '../shell/env.ts';
import { optional, type Params, required, type ValuesOf } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';

/** A site's name, with its port if it has one. */
export const siteParam = optional((value) => parseAddress(value).url.host);

const HOST = { host: required(siteParam) } as const;

/** The lists of findings. That of broken links has more to say on what was not checked, and says it itself. */
const FINDINGS = /^\/site\/(?:redirects|removed|indexing|titles|orphans)$/;

export interface Site extends ReportScope {
  readonly days: readonly Activity[];
}

interface SiteWithReport extends SiteScope {
  readonly days: readonly Activity[];
  /** The sites that have this name, one for each port. */
  readonly ports: readonly string[];
  readonly report: SiteReport | undefined;
  readonly current: boolean;
  readonly progress: number;
}

/** The URLs are counted by the report, as on the cards. The days know nothing of those that only ever failed. */
function Summary({ days, report }: Pick<SiteWithReport, 'days' | 'report'>) {
  const { versions, changes }: Counts = sumCounts(days);
  if (!days[0]) return <>It had not been visited by then.</>;
  return (
    <>
      {report && `${plural(report.rows.length, 'URL')}, `}
      {plural(versions, 'version')} and {plural(changes, 'change')} since {formatDate(days[0].time)}.
    </>
  );
}

function SiteFrame({
  site: { host, days, ports, report, current, progress },
  children,
}: {
  site: SiteWithReport;
  children: Child;
}) {
  const { path } = useView();
  const tab = (label: string, to: string, list?: readonly unknown[]) => ({
    label,
    to: href(to, { host }),
    current: path === to || path.startsWith(`${to}/pages`),
    count: list && formatCount(list.length),
  });
  return (
    <div id="site" class="stack" data-live={current ? '' : 'always'}>
      <Heading title={host} above="Site" below={<Summary days={days} report={report} />}>
        <Link to={href('/pages', { under: host })} class="button">
          Pages
        </Link>
        <Link to={href('/changes', { under: host })} class="button">
          Changes
        </Link>
        <Link to={href('/compare', { first: host })} class="button">
          Compare
        </Link>
        <Link to={href('/crawls/site', { seed: host })} class="button">
          Settings
        </Link>
      </Heading>
      {ports.length > 1 && (
        <div class="site-ports">
          <Tabs
            small
            label="Ports of this host"
            tabs={ports.map((site) => ({ label: site, to: href(path, { host: site }), current: site === host }))}
          />
        </div>
      )}
      <Tabs
        label="Reports on this site"
        tabs={[
          tab('Summary', '/site'),
          tab('Tree', '/site/tree'),
          tab('Status codes', '/site/statuses'),
          tab('Broken links', '/site/broken', report?.broken),
          tab('Redirects', '/site/redirects', report?.redirects),
          tab('Removed', '/site/removed', report?.removed),
          tab('Indexing', '/site/indexing', report?.unindexed),
          tab('Titles', '/site/titles', report?.titles),
          tab('Orphans', '/site/orphans', report?.orphans),
          tab('Most linked', '/site/ranks'),
        ]}
      />
      {report && coverageNotes(report).map((note) => <Notice tone="warn">{note}</Notice>)}
      {report && FINDINGS.test(path) && uncrawledNotes(report).map((note) => <Notice tone="warn">{note}</Notice>)}
      {report?.movedTo && (
        <Notice tone="warn">
          {host} has no pages of its own. It redirects to{' '}
          <Link to={href(path, { host: report.movedTo })}>{report.movedTo}</Link>, which has its own report.
        </Notice>
      )}
      {report ? children : <InProgress what="This site’s report" progress={progress} />}
      {report && !current && <Notice>More has been recorded since this report. A new one is being prepared.</Notice>}
    </div>
  );
}

export interface SiteScreen<P extends Params, D> {
  readonly path: string;
  readonly name: string;
  readonly params: P;
  readonly load: (report: SiteReport, site: Site, params: ValuesOf<P>) => D | Promise<D>;
  readonly render: (data: D, site: Site, params: ValuesOf<P>) => Child;
  readonly csv?: CsvTable<NoInfer<D>, ReportScope>;
}

/** One view of a site's report. A page says so while the report is being prepared; JSON and CSV wait for it. */
export function siteScreen<P extends Params, D extends object>({
  name,
  load,
  render,
  csv,
  ...rest
}: SiteScreen<P, D>): Routes {
  return screen({
    path: rest.path,
    section: 'Overview',
    params: { ...rest.params, ...HOST },
    fields: { host: 'Site' },
    async load(request) {
      const { history, reports, at, format } = request;
      const { host: typed, cursor: resumed } = request.params as { host: string; cursor?: string };
      const meant = await siteMeant(reports, typed);
      const ports = await reports.ports(meant);
      // A program that gives a bare name is answered for all of its ports, as it always was.
      const host = format === 'html' && !ports.includes(meant) ? (ports[0] as string) : meant;
      const scope = { history, reports, host, at };
      const days = await reports.siteDays(host, at);
      // A list that has begun goes on in the report that it began in, rather than wait for a new one at each page.
      const kept = format !== 'html' && resumed ? await reports.site(host, at, 0) : undefined;
      const {
        value: report,
        current,
        progress,
      } = kept?.value ? kept : await reports.site(host, at, format === 'html' ? limits.reportWaitMs : Infinity);
      const data = report && (await load(report, { ...scope, days, report }, request.params as ValuesOf<P>));
      return {
        site: { ...scope, days, ports, report, current, progress },
        data,
        cursor: (data as { cursor?: string } | undefined)?.cursor,
      };
    },
    title: ({ site }) => `${name} of ${site.host}`,
    render: ({ site, data }, params) => (
      <SiteFrame site={site}>
        {data && site.report && render(data, { ...site, report: site.report }, params as ValuesOf<P>)}
      </SiteFrame>
    ),
    json: ({ site: { host, report }, data }) => ({ host, complete: report?.complete, ...data }),
    csv: csv && {
      columns: csv.columns,
      rows: ({ data, site: { report, ...site } }) => (data && report ? csv.rows(data, { ...site, report }) : []),
    },
  });
}
