// From a body's bytes to what it says and where it leads. Nothing here needs a database or a network.
export { analyse, type BodySummary } from './analysis/analyse.ts';
export { summariseOnAnyThread } from './analysis/threads.ts';
export { base32, bodyDigest } from './digests.ts';
export { parseHtml } from './html/html-parser.ts';
export { saysNofollow } from './html/page-reader.ts';
export { checkSelector } from './html/selectors.ts';
export { decodeText } from './http/charsets.ts';
export { type ContentKind, essence, hasSource, kindOf } from './http/content-kind.ts';
export { checkTextPattern } from './ignored-text.ts';
export { limits as contentLimits } from './limits.ts';
export { type Link, NO_OUTLINKS, type Outlinks, type Resource } from './links/outlinks.ts';
export { redirectTarget, refreshTarget, resolveUrl, TRACKING_PARAMS, urlCleaner } from './links/urls.ts';
export type { Analysis, Source } from './reading.ts';
export { analyserName, isJsonPath, isOutdated, type Rules } from './rules.ts';
export type { Weighed, Weight } from './weigh/weight.ts';
