export const reportLimits = Object.freeze({
  /** A site's report covers its first rows, until either is reached. */
  pages: 300_000,
  keyBytes: 40_000_000,
  /** Past this many links within a site, PageRank goes by an even sample of each page's. */
  rankedLinks: 12_000_000,
  rankRounds: 50,
  /** Other hosts that a report counts links for, and their pages whose state it remembers. */
  otherHosts: 20_000,
  otherPages: 100_000,
  /** The pages that a report names as having a missing asset, frame or anchor, in all. Any more are only counted. */
  namedSources: 3_000_000,
  /** Links to a `#fragment` wait until there are this many, and then the pages that they lead to are read. */
  waitingFragments: 200_000,
  missingFragments: 100_000,
  /** So many rows are read one by one from a snapshot, which spares each read a look for newer writes. */
  snapshotRows: 500,
  redirectHops: 10,
  /** The parts of the picture of links. The rest are drawn as one. */
  pictureSections: 8,
  pictureHosts: 6,
  /** Finished reports of one kind end at whichever comes first. Their items are pages or paragraphs. */
  keptReports: 16,
  keptItems: 300_000,
  /** Reports of one kind that wait for their turn. */
  waitingReports: 8,
  /** A report that is out of date is worked out again once this many times its own duration has passed. */
  restFactor: 3,
  /** How long background work runs before other requests get a turn. */
  sliceMs: 4,
  /** A timeline reads this many cells for each of this many stretches of time. */
  timelineSlots: 80,
  slotCells: 4,
  /** The newest events that are given of one backlink. */
  linkEvents: 12,
});
