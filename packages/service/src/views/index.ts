// What the command and the dashboard both show. Every command loads it, so it must not import the crawler.
export { type CsvTable, csvCell, csvLine, SEARCH_COLUMNS, withIsoTime } from './csv.ts';
export { meansWholeHost, sitesOnHost, storedHost } from './hosts.ts';
export * from './keys.ts';
export * from './link-targets.ts';
export { offsetOf, pageOf } from './paging.ts';
export { seedProblem } from './seed-problems.ts';
export { lastTitle, type ReportScope, type SiteList, type SiteScope, siteMeant } from './site-list.ts';
export * from './site-lists.ts';
export * from './site-summary.ts';
export { unmatchedNotes } from './unmatched.ts';
export { areaOfPage, pagesMeant, VALUE_COLUMNS } from './values.ts';
