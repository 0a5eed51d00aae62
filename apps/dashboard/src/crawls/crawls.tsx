import { formatAge } from '@webtable/content/input';
import {
  listRuns,
  listWorkers,
  nextCrawlAt,
  type ShownSite,
  type StoredSettings,
  type StoredSite,
  shownSite,
} from '@webtable/crawler';
import type { History } from '@webtable/history';
import type { Progress } from '@webtable/service';
import { seedProblem } from '@webtable/service/views';
import {
  Badge,
  Card,
  DataTable,
  Empty,
  formatCount,
  Heading,
  Link,
  Notice,
  PageLink,
  Pager,
  plural,
  StatusBadge,
  shortUrl,
  Time,
  UnlessReadOnly,
} from '../components/index.ts';
import { href, siteHref } from '../components/links.ts';
import { useView } from '../components/view.ts';
import { limits } from '../limits.ts';
import { address, paging, text } from '../shell/params.ts';
import type { Runner } from '../shell/runner.ts';
import { screen } from '../shell/screen.tsx';
import { attemptOf } from './attempts.ts';
import { Action } from './fields.tsx';
import { CountStats, formatDuration, nameOfSeeds, RunTable, SeedProblems, shownRun } from './runs.tsx';
import { StartForm } from './start.tsx';
import { Workers } from './workers.tsx';

type Listed = Omit<ShownSite, 'rules' | 'retention'> & {
  readonly nextAt: number | undefined;
  /** Why its seed led to no page in its last crawl. */
  readonly problem: string | undefined;
};

const PHASES = { crawling: 'Crawling', indexing: 'Indexing', stopping: 'Stopping' } as const;

