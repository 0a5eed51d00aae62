import { notFound } from '@webtable/content/input';
import type { Page } from '@webtable/engine';
import type { History, Reports } from '@webtable/history';
import type { SiteReport } from '@webtable/history/reports';
import type { CsvTable } from './csv.ts';
import { pageOf } from './paging.ts';

/** One site as of one time, or as of now. */
export interface SiteScope {
  readonly history: History;
  readonly reports: Reports;
  readonly host: string;
  readonly at: number | undefined;
}

/** The same, once its report is known. */
export interface ReportScope extends SiteScope {
  readonly report: SiteReport;
}

export interface SiteList<Item> {
  /** One page of the list, the most notable first. */
  page(report: SiteReport, scope: SiteScope, paging: { cursor?: string; limit: number }): Promise<Page<Item>>;
  readonly csv: CsvTable<Page<Item>, ReportScope>;
}

/** The site that a person means by a host: that one or, if nothing is stored of it, the one with or without `www.`. */
export async function siteMeant(reports: Reports, host: string): Promise<string> {
  const other = host.startsWith('www.') ? host.slice('www.'.length) : `www.${host}`;
  const sites = await reports.ports(host);
  if (sites.includes(host) || (sites.length > 0 && !/:\d+$/.test(host))) return host;
  if (URL.canParse(`https://${other}/`) && (await reports.ports(other)).includes(other)) return other;
  throw notFound(`Nothing is stored of ${host}.${sites.length > 0 ? ` That name has ${sites.join(', ')}.` : ''}`);
}

/** The last title that a page had by then, since an error page or a redirect has none. */
export async function lastTitle({ pages }: History, url: string, at: number | undefined): Promise<string | undefined> {
  return (await pages.versions(url, { at, limit: 5 }).toArray()).find(({ title }) => title)?.title;
}

export function siteList<Entry, Item>(
  entriesOf: (report: SiteReport) => readonly Entry[],
  itemOf: (entry: Entry, scope: SiteScope, report: SiteReport) => Item | Promise<Item>,
  csv: SiteList<NoInfer<Item>>['csv'],
): SiteList<Item> {
  return {
    async page(report, scope, paging) {
      const { items, cursor } = pageOf(entriesOf(report), paging);
      return { items: await Promise.all(items.map((entry) => itemOf(entry, scope, report))), cursor };
    },
    csv,
  };
}
