// Names that were released from this package's entry point and now belong elsewhere. Our own code uses none of them.
import { contentLimits } from '@webtable/content';
import type { UpdateOptions } from './derived/updater.ts';
import { limits as historyLimits } from './limits.ts';
import type { ReportStatus } from './queries/reports/background.ts';
import type { TimeRange } from './replay/stamps.ts';

// Import from `@webtable/content`.
export {
  /** @deprecated */ type Analysis,
  /** @deprecated */ analyse,
  /** @deprecated */ type ContentKind,
  /** @deprecated */ checkSelector,
  /** @deprecated */ decodeText,
  /** @deprecated */ essence,
  /** @deprecated */ hasSource,
  /** @deprecated */ type Link,
  /** @deprecated */ type Outlinks,
  /** @deprecated */ parseHtml,
  /** @deprecated */ type Resource,
  /** @deprecated */ redirectTarget,
  /** @deprecated */ resolveUrl,
  /** @deprecated */ saysNofollow,
  /** @deprecated */ TRACKING_PARAMS,
  /** @deprecated */ urlCleaner,
} from '@webtable/content';
// Import from `@webtable/content/diff`, where `Run` is called `TextRun`.
export {
  /** @deprecated */ diffLines,
  /** @deprecated */ diffSequences,
  /** @deprecated */ type Edit,
  /** @deprecated */ type Hunk,
  /** @deprecated */ hunksOf,
  /** @deprecated */ type LinkEdit,
  /** @deprecated */ type Passage,
  /** @deprecated */ runsOf,
  /** @deprecated */ splitWords,
  /** @deprecated */ type TextRun as Run,
  /** @deprecated */ unifiedLines,
} from '@webtable/content/diff';
// Import from `@webtable/content/http`.
export {
  /** @deprecated */ decodeChunks,
  /** @deprecated */ decodeContent,
  /** @deprecated */ type Headers,
  /** @deprecated */ header,
  /** @deprecated */ isAnswer,
  /** @deprecated */ isGone,
  /** @deprecated */ isSuccess,
} from '@webtable/content/http';
// Import from `@webtable/content/input`.
export {
  /** @deprecated */ type Address,
  /** @deprecated */ anyGlob,
  /** @deprecated */ fitsPieces,
  /** @deprecated */ formatAge,
  /** @deprecated */ formatStamp,
  /** @deprecated */ invalid,
  /** @deprecated */ notFound,
  /** @deprecated */ parseAddress,
  /** @deprecated */ parseAgeMs,
  /** @deprecated */ quote,
  /** @deprecated */ readAddress,
} from '@webtable/content/input';
// Import from `@webtable/content/rewrite`.
export {
  /** @deprecated */ type Locate,
  /** @deprecated */ type Purpose,
  /** @deprecated */ replayedText,
  /** @deprecated */ rewritePage,
  /** @deprecated */ rewriteStylesheet,
} from '@webtable/content/rewrite';
// Import from `@webtable/warc`.
export {
  /** @deprecated */ type ArchiveSource,
  /** @deprecated */ type ArchiveStream,
  /** @deprecated */ SKIP_REASONS,
  /** @deprecated */ type SkipReason,
  /** @deprecated */ warcLimits,
} from '@webtable/warc';
export { /** @deprecated Import from `@webtable/history/cluster`. */ readAhead } from './cluster.ts';
// Import from `@webtable/history/queries`.
export {
  /** @deprecated */ chooseVersions,
  /** @deprecated */ diffLinks,
  /** @deprecated */ onlySite,
  /** @deprecated */ queryProblem,
  /** @deprecated */ sitesMeant,
  /** @deprecated */ visibleLines,
} from './queries/index.ts';
// Import from `@webtable/history/reports`.
export {
  /** @deprecated */ type Activity,
  /** @deprecated */ type BacklinkHistory,
  /** @deprecated */ type BlamedLine,
  /** @deprecated */ type BrokenLink,
  /** @deprecated */ type Counts,
  /** @deprecated */ folderEntries,
  /** @deprecated */ type LinkEvent,
  /** @deprecated */ type LinkPicture,
  /** @deprecated */ type PageState,
  /** @deprecated */ PERIODS,
  /** @deprecated */ type Period,
  /** @deprecated */ type PictureNode,
  /** @deprecated */ type RedirectChain,
  /** @deprecated */ type RemovedPage,
  /** @deprecated */ type SiteReport,
  /** @deprecated */ type SiteRow,
  /** @deprecated */ sumCounts,
  /** @deprecated */ type TimelineMark,
  /** @deprecated */ type TimelineMarks,
  /** @deprecated */ type TreeEntry,
} from './queries/reports/index.ts';
// Import from `@webtable/history/replay`.
export {
  /** @deprecated */ captureTimes,
  /** @deprecated */ endsCrawl,
  /** @deprecated */ exactStamp,
  /** @deprecated */ findCapture,
  /** @deprecated */ findReplay,
  /** @deprecated */ firstCaptureTime,
  /** @deprecated */ followRedirects,
  /** @deprecated */ type IndexQuery,
  /** @deprecated */ indexedCaptures,
  /** @deprecated */ type MatchType,
  /** @deprecated */ neighboursOf,
  /** @deprecated */ onwardFrom,
  /** @deprecated */ parseStamp,
  /** @deprecated */ type ReplayTimeline,
  /** @deprecated */ replayLimits,
  /** @deprecated */ type StoredCapture,
  /** @deprecated */ stampBefore,
  /** @deprecated */ timelineOf,
  /** @deprecated */ urlKey,
  /** @deprecated */ type Wanted,
} from './replay/index.ts';
// Import from `@webtable/history/sites`.
export {
  /** @deprecated */ AreaIndex,
  /** @deprecated */ hostKey,
  /** @deprecated */ inArea,
  /** @deprecated */ rangesUnder,
} from './sites/index.ts';

/** @deprecated Use `UpdateOptions`. */
export type SettleOptions = UpdateOptions;

/** @deprecated Use `ReportStatus` from `@webtable/history/reports`. */
export type Standing<T> = ReportStatus<T>;

/** @deprecated Use `TimeRange` from `@webtable/history/replay`. */
export type Span = TimeRange;

/** @deprecated Use `historyLimits`, or `contentLimits` from `@webtable/content`. */
export const limits = Object.freeze({
  ...contentLimits,
  ...historyLimits,
  parcelBytes: contentLimits.threadBatchBytes,
  settleBatchWrites: historyLimits.derivedBatchWrites,
  settleBatchBytes: historyLimits.derivedBatchBytes,
  settleLeaseMs: historyLimits.leaseMs,
  settleLookMs: historyLimits.leasePollMs,
});
