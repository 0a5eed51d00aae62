import { parseAddress } from '@webtable/content/input';
import type { Page } from '@webtable/engine';
import { formatTime } from '@webtable/history';
import type { SiteReport } from '@webtable/history/reports';
import {
  type CsvTable,
  type LinkTarget,
  type LinkTargetList,
  PAGE_COLUMNS,
  type SiteList,
  type SiteScope,
  siteLists,
  visitedDays,
  withIsoTime,
} from '@webtable/service/views';
import { Argument, type Command } from 'commander';
import { addCommand, atOption, type CommonOptions, parsed } from '../command.ts';
import { reading } from '../database.ts';
import { csvOption, requireStored, startCsv } from '../history/lists.ts';
import { pageLine } from '../queries/pages.ts';
import { counted, print, tell } from '../terminal/output.ts';

interface ReportFlags extends CommonOptions {
  readonly at?: number;
  readonly csv?: boolean;
}

type Printer = (scope: SiteScope, flags: ReportFlags) => Promise<void>;

/** How a list is shown as text, and what is added to an item for text and JSON. */
interface Format<Item, Shown> {
  readonly complete: (item: Item, scope: SiteScope) => Shown | Promise<Shown>;
  readonly lines: (item: Shown) => readonly string[];
}

/** How many items are held at once. */
const limit = 1000;

async function printList<Item, Shown>(
  pageAt: (cursor: string | undefined) => Promise<Page<Item>>,
  { columns, rows }: CsvTable<Page<Item>, SiteScope>,
  { complete, lines }: Format<Item, Shown>,
  scope: SiteScope,
  { json, csv }: ReportFlags,
): Promise<void> {
  let page = await pageAt(undefined);
  const printRow = csv && (await startCsv(columns));
  if (page.items.length === 0 && !json && !csv) tell(`This report has nothing to list for ${scope.host}.`);
  for (; ; page = await pageAt(page.cursor)) {
    if (printRow) for await (const row of rows(page, scope)) await printRow(row);
    else
      for (const item of page.items) {
        const shown = await complete(item, scope);
        for (const line of json ? [JSON.stringify(shown, withIsoTime)] : lines(shown)) await print(line.trimEnd());
      }
    if (page.cursor === undefined) return;
  }
}

const oneLine = <Item>(line: (item: Item) => string): Format<Item, Item> => ({
  complete: (item) => item,
  lines: (item) => [line(item)],
});

function fromReport<Item, Shown>(list: SiteList<Item>, format: Format<Item, Shown>): Printer {
  return async (scope, flags) => {
    await visitedDays(scope);
    const report = (await scope.reports.site(scope.host, scope.at)).value as SiteReport;
    if (!report.complete) tell(`This report covers only the site's first ${counted(report.rows.length, 'URL')}.`);
    if (report.sampled && list === (siteLists.ranks as unknown)) tell('The ranks come from a sample of the links.');
    await printList((cursor) => list.page(report, scope, { cursor, limit }), list.csv, format, scope, flags);
  };
}

function withLinkingPages<Item extends LinkTarget>(list: LinkTargetList<Item>, line: (item: Item) => string): Printer {
  return fromReport(list, {
    complete: async (item, scope) => ({ ...item, linkedFrom: await list.linkedFrom(item.url, scope) }),
    lines: (item) => [line(item), ...item.linkedFrom.map(({ from, text }) => `  linked from ${from}  ${text}`)],
  });
}

const REPORTS = {
  broken: withLinkingPages(siteLists.broken, ({ outcome, url }) => `${outcome}  ${url}`),
  removed: withLinkingPages(
    siteLists.removed,
    ({ removedAt, url, title = '' }) => `${formatTime(removedAt)}  ${url}  ${title}`,
  ),
  redirects: fromReport(
    siteLists.redirects,
    oneLine(({ hops, endless }) => {
      const chain = hops.map(({ url, outcome = 'not fetched' }) => `${url} (${outcome})`).join(' → ');
      return endless ? `${chain}  never ends` : chain;
    }),
  ),
  statuses: fromReport(
    siteLists.statuses,
    oneLine(({ outcome, url, links }) => `${outcome}  ${url}  ${counted(links, 'link')}`),
  ),
  ranks: fromReport(
    siteLists.ranks,
    oneLine(({ rank, url, links }) => `${(100 * rank).toFixed(3).padStart(7)}%  ${url}  ${counted(links, 'link')}`),
  ),
  async pages(scope, flags) {
    const { history, host: under, at } = scope;
    await requireStored(history, under);
    const pageAt = (cursor: string | undefined) => history.pages.list({ under, at, cursor, limit });
    await printList(pageAt, { columns: PAGE_COLUMNS, rows: ({ items }) => items }, oneLine(pageLine), scope, flags);
  },
} satisfies Record<string, Printer>;

function report(name: keyof typeof REPORTS, host: string, flags: ReportFlags): Promise<void> {
  return reading(flags.db, async (history) => {
    const reports = history.reports;
    await REPORTS[name]({ history, reports, host, at: flags.at }, flags).finally(() => reports.close());
  });
}

export function addReportCommand(program: Command): void {
  addCommand(
    program,
    'report',
    "list a site's broken links, removed pages, redirects, status codes, most linked pages or all pages",
    'report broken example.org',
    'report statuses example.org --at 2024-06-30 --csv',
  )
    .addArgument(new Argument('<report>', 'which list').choices(Object.keys(REPORTS)))
    .argument(
      '<host>',
      "the site's host name",
      parsed<string>((typed) => parseAddress(typed).url.hostname),
    )
    .addOption(atOption())
    .addOption(csvOption())
    .action(report);
}
