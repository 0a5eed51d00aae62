import { notFound } from '@webtable/content/input';
import { type Counts, listRuns, type Problem, type Run, type SkipReason, type Summary } from '@webtable/crawler';
import { type Feed, formatTime, type History } from '@webtable/history';
import { Entries } from '../changes/entries.tsx';
import {
  Badge,
  Card,
  capitalised,
  DataTable,
  Empty,
  formatBytes,
  formatCount,
  formatMoment,
  Heading,
  Link,
  Notice,
  PageLink,
  PendingNotice,
  plural,
  Stats,
  shortUrl,
  Time,
  UnweighedNotice,
} from '../components/index.ts';
import { href } from '../components/links.ts';
import { required, time } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';

const REASONS: Readonly<Record<SkipReason, string>> = {
  'out-of-scope': "Outside the seed's scope",
  excluded: 'Left out by --include or --exclude',
  'max-depth': 'Deeper than the limit',
  'max-pages': 'Past the limit on pages',
  nofollow: 'On a page that asks not to be followed',
  robots: 'Forbidden by robots.txt',
  'private-address': 'At a private address that no seed named',
  'needs-credentials': 'On a site that needs credentials',
  'dead-host': 'On a host that could not be reached',
  'not-due': 'Resting, since it seldom changes',
  erased: 'Erased, and kept out',
  'repeating-path': 'A trap: a path that repeats itself',
  'redirect-loop': 'A trap: redirects without end',
  'endless-chain': 'A trap: a calendar or another chain with nothing new',
  'parameter-explosion': 'A trap: endless mixes of filters',
  'duplicate-pages': 'A trap: the same page again and again',
  'endless-numbers': 'A trap: numbered pages without end',
};

/** Its warnings can name an alert's mail address, so a visitor with the read token gets none. */
export const shownRun = (run: Run, readOnly: boolean): Run => (readOnly ? { ...run, warnings: undefined } : run);

export const nameOfSeeds = (seeds: readonly string[], total = seeds.length): string =>
  `${seeds[0] === undefined ? 'An erased site' : shortUrl(seeds[0])}${total > 1 ? ` and ${formatCount(total - 1)} more` : ''}`;

