const KIB = 1024;
const MIB = 1024 * KIB;
const SECOND = 1000;
const DAY = 86_400 * SECOND;

export const defaults = Object.freeze({
  concurrency: 32,
  timeoutMs: 60 * SECOND,
  maxBodyBytes: 100_000_000,
  leaseMs: 20 * SECOND,
  publicHost: { delayMs: 500, perHost: 2 },
  loopbackHost: { delayMs: 0, perHost: 8 },
});

export const limits = Object.freeze({
  seeds: 100_000,
  seedFileBytes: 32 * MIB,
  concurrency: 1024,
  /** The longest wait that a timer can make. */
  timerMs: 2 ** 31 - 1,

  headerBytes: 256 * KIB,
  connectMs: 20 * SECOND,
  /** How long one of a host's addresses is tried before the next. Node's 250 ms gives up on a far host that is well. */
  addressAttemptMs: 1500,
  nameServerMs: 2 * SECOND,
  /** How many sets of certificate authorities are kept parsed. */
  tlsContexts: 8,
  /** Connections that wait for another request. Servers commonly close theirs after five seconds. */
  idleConnections: 128,
  idleConnectionMs: 4 * SECOND,
  /** The most that `maxBodyBytes` may be, which the engine can hold as one value. */
  bodyBytes: 128 * MIB,
  /** Only `largeBodies` bodies past `largeBodyBytes` are in memory at once. */
  largeBodyBytes: 4 * MIB,
  largeBodies: 2,
  redirects: 20,
  /** How many outside links one crawl tries. */
  checkedLinks: 100_000,
  /** How far a redirect is followed in case it is a cookie gate, and how many gates may stand before one page. */
  gateRedirects: 6,
  gatesPerPage: 2,
  /** The answers that were fetched on the way are kept for their own visits, up to these sizes. */
  earlyBodyBytes: MIB,
  earlyAnswersBytes: 16 * MIB,
  cookieJars: 2000,
  cookiesPerJar: 180,

  robotsBytes: 500 * KIB,
  robotsRedirects: 5,
  robotsFreshMs: DAY,
  /** How soon a robots.txt that could not be read is asked for again. */
  robotsRetryMs: 600 * SECOND,
  robotsCacheBytes: 32 * MIB,
  crawlDelayMs: 300 * SECOND,
  sitemapBytes: 50 * MIB,
  sitemapDepth: 5,

  retryMs: 500,
  /** A host that asks for a longer wait is left for the next crawl. */
  retryAfterMs: 600 * SECOND,
  /** The most that a host's 429s and 503s add to its delay. */
  slowdownMs: 10 * SECOND,
  /** How many URLs in a row must fail before a host is given up. */
  deadHostFailures: 10,

  /** Further hosts wait for one of these to finish. */
  activeHosts: 1000,
  /** On a host with no delay, requests go on while the answers to this many times as many are recorded. */
  lanesPerRequest: 4,
  /** How many of a host's queued URLs are read into memory at once. */
  queueWindow: 64,
  seenCacheBytes: 16 * MIB,
  offersPerBatch: 500,
  hostsPerPoll: 5000,
  /** A crawl that was cut off longer ago than this starts afresh. */
  resumeMs: 30 * DAY,
  /** How often the crawls of other seeds that were left for that long are looked for, and dropped. */
  jobSweepMs: DAY,

  /** How often a worker starts again for want of its cluster, with no page fetched in between, before it fails. */
  outagesInARow: 5,
  /** How often a worker looks for hosts and for URLs that others have found, and how many leases it tries at once. */
  clusterPollMs: 300,
  /** While it has URLs waiting and no host changes hands, it polls this often. */
  busyPollMs: 1500,
  /** How many answers may wait for a cluster to record them, beyond the crawl's concurrency. */
  unrecordedAnswers: 64,
  claimsAtOnce: 16,
  /** A worker takes one part in so many of what is left of a limit on pages, and no more than so many pages. */
  budgetBlocksLeft: 8,
  budgetBlockPages: 1024,
  /** A worker keeps a host that has no work for this long, in case more comes. */
  idleHostMs: 3 * SECOND,
  /** How long the wait that a host is owed is kept for its next holder. */
  paceKeptMs: 30 * DAY,

  /** A page with fewer new three-word phrases than this has no new content. */
  newPhrases: 4,
  /** Any URL at the end of this many pages in a row with no new content is suspect. */
  suspectChain: 24,
  /** How many suspect pages may prove to have no new content, under one top folder and in one domain. */
  suspectsPerSection: 400,
  suspectsPerDomain: 2000,
  /** Pages that differ only by numbers may be a catalogue, so short of `suspectChain` they get far more room. */
  numberedChain: 4,
  numberedPerSection: 200_000,
  /** Among so many of them, one is followed to the bottom of its tree. A tree estimated to be larger has none. */
  pagesPerProbe: 200,
  endlessTree: 100_000_000,
  segmentRepeats: 4,
  pathSegments: 40,

  /** The clock is doubted once it is this far ahead of every server in a crawl. */
  clockAheadMs: 24 * 3600 * SECOND,
  /** How old the latest visit must be before the database's own timestamps are set back. */
  clockResetMarginMs: 3 * SECOND,
  runsKept: 500,
  /** How many seeds, failed visits and oversized URLs a run's record names. */
  namedPerRun: 200,
  /** How many of the pages that were not drawn in full get a warning each. */
  drawWarnings: 20,
});
