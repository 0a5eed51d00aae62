import { limits as history } from '../limits.ts';

const MINUTE_MS = 60_000;

export const limits = Object.freeze({
  alerts: 1000,
  targetChars: 4000,
  phraseChars: 500,
  recipients: 50,
  /** How long the alerts are cached before looking for edits by another process. */
  trustedMs: 1000,
  /** How long what has been read of a site's redirects and links is kept, unless a crawl ends first. */
  surveyMs: 10 * MINUTE_MS,
  /** How many redirects in a row an alert follows, and about how many URLs it may know a page by. */
  redirectHops: 8,
  pageNames: 1000,
  /** To tell whether a page is old, so many links to each of so many pages are followed back. */
  tracedLinks: 10,
  tracedPages: 30,
  /** A page that failed more visits than this is news when it first answers. */
  missedVisits: 2,
  /** How far back to look for a reading from before a watch broke. */
  brokenVersions: 50,
  /** A check for robots has less text than this. */
  challengeChars: 600,

  notesPerBatch: 1000,
  /** The pages that an alert's message lists. It counts the rest. */
  items: 100,
  /** What it keeps of a page: so many passages of about so many characters, and so much of one run or value. */
  passages: 4,
  passageChars: 700,
  runChars: 240,
  /** Once this many messages wait, later changes are gathered into one, which is queued when there is room. */
  outboxMessages: 50,

  /** One attempt to send. */
  timeoutMs: history.webhookTimeoutMs,
  /** On a cluster, a process that is about to send has the target to itself for this long. */
  leaseMs: 30_000,
  /** After this long, a crawl begins no more attempts, and leaves the rest in the outbox. */
  sendingMs: 20_000,
  /** A target that worked until now is tried again after each of these waits, before its message is left for later. */
  quickRetriesMs: [1000, 2000],
  /** The wait for `serve` after a failure triples each time, up to the most. A refusal gets the most at once. */
  retryMs: { first: 1000, most: 15 * MINUTE_MS },
  retryAfterMs: 24 * 60 * MINUTE_MS,
});
