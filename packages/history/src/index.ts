export { type Analysis, analyse } from './analysis/analyse.ts';
export { decodeText } from './analysis/charsets.ts';
export { essence, hasSource } from './analysis/content-kind.ts';
export { parseHtml } from './analysis/html-parser.ts';
export { saysNofollow } from './analysis/page-reader.ts';
export { isOutdated, type Rules } from './analysis/rules.ts';
export { checkSelector } from './analysis/selection.ts';
export { redirectTarget, refreshTarget, resolveUrl, TRACKING_PARAMS, urlCleaner } from './analysis/urls.ts';
export { isLostBody } from './bodies.ts';
export { type Clock, type ClockJump, isToCome } from './clock/clock.ts';
export type { Redated, RedateOptions } from './clock/redate.ts';
export { parseHttpDate, servedTime } from './clock/served-time.ts';
export { decodeChunks, decodeContent } from './content-encoding.ts';
export { type Hunk, hunksOf, unifiedLines } from './diff/hunks.ts';
export { diffLines } from './diff/lines.ts';
export { diffLinks, type LinkEdit } from './diff/links.ts';
export { type Run, runsOf } from './diff/runs.ts';
export { diffSequences, type Edit, splitWords } from './diff/sequences.ts';
export { chooseVersions, type DiffOptions, type TextDiff, type VersionPair, visibleLines } from './diff/versions.ts';
export { invalid, notFound, quote } from './errors.ts';
export type { Difference } from './feed/difference.ts';
export type { Feed, FeedEntry, FeedOptions, FeedPages } from './feed/feed.ts';
export type { Passage } from './feed/passages.ts';
export { checkWebhook, type Post, postChanges, type WebhookOptions } from './feed/webhook.ts';
export { History } from './history.ts';
export { type Address, parseAddress, rangesUnder, readAddress } from './input/address.ts';
export { anyGlob, fitsPieces } from './input/glob.ts';
export { formatAge, formatStamp, formatTime, parseAgeMs, parseTime } from './input/time.ts';
export { limits } from './limits.ts';
export {
  type Capture,
  CHANGE_KINDS,
  type ChangeKind,
  type ContentKind,
  type Failure,
  type Headers,
  header,
  isAnswer,
  isAsset,
  isGone,
  isSuccess,
  type Link,
  type Outlinks,
  type PageSummary,
  type Resource,
  type Response,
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
export { type Area, inArea, type Retention, type Site } from './sites/site.ts';
export type { Sites } from './sites/sites.ts';
export { hostKey, PAGES_TABLE } from './tables.ts';
export * from './warc/index.ts';
