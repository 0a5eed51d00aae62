// What `history.reports` answers with, and ways to read those answers.

export { PERIODS, type Period } from '../../schema/counters.ts';
export { type Activity, type Counts, sumCounts } from './activity.ts';
export type { ReportStatus } from './background.ts';
export type { BacklinkHistory, LinkEvent } from './backlink-history.ts';
export type { BlamedLine } from './blame.ts';
export type { BrokenLink, Unchecked } from './broken-links.ts';
export type { Hop } from './destinations.ts';
export type { LinkPicture, PictureNode } from './link-picture.ts';
export type { TitleProblem } from './page-audit.ts';
export { type ComparedPath, PATH_VERDICTS, type SiteComparison } from './site-comparison.ts';
export type { PageState } from './site-rows.ts';
export { folderEntries, type SiteRow, type TreeEntry } from './site-rows.ts';
export type { RedirectChain, RemovedPage, SiteReport } from './site-survey.ts';
export type { TimelineMark, TimelineMarks } from './timeline-marks.ts';
export type { VisitedUrl } from './visited-urls.ts';
