export type { Locate, Purpose } from '@webtable/content/rewrite';
export { replayedText, rewritePage, rewriteStylesheet } from '@webtable/content/rewrite';
export { type IndexQuery, indexedCaptures, type MatchType } from './capture-index.ts';
export { captureTimes, endsCrawl, firstCaptureTime, type StoredCapture, type Wanted } from './captures.ts';
export { replayLimits } from './limits.ts';
export { findCapture, findReplay, followRedirects, neighboursOf, onwardFrom } from './lookup.ts';
export { exactStamp, parseStamp, type Span, stampBefore } from './stamps.ts';
export { type ReplayTimeline, timelineOf } from './timeline.ts';
export { urlKey } from './url-key.ts';
