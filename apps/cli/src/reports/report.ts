import { invalid, notFound, parseAddress } from '@webtable/content/input';
import { formatTime, type PageInfo } from '@webtable/history';
import type { SiteReport, VisitedUrl } from '@webtable/history/reports';
import {
  type BrokenTarget,
  coverageNotes,
  type LinkTarget,
  type LinkTargetList,
  PAGE_COLUMNS,
  type ReportScope,
  type SiteList,
  type SiteScope,
  siteCounts,
  siteLists,
  siteMeant,
  uncheckedNotes,
  uncrawledNotes,
} from '@webtable/service/views';
import { Argument, type Command } from 'commander';
import { addCommand, atOption, type CommonOptions, parsed } from '../command.ts';
import { reading } from '../database.ts';
import { csvOption, requireStored } from '../history/lists.ts';
import { pageLine } from '../queries/pages.ts';
import { counted, tell } from '../terminal/output.ts';
import { type Format, type ListFlags, oneLine, printList } from './print-list.ts';

interface ReportFlags extends CommonOptions, ListFlags {
  readonly at?: number;
  readonly failOnFindings?: boolean;
}

/** Resolves to the number of items that it has printed, and of the seeds and top pages that failed. */
type Printer = (scope: SiteScope, flags: ReportFlags) => Promise<{ count: number; failedStarts?: number }>;

interface ListOptions {
  readonly notesOn?: (report: SiteReport) => string[];
  /** Set if it lists URLs that are no pages, which a site that only redirects has too. */
  readonly listsUrls?: boolean;
}

/** How many items are held at once. */
const limit = 1000;

/** A site that only redirects to another, as to its `www`, is reported as that one, unless its URLs are wanted. */
async function withReport(scope: SiteScope, { failOnFindings }: ReportFlags, listsUrls: boolean): Promise<ReportScope> {
  const { reports, at } = scope;
  const reportOf = async (host: string): Promise<ReportScope> => {
    return { ...scope, host, report: (await reports.site(host, at)).value as SiteReport };
  };
  const meant = await reportOf(await siteMeant(reports, scope.host));
  const found = meant.report.movedTo && !listsUrls ? await reportOf(meant.report.movedTo) : meant;
  if (found.host !== scope.host) tell(`${scope.host} has no pages of its own, so this is the report of ${found.host}.`);
  const { host, report } = found;
  const sites = await reports.ports(host);
  if (sites.length > 1 && !sites.includes(host)) throw notFound(`${host} could be ${sites.join(' or ')}; name one.`);
  for (const note of coverageNotes(report)) tell(note);
  if (report.movedTo && listsUrls) tell(`${host} redirects to ${report.movedTo}, which has its own report.`);
  else if (report.ranked.length === 0) {
    const message = `No page of ${host} ${at === undefined ? 'is stored' : 'was stored by then'}.`;
    if (failOnFindings) throw notFound(`${message} There is nothing to check.`);
    tell(message);
  }
  return found;
}

function fromReport<Item, Shown>(
  list: SiteList<Item>,
  format: Format<Item, Shown, ReportScope>,
  { notesOn = uncrawledNotes, listsUrls = false }: ListOptions = {},
): Printer {
  return async (site, flags) => {
    const scope = await withReport(site, flags, listsUrls);
    const pageAt = (cursor: string | undefined) => list.page(scope.report, scope, { cursor, limit });
    const count = await printList(pageAt, list.csv, format, scope, flags);
    for (const note of notesOn(scope.report)) tell(note);
    return { count, failedStarts: scope.report.failedStarts.length };
  };
}

function withLinkingPages<Item extends LinkTarget>(
  list: LinkTargetList<Item>,
  line: (item: Item) => string,
  relation: (item: Item) => string = () => 'linked from',
): Format<Item, Item & { linkedFrom: Awaited<ReturnType<typeof list.linkedFrom>> }, ReportScope> {
  return {
    complete: async (item, scope) => ({ ...item, linkedFrom: await list.linkedFrom(item, scope) }),
    lines: (item) => [
      line(item),
      ...item.linkedFrom.map(({ from, text }) => `  ${relation(item)} ${from}  ${text}`),
      ...(item.links > item.linkedFrom.length ? [`  and ${item.links - item.linkedFrom.length} more`] : []),
    ],
  };
}

const RELATIONS: Readonly<Record<BrokenTarget['kind'], string>> = {
  link: 'linked from',
  anchor: 'linked from',
  asset: 'used by',
  frame: 'framed by',
  refresh: 'refreshed to from',
};

/** A failed visit never replaces what is stored, so it is named after that. */
function visitedLine(page: VisitedUrl): string {
  const line = pageLine(page as PageInfo);
  return page.outcome === String(page.status) ? line : `${line}  (latest visit: ${page.outcome})`;
}

