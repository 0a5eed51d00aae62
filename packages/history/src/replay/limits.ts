import { contentLimits } from '@webtable/content';

export const replayLimits = Object.freeze({
  rewrittenBytes: contentLimits.rewrittenBytes,
  addressChars: contentLimits.addressChars,
  /** How many archived redirects are followed in a row. */
  redirects: 10,
  /** How long after a page one that it links to may be captured, for the two to be of one crawl. */
  sameCrawlMicros: 3_600_000_000,
  /** How many stretches a timeline has, each with one version at most. */
  timelineMarks: 60,
  /** How many stored URLs are offered on each side of one that is missing. */
  neighbours: 4,
});
