export const limits = Object.freeze({
  /** How many pages of rendered sites may be under way. Each may hold its body while it waits for the browser. */
  pagesUnderWay: 256,
  /** A drawing that adds fewer characters may show no more than a message about its fault. */
  littleText: 200,

  /** How many pages of a new kind are drawn, to learn whether that kind needs it. */
  probesPerKind: 2,
  /** In one crawl of a site, so many probes of new kinds may find nothing, and one more for each so many pages. */
  newKindProbes: { first: 8, pagesPerProbe: 50 },
  /** The same, for pages whose scripts or their inputs have changed. */
  changeProbes: { first: 8, pagesPerProbe: 50 },
  /** The same, for the other pages, which are taken in turn. */
  routineProbes: { first: 3, pagesPerProbe: 100 },
  /** A round of routine probes starts afresh after this long, even if new pages have kept it from ending. */
  roundMs: 90 * 86_400_000,
  /** How many of a page's script files are looked at for changes. */
  scriptsWatched: 20,
  /** Once this many pages of a kind have each gained only the same banner, the others are not drawn for it. */
  sameAdditions: 3,
  kindsInMemory: 20_000,

  /** A page that has gone blank, or whose data is gone, is believed once this many visits in a row have failed. */
  doubtedVisits: 2,
  problemsKept: 50,
  /** A request for data that has been open this long is taken for a long poll, and stops holding up its host. */
  longPollMs: 10_000,
  /** A smaller image with a query is a tracking pixel, whose URL may be new each time. */
  pixelBytes: 100,
  shellCacheBytes: 16 * 1024 * 1024,
  hostsInMemory: 2000,
  urlsInMemory: 50_000,
});