function Running({ progress: { id, seeds, phase, counts, recent, startedAt } }: { progress: Progress }) {
  const elapsed = Date.now() * 1000 - startedAt;
  const stop = (
    <Action
      to="/crawls/stop"
      id={id}
      label={`Stop crawling ${nameOfSeeds(seeds)}`}
      class="danger"
      disabled={phase === 'stopping'}
    >
      Stop
    </Action>
  );
  return (
    <>
      <Card
        title={`${PHASES[phase]} ${nameOfSeeds(seeds)}`}
        aside={
          <>
            {formatDuration(elapsed)}, {formatCount(counts?.queued ?? seeds.length)} queued {stop}
          </>
        }
        flush
      >
        {recent.length === 0 ? (
          <Empty title="Waiting for the first page" />
        ) : (
          <DataTable
            rows={recent}
            columns={[
              { label: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
              {
                label: 'Latest visits',
                class: 'grow',
                cell: ({ url, message }) => (
                  <>
                    <PageLink url={url} />
                    {message && <small class="muted">{message}</small>}
                  </>
                ),
              },
              { label: 'Found', cell: ({ outcome }) => outcome },
            ]}
          />
        )}
      </Card>
      {counts && <CountStats counts={counts} note={`${((counts.fetched * 1e6) / elapsed).toFixed(1)} a second`} />}
    </>
  );
}

function Schedule({ site: { everyMs, nextAt = 0, needsCredentials } }: { site: Listed }) {
  if (needsCredentials) return <Badge tone="warn">needs credentials</Badge>;
  if (everyMs === undefined) return <>No schedule</>;
  return (
    <>
      Every {formatAge(everyMs)},{' '}
      {nextAt > Date.now() * 1000 ? (
        <>
          next <Time value={nextAt} />
        </>
      ) : (
        'due now'
      )}
    </>
  );
}

/** What keeps its crawls from part of the site. */
function limitsOf({ maxPages, maxDepth }: Listed): string {
  const pages = maxPages === undefined ? '' : `, at most ${plural(maxPages, 'page')}`;
  return maxDepth === undefined ? pages : `${pages}, ${plural(maxDepth, 'link')} deep`;
}

function LastCrawl({ site: { crawledAt, problem } }: { site: Listed }) {
  if (problem) return <Badge tone="bad">failed</Badge>;
  return crawledAt ? <Time value={crawledAt} /> : <span class="muted">Not finished</span>;
}

/** What the list itself shows, which is all that a reader is told of a site. */
function forReaders({ seed, addedAt, scope, everyMs, maxPages, maxDepth, crawledAt, needsCredentials }: ShownSite) {
  return { seed, addedAt, scope, everyMs, maxPages, maxDepth, crawledAt, needsCredentials };
}

async function listed(history: History, { schedules }: Runner, site: StoredSite, readOnly: boolean): Promise<Listed> {
  const dueAt = nextCrawlAt(site);
  const restsUntilMs = schedules?.restsUntilMs?.(site.seed, site.settings.everyMs ?? 0) ?? 0;
  const isResting = dueAt !== undefined && dueAt <= Date.now() * 1000 && restsUntilMs > Date.now();
  return {
    ...(readOnly ? forReaders(shownSite(site)) : shownSite(site)),
    nextAt: isResting ? Math.round(restsUntilMs * 1000) : dueAt,
    problem: await seedProblem(history, site),
  };
}

function Sites({
  sites,
  total,
  running,
  find,
}: {
  sites: readonly Listed[];
  total: number;
  /** The seeds that are being crawled. */
  running: ReadonlySet<string>;
  find: string | undefined;
}) {
  const all = total > 1 && (
    <Action to="/crawls/revisit" disabled={running.size >= total}>
      Crawl all
    </Action>
  );
  const finder = (total > sites.length || find) && (
    <form>
      <input type="search" name="find" value={find} placeholder="Find a site" aria-label="Find a site" />
    </form>
  );
  const { readOnly } = useView();
  const settingsOf = (seed: string): string => href('/crawls/site', { seed });
  return (
    <Card
      title="Sites"
      aside={
        <>
          {total > sites.length && `${formatCount(sites.length)} of ${formatCount(total)}`}
          {finder}
          {all}
        </>
      }
      flush
    >
      {sites.length === 0 ? (
        <Empty title={total === 0 ? 'No site is stored yet' : 'No seed has those letters'}>
          Each seed that you crawl is kept here, with its schedule and rules.
        </Empty>
      ) : (
        <DataTable
          rows={sites}
          stacked
          columns={[
            {
              label: 'Seed',
              class: 'grow',
              cell: (site) => (
                <Link
                  to={readOnly ? siteHref(new URL(site.seed).host) : settingsOf(site.seed)}
                  class="page-link"
                  title={site.seed}
                >
                  <span class="title">{shortUrl(site.seed)}</span>
                  <span class="url">
                    <Schedule site={site} />
                    {limitsOf(site)}
                  </span>
                  {site.problem && <small class="refused">{site.problem}</small>}
                </Link>
              ),
            },
            {
              label: 'Last crawled',
              class: 'minor',
              cell: (site) => <LastCrawl site={site} />,
            },
            {
              label: 'Actions',
              cell: ({ seed }) => (
                <div class="row-actions">
                  <Link to={settingsOf(seed)} class="button" aria-label={`Settings of ${shortUrl(seed)}`}>
                    Settings
                  </Link>
                  <Action
                    to="/crawls/revisit"
                    seed={seed}
                    disabled={running.has(seed)}
                    label={`Crawl now: ${shortUrl(seed)}`}
                  >
                    Crawl now
                  </Action>
                </div>
              ),
            },
          ]}
        />
      )}
    </Card>
  );
}

export const crawls = screen({
  path: '/crawls',
  section: 'Crawls',
  params: { find: text, seeds: text, attempt: text, forgot: address, ...paging },
  async load({ source, at, readOnly, params: { find = '', attempt, forgot, cursor: after, limit } }) {
    const { progress, crawls: running, busy, demo, schedules } = source.runner;
    const failure = source.runner.failure ?? schedules?.failure;
    const history = await source.history();
    const stored = (await history?.sites.list<StoredSettings>()) ?? [];
    const sites = stored
      .filter(({ seed }) => seed.toLowerCase().includes(find.trim().toLowerCase()))
      .slice(0, limits.listItems);
    const { items: runs, cursor } = history
      ? await listRuns(history.db, { from: at, cursor: after, limit })
      : { items: [], cursor: undefined };
    return {
      progress,
      running,
      busy,
      failure,
      demo,
      workers: history ? await listWorkers(history.db) : [],
      siteCount: stored.length,
      sites: history ? await Promise.all(sites.map((site) => listed(history, source.runner, site, readOnly))) : [],
      attempt: attempt === undefined ? undefined : await attemptOf(source, attempt),
      forgotten: forgot !== undefined && !stored.some(({ seed }) => seed === forgot) ? forgot : undefined,
      runs: runs.map((run) => shownRun(run, readOnly)),
      cursor,
    };
  },
  title: () => 'Crawls',
  render: (
    { running, busy, failure, demo, workers, sites, siteCount, runs, cursor, attempt, forgotten },
    { find, seeds },
  ) => {
    const live = busy || workers.length > 0 ? 'always' : '';
    return (
      <div class="stack">
        <Heading title="Crawls" below="Each crawl of a site adds a version of whatever has changed." />
        {forgotten && <Notice tone="good">Forgot {shortUrl(forgotten)}. Its pages stay.</Notice>}
        <div id="crawl-problems" class="stack" role="status" data-live={live} hidden={!attempt?.problems.length}>
          <SeedProblems problems={attempt?.problems ?? []} />
        </div>
        <div id="crawl-now" class="stack" data-live={live} hidden={!live && !failure}>
          {failure && <Notice tone="bad">{failure}</Notice>}
          {running.map((progress) => (
            <Running progress={progress} />
          ))}
          {busy && running.length === 0 && <Notice tone="info">Working on what is stored…</Notice>}
          {workers.length > 0 && <Workers workers={workers} />}
        </div>
        <UnlessReadOnly>
          {demo ? (
            <Notice tone="info">
              These sites are made up, and their database goes when the demo ends. To keep a site of your own, run{' '}
              <code>npm start -- https://example.org/</code> or <code>webtable crawl https://example.org/ --serve</code>
              .
            </Notice>
          ) : (
            <div id="crawl-start" data-live={attempt ? live : undefined}>
              <StartForm typed={attempt?.typed ?? { seeds }} />
            </div>
          )}
        </UnlessReadOnly>
        <div id="crawl-sites" data-live={live}>
          <Sites sites={sites} total={siteCount} running={new Set(running.flatMap(({ seeds }) => seeds))} find={find} />
        </div>
        <div id="crawl-runs" data-live={live}>
          <Card title="Past crawls" flush>
            {runs.length === 0 ? <Empty title="Nothing has been crawled yet" /> : <RunTable runs={runs} />}
            <Pager cursor={cursor} csv={runs.length > 0} />
          </Card>
        </div>
      </div>
    );
  },
  csv: {
    columns: ['time', 'seeds', 'fetched', 'new', 'changed', 'unchanged', 'gone', 'failed'],
    rows: ({ runs }) =>
      runs.map(({ startedAt, seeds, summary }) => ({ ...summary, time: startedAt, seeds: seeds.join(' ') })),
  },
});