function summaryRows(report: SiteReport): { name: string; count: number }[] {
  const { links, unchecked, outcomes, ...counts } = siteCounts(report);
  return Object.entries({
    ...counts,
    linksWithin: links.within,
    linksOut: links.outgoing,
    linksIn: links.incoming,
    uncheckedOutside: unchecked.outside,
    uncheckedWithin: unchecked.within,
  }).map(([name, count]) => ({ name, count }));
}

/** The lists in which every item is something to put right. */
const FINDINGS = {
  broken: fromReport(
    siteLists.broken,
    withLinkingPages(
      siteLists.broken,
      ({ outcome, url, hops }) => `${outcome}  ${hops?.map((hop) => hop.url).join(' → ') ?? url}`,
      ({ kind }) => RELATIONS[kind],
    ),
    { notesOn: uncheckedNotes },
  ),
  removed: fromReport(
    siteLists.removed,
    withLinkingPages(
      siteLists.removed,
      ({ removedAt, url, title = '' }) => `${formatTime(removedAt)}  ${url}  ${title}`,
    ),
  ),
  redirects: fromReport(
    siteLists.redirects,
    oneLine(({ hops, endless }) => {
      const chain = hops.map(({ url, outcome = 'not fetched' }) => `${url} (${outcome})`).join(' → ');
      return endless ? `${chain}  never ends` : chain;
    }),
    { listsUrls: true },
  ),
  indexing: fromReport(
    siteLists.indexing,
    oneLine(({ problem, url, indexable, canonical }) =>
      problem === 'noindex' ? `noindex    ${url}  indexable: ${indexable}` : `canonical  ${url} → ${canonical}`,
    ),
  ),
  titles: fromReport(
    siteLists.titles,
    oneLine(({ problem, url, title = '' }) => `${problem.padEnd(9)}  ${url}  ${title}`),
  ),
  orphans: fromReport(
    siteLists.orphans,
    oneLine(({ url, title = '' }) => `${url}  ${title}`),
  ),
} satisfies Record<string, Printer>;

const REPORTS = {
  ...FINDINGS,
  statuses: fromReport(
    siteLists.statuses,
    oneLine(({ outcome, url, links }) => `${outcome}  ${url}  ${counted(links, 'link')}`),
    { listsUrls: true },
  ),
  ranks: fromReport(
    siteLists.ranks,
    oneLine(({ rank, url, links }) => `${(100 * rank).toFixed(3).padStart(7)}%  ${url}  ${counted(links, 'link')}`),
    { notesOn: ({ sampled }) => (sampled ? ['The ranks come from a sample of the links.'] : []) },
  ),
  async pages(scope, flags) {
    const { history, host: under, at } = scope;
    await requireStored(history, under);
    const pageAt = (cursor: string | undefined) => history.reports.visited({ under, at, cursor, limit, failed: false });
    const count = await printList(
      pageAt,
      { columns: [...PAGE_COLUMNS, 'outcome'], rows: ({ items }) => items },
      oneLine(visitedLine),
      scope,
      flags,
    );
    return { count };
  },
  summary: fromReport(
    {
      page: async (report) => ({ items: summaryRows(report), cursor: undefined }),
      csv: { columns: ['name', 'count'], rows: ({ items }) => items },
    },
    oneLine(({ name, count }: ReturnType<typeof summaryRows>[number]) => `${String(count).padStart(9)}  ${name}`),
  ),
} satisfies Record<string, Printer>;

function report(name: keyof typeof REPORTS, host: string, flags: ReportFlags): Promise<void> {
  if (flags.failOnFindings && !(name in FINDINGS))
    throw invalid(
      `The ${name} report has no findings. Use --fail-on-findings with ${Object.keys(FINDINGS).join(', ')}.`,
    );
  return reading(flags.db, async (history) => {
    const reports = history.reports;
    const print: Printer = REPORTS[name];
    const { count, failedStarts = 0 } = await print({ history, reports, host, at: flags.at }, flags).finally(() =>
      reports.close(),
    );
    if (count === 0 && !flags.json && !flags.csv) tell(`This report has nothing to list for ${host}.`);
    if (count + failedStarts === 0 || !flags.failOnFindings) return;
    tell(
      count > 0
        ? `The ${name} report has ${counted(count, 'finding')}.`
        : 'A seed or top page that fails counts as a finding.',
    );
    process.exitCode = 1;
  });
}

export function addReportCommand(program: Command): void {
  addCommand(
    program,
    'report',
    "list a site's broken links, redirects, pages that cannot be indexed, duplicate titles, orphans and more",
    'report broken example.org --fail-on-findings',
    'report statuses example.org --at 2024-06-30 --csv',
  )
    .addArgument(new Argument('<report>', 'which list').choices(Object.keys(REPORTS)))
    .argument(
      '<host>',
      "the site's host name, with its port if it has one",
      parsed<string>((typed) => parseAddress(typed).url.host),
    )
    .addOption(atOption())
    .addOption(csvOption())
    .option('--fail-on-findings', 'exit with 1 if the report lists anything, or a seed or the top page failed')
    .action(report);
}
