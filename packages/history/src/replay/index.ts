// Finds the capture to show for a URL and a time, for replay, Memento and CDX.
export { type IndexQuery, indexedCaptures, type MatchType, urlKey } from './capture-index.ts';
export { captureTimes, endsCrawl, firstCaptureTime, type StoredCapture, type Wanted } from './captures.ts';
export { replayLimits } from './limits.ts';
export { findCapture, findReplay, followRedirects, neighboursOf, onwardFrom } from './lookup.ts';
export { escapeRoute, unescapeRoutes } from './routes.ts';
export { exactStamp, parseStamp, stampBefore, type TimeRange } from './stamps.ts';
export { type ReplayTimeline, timelineOf } from './timeline.ts';
