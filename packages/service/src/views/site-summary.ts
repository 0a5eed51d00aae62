import { formatTime } from '@webtable/history';
import type { SiteReport } from '@webtable/history/reports';

/** The counts of a site's report. */
export function siteCounts(report: SiteReport) {
  return {
    urls: report.rows.length,
    pages: report.ranked.length,
    links: report.links,
    broken: report.broken.length,
    unchecked: report.unchecked,
    removed: report.removed.length,
    redirects: report.redirects.length,
    chains: report.redirects.filter(({ hops }) => hops.length > 2).length,
    unindexed: report.unindexed.length,
    titles: report.titles.length,
    orphans: report.orphans.length,
    outcomes: report.outcomes,
  };
}

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const were = (count: number): string => (count === 1 ? 'was' : 'were');

/** A sentence on the site's own URLs that were not crawled, since any list of findings may lack some for that. */
export function uncrawledNotes({ unchecked: { within } }: SiteReport): string[] {
  if (within === 0) return [];
  return [
    `${counted(within, 'URL')} on this site ${were(within)} not checked. A crawl passes over what its scope, its limits or robots.txt rule out.`,
  ];
}

/** Sentences on the links that a list of broken ones says nothing about. */
export function uncheckedNotes(report: SiteReport): string[] {
  const { outside, more } = report.unchecked;
  const notes = [
    outside > 0 &&
      `${counted(outside, 'outside link')} ${were(outside)} not checked. A crawl with --check-links tries them, if their hosts allow it.`,
    report.oldCheckAt !== undefined &&
      `Some outside links were last checked at ${formatTime(report.oldCheckAt)}, before the latest crawl. A crawl with --check-links tries them again.`,
    ...uncrawledNotes(report),
    more && 'There are more unchecked or broken links than a report can hold.',
  ];
  return notes.filter((note) => note !== false);
}

/** Sentences on what the whole report leaves out. */
export function coverageNotes({ complete, rows, unread, failed, failedStarts }: SiteReport): string[] {
  const [start] = failedStarts;
  const others = failedStarts.length > 1 ? ` So did ${counted(failedStarts.length - 1, 'other seed')}.` : '';
  const notes = [
    start !== undefined &&
      `The site starts at ${start.url}, which failed at its latest visit (${start.outcome}).${others}`,
    failed > 0 && `${counted(failed, 'page')} failed at the latest visit, so this report uses what was stored before.`,
    !complete && `This report covers only the site’s first ${counted(rows.length, 'URL')}.`,
    unread > 0 &&
      `The metadata and anchors of ${counted(unread, 'page')} are not known, since the bodies are lost. A crawl stores them again.`,
  ];
  return notes.filter((note) => note !== false);
}