export function formatDuration(micros: number): string {
  const seconds = Math.round(micros / 1e6);
  if (seconds < 60) return `${(micros / 1e6).toFixed(1)} s`;
  return seconds < 3600
    ? `${Math.floor(seconds / 60)} min ${seconds % 60} s`
    : `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

export function CountStats({ counts, note }: { counts: Counts; note: string }) {
  const items = (['new', 'changed', 'unchanged', 'gone', 'failed'] as const).map((name) => ({
    label: capitalised(name),
    value: formatCount(counts[name]),
  }));
  return (
    <Stats
      items={[
        { label: 'Fetched', value: formatCount(counts.fetched), note: `${formatBytes(counts.bytes)}, ${note}` },
        ...items,
      ]}
    />
  );
}

/** The seeds that led to no page, or to one that is gone. */
export const seedProblemsOf = ({ seedErrors, goneSeeds = [] }: Summary): Problem[] => [...seedErrors, ...goneSeeds];

export function SeedProblems({ problems }: { problems: readonly Problem[] }) {
  return (
    <>
      {problems.map(({ url, message }) => (
        <Notice tone="bad">
          Could not crawl {url}. {message}
        </Notice>
      ))}
    </>
  );
}

function RunBadge({ run: { summary } }: { run: Run }) {
  if (!summary) return <Badge>not ended</Badge>;
  if (summary.stopped) return <Badge tone="warn">stopped</Badge>;
  const failed = seedProblemsOf(summary).length;
  if (failed === 0) return <Badge tone="good">done</Badge>;
  // A site's known pages are visited even if its seed fails.
  const isPartial = failed < summary.seeds || summary.fetched > (summary.goneSeeds?.length ?? 0);
  return isPartial ? <Badge tone="warn">{plural(failed, 'seed')} failed</Badge> : <Badge tone="bad">failed</Badge>;
}

export function RunTable({ runs }: { runs: readonly Run[] }) {
  const counted = (label: string, name: keyof Counts, more = '') => ({
    label,
    class: `number ${more}`,
    cell: ({ summary }: Run) => (summary ? formatCount(summary[name]) : ''),
  });
  return (
    <DataTable
      rows={runs}
      columns={[
        {
          label: 'Crawl',
          class: 'grow',
          cell: ({ startedAt, seeds, summary }) => (
            <Link to={href('/crawls/run', { started: formatTime(startedAt) })} class="page-link">
              <span class="title">{formatMoment(startedAt)}</span>
              <span class="url">{nameOfSeeds(seeds, summary?.seeds)}</span>
            </Link>
          ),
        },
        { label: 'State', cell: (run) => <RunBadge run={run} /> },
        counted('Fetched', 'fetched'),
        counted('New', 'new', 'minor'),
        counted('Changed', 'changed', 'minor'),
        counted('Gone', 'gone', 'minor'),
        counted('Failed', 'failed'),
        {
          label: 'Took',
          class: 'number minor',
          cell: ({ startedAt, endedAt }) => (endedAt ? formatDuration(endedAt - startedAt) : ''),
        },
      ]}
    />
  );
}

const CHANGES_SHOWN = 10;

const changesHref = ({ startedAt, endedAt }: Run, path = '/changes'): string =>
  href(path, { since: formatTime(startedAt), until: endedAt && formatTime(endedAt) });

/** Other crawls may have run at the same time, so this keeps to the run's own sites if it knows them all. */
async function changesOf(history: History, { startedAt, endedAt, seeds, summary }: Run): Promise<Feed> {
  const sites = (await history.sites.list()).filter(({ seed }) => seeds.includes(seed));
  const under = sites.length === summary?.seeds ? sites.flatMap(({ areas }) => areas) : undefined;
  return history.feed({ under, since: startedAt, until: endedAt, limit: CHANGES_SHOWN, fold: true });
}

function RunChanges({ run, feed }: { run: Run; feed: Feed }) {
  const pending = feed.pending ? <PendingNotice changes={changesHref(run, '/changes/all')} /> : null;
  if (feed.items.length === 0 && !feed.folds?.length) return pending;
  return (
    <>
      {pending}
      <UnweighedNotice changes={feed.items.flatMap(({ pages }) => pages)} />
      <Card title="What changed" aside={feed.cursor && <Link to={changesHref(run)}>More changes</Link>} flush>
        <Entries feed={feed} />
      </Card>
    </>
  );
}

function ScriptPages({ summary: { needScripts = [], drawProblems = [] } }: { summary: Summary }) {
  const settings = (url: string) => (
    <Link to={href('/crawls/site', { seed: new URL(url).host })} class="button">
      Settings
    </Link>
  );
  return (
    <>
      {needScripts.length > 0 && (
        <Card title="Pages that look empty without their scripts" aside='Turn on "Draw in a browser" for them' flush>
          <DataTable
            rows={needScripts}
            columns={[
              { label: 'URL', class: 'grow', cell: (url) => <PageLink url={url} /> },
              { label: 'Site', cell: settings },
            ]}
          />
        </Card>
      )}
      {drawProblems.length > 0 && (
        <Card title="Pages that were not drawn in full" flush>
          <Problems problems={drawProblems} />
        </Card>
      )}
    </>
  );
}

function Problems({ problems }: { problems: readonly Problem[] }) {
  return (
    <DataTable
      rows={problems}
      columns={[
        { label: 'URL', class: 'half', cell: ({ url }) => <PageLink url={url} /> },
        { label: 'Why', class: 'half', cell: ({ message }) => message },
      ]}
    />
  );
}

function RunDetails({ run, feed }: { run: Run; feed: Feed | undefined }) {
  const { startedAt, endedAt = startedAt, summary, errors = [], warnings = [] } = run;
  if (!summary)
    return (
      <Empty title="This crawl has not ended">
        It is still under way, or it was killed. The next crawl of its seeds goes on from where it got to.
      </Empty>
    );
  const drawn = summary.drawn ? `, ${formatCount(summary.drawn)} drawn` : '';
  const skipped = (Object.entries(summary.skipped) as [SkipReason, number][]).sort((a, b) => b[1] - a[1]);
  return (
    <>
      <SeedProblems problems={summary.seedErrors} />
      {summary.skipped['max-pages'] && (
        <Notice tone="warn">
          "Most pages" left {plural(summary.skipped['max-pages'], 'URL')} out. A limit in the site's settings holds for
          later crawls too, until it is cleared there.
        </Notice>
      )}
      {warnings.map((message) => (
        <Notice tone="warn">{message}</Notice>
      ))}
      <CountStats counts={summary} note={`in ${formatDuration(endedAt - startedAt)}${drawn}`} />
      <ScriptPages summary={summary} />
      {feed && <RunChanges run={run} feed={feed} />}
      <div class="columns">
        <Card
          title="Failed visits"
          aside={summary.failed > errors.length && `The first ${errors.length} of ${formatCount(summary.failed)}`}
          flush
        >
          {errors.length === 0 ? <Empty title="None" /> : <Problems problems={errors} />}
        </Card>
        <Card title="Skipped URLs" flush>
          {skipped.length === 0 ? (
            <Empty title="None" />
          ) : (
            <DataTable
              rows={skipped}
              columns={[
                { label: 'Reason', class: 'grow', cell: ([reason]) => REASONS[reason] },
                { label: 'URLs', class: 'number', cell: ([, count]) => formatCount(count) },
              ]}
            />
          )}
        </Card>
      </div>
    </>
  );
}

export const run = screen({
  path: '/crawls/run',
  section: 'Crawls',
  params: { started: required<number>(time('end')) },
  reads: 'feed',
  async load(request) {
    const [found] = (await listRuns(request.db, { from: request.params.started, limit: 1 })).items;
    if (!found) throw notFound('No crawl that is still on record had begun by then.');
    const shown = request.format === 'html' && found.summary;
    return { ...shownRun(found, request.readOnly), feed: shown ? await changesOf(request.history, found) : undefined };
  },
  title: ({ startedAt }) => `Crawl of ${formatMoment(startedAt)}`,
  render: (found) => (
    <div class="stack">
      <Heading
        above={<Link to="/crawls">Crawls</Link>}
        title={nameOfSeeds(found.seeds, found.summary?.seeds)}
        below={
          <>
            <Time value={found.startedAt} unit="second" /> <RunBadge run={found} />
          </>
        }
      >
        <Link to={changesHref(found)} class="button">
          See what changed
        </Link>
      </Heading>
      <RunDetails run={found} feed={found.feed} />
    </div>
  ),
  csv: { columns: ['url', 'message'], rows: ({ errors = [] }) => errors },
});
