export {
  type Analysis,
  analyse,
  type ContentKind,
  checkSelector,
  decodeText,
  essence,
  hasSource,
  isOutdated,
  type Link,
  type Outlinks,
  parseHtml,
  type Resource,
  type Rules,
  redirectTarget,
  refreshTarget,
  resolveUrl,
  saysNofollow,
  TRACKING_PARAMS,
  urlCleaner,
} from '@webtable/content';
export type { Passage } from '@webtable/content/diff';
export {
  diffLines,
  diffSequences,
  type Edit,
  type Hunk,
  hunksOf,
  type LinkEdit,
  runsOf,
  splitWords,
  type TextRun as Run,
  unifiedLines,
} from '@webtable/content/diff';
export {
  decodeChunks,
  decodeContent,
  type Headers,
  header,
  isAnswer,
  isGone,
  isSuccess,
  parseHttpDate,
  servedTime,
} from '@webtable/content/http';
export {
  type Address,
  anyGlob,
  fitsPieces,
  formatAge,
  formatStamp,
  formatTime,
  invalid,
  notFound,
  parseAddress,
  parseAgeMs,
  parseTime,
  quote,
  readAddress,
} from '@webtable/content/input';
export type { Capture, Failure, Response } from '@webtable/warc';
export { isLostBody } from './bodies.ts';
export { type Clock, type ClockJump, isToCome } from './clock/clock.ts';
export type { Redated, RedateOptions } from './clock/redate.ts';
export { limits } from './deprecated.ts';
export { diffLinks } from './diff/links.ts';
export { chooseVersions, type DiffOptions, type TextDiff, type VersionPair, visibleLines } from './diff/versions.ts';
export type { Difference } from './feed/difference.ts';
export type { Feed, FeedEntry, FeedOptions, FeedPages } from './feed/feed.ts';
export { checkWebhook, type Post, postChanges, type WebhookOptions } from './feed/webhook.ts';
export { History } from './history.ts';
export {
  CHANGE_KINDS,
  type ChangeKind,
  isAsset,
  type PageSummary,
  type State,
  type Version,
  type Visit,
} from './model.ts';
export type { Change, ChangeOptions, DescribedChange } from './queries/changes.ts';
export type { DamagedPage } from './queries/damage.ts';
export type { HostInfo } from './queries/hosts.ts';
export type { Backlink, Links, PageLink } from './queries/links.ts';
export type { ListOptions, PageInfo, Pages, TimedVisit } from './queries/pages.ts';
export { readAhead } from './read-ahead.ts';
export type { Outcome, Recorded, RecordOptions } from './recording/record.ts';
export * from './replay/index.ts';
export * from './reports/index.ts';
export { queryProblem } from './search/query.ts';
export type { Hit, Presence, SearchOptions, SearchResults } from './search/search.ts';
export type { PageFailure, WorkOptions } from './settling/failures.ts';
export type { Trimmed } from './settling/retention.ts';
export type { ReindexOptions, Retained, RetainOptions, SettleOptions } from './settling/settler.ts';
export { AreaIndex } from './sites/area-index.ts';
export { onlySite, sitesMeant } from './sites/meant-sites.ts';
export { type Area, inArea, type Retention, rangesUnder, type Site } from './sites/site.ts';
export type { Sites } from './sites/sites.ts';
export { hostKey, PAGES_TABLE } from './tables.ts';
export * from './warc/index.ts';
