export const limits = Object.freeze({
  /** Items on one page of a list, unless `limit` asks for another number. */
  listItems: 50,
  maxListItems: 1000,
  /** The value of one parameter. */
  parameterChars: 16 * 1024,
  /** The body of a request that changes something. */
  requestBytes: 1024 * 1024,
  /** A request's line and headers, which may hold a long URL several times over once it is escaped. */
  headerBytes: 128 * 1024,
  /** How long a screen waits for a report before it says that it is being prepared. */
  reportWaitMs: 60,
  /** An open screen is brought up to date when one of this many latest crawls ends, in whichever process. */
  watchedRuns: 10,
  /** Counts that take a read for each item stop here, and are shown with a plus. */
  countedItems: 1000,
  /** The sites on one page of the overview, and those looked through to find them. */
  overviewSites: 20,
  scannedSites: 500,
  /** The entries that a site's tree opens by itself. */
  treeEntries: 300,
  /** The linking pages named beside a broken link or a removed page. */
  linkingPages: 3,
  /** One screenful of a text, a source or a diff ends at whichever comes first. */
  screenLines: 1500,
  screenChars: 250_000,
  /** A longer line is shown and compared in pieces. */
  lineChars: 4000,
  /** The changes that a diff's lists of versions hold, and the other versions on each side of one that is chosen. */
  listedChanges: 2000,
  listedNeighbours: 10,
  /** The drawing of a row: so many columns of each family, with so many versions of each. */
  figureColumns: 4,
  figureVersions: 3,
  /** How much of a value is shown in a drawing or a list of rows, and in a list of cells. */
  previewChars: 120,
  cellChars: 2000,
  /** How much of a body is read for that, and for the charset that it declares. */
  decodedBytes: 64 * 1024,
  /** A page is read on the main thread only if it has at most this many versions, and none is larger than this. */
  checkedVersions: 1000,
  smallBodyBytes: 256 * 1024,
  /** The engine's cache on the main thread, and on a thread, where it must hold the blocks of large bodies. */
  cacheBytes: 8 * 1024 * 1024,
  threadCacheBytes: 24 * 1024 * 1024,
  /** The different requests that may wait in one queue, and the heap that a thread may use. */
  waitingRequests: 256,
  threadHeapMb: 1024,
  /** V8 would let each thread's newest objects take 48 MB. */
  threadYoungHeapMb: 12,
  /** How long an idle thread stays. After a large page it holds more memory, and is less likely to be needed. */
  pageThreadIdleMs: 30_000,
  listThreadIdleMs: 300_000,
  /** A larger response from a thread is sent from a temporary file. */
  heldResponseBytes: 1024 * 1024,
});
