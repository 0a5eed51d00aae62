const MIB = 1024 * 1024;

export const limits = Object.freeze({
  /** How many failed visits in a row make a page blocked or unreachable. */
  failuresReported: 3,

  /** Pages that are recorded at once share a batch up to this size. */
  groupBytes: 4 * MIB,
  /** A batch waits this many turns of the event loop, or until it has this many pages. */
  groupTurns: 6,
  groupPages: 16,

  /** Work on a page's whole history commits at this size. Each cell counts as its bytes plus the overhead. */
  pageWriteBytes: 2 * MIB,
  cellOverheadBytes: 300,
  /** Derived data is written in batches that end at whichever comes first. */
  derivedBatchWrites: 1000,
  derivedBatchBytes: 4 * MIB,
  /** The texts held between `record` and `updateDerived`: how many, and their size in memory and in a temporary file. */
  recentTexts: 20_000,
  recentTextBytes: 4 * MIB,
  recentTextFileBytes: 256 * MIB,
  /** They are let go if that file is neither written nor read for this long. */
  recentTextIdleMs: 2 * 60_000,
  /** @deprecated Has no effect: `recentTexts` bounds what the texts cost beyond their bytes. */
  recentTextOverheadBytes: 400,

  /** The pages that an entry of the feed names by itself, and how many of the rest are stored in one cell. */
  feedSample: 5,
  feedRun: 1000,
  /** A change is in at most this many entries for major edits that it shares with other pages. */
  feedSharedEdits: 3,
  /** Entries and changes held while grouping, where a change counts once for each edit. Past either, the entries that have waited longest are ended. */
  feedOpenEntries: 50_000,
  feedOpenChanges: 500_000,
  /** The edits of changes that are weighed with an earlier one of their page, and held until their turn. */
  feedEditsAhead: 50_000,
  /** The changes that are read at once, and weighed in the order of their rows. */
  feedWeighedTogether: 10_000,
  /** The entries that one page of the feed looks through. */
  feedScan: 10_000,
  /** The minor entries that a fold counts, and those that it shows. */
  foldCounted: 1000,
  foldShown: 5,
  /** The feed of a place with fewer changed pages than this is read from their own rows. */
  feedMergedPages: 100,
  /** What an entry shows of an edit: so many passages, of so many runs, of so many characters. */
  passages: 4,
  editsKept: 40,
  passageRuns: 24,
  runChars: 400,

  /** A longer word is indexed and found by its start. */
  wordChars: 64,
  queryChars: 1000,
  queryWords: 64,
  /** What searches have loaded of the documents is kept for the next one, up to this size. */
  keptDocumentBytes: 48 * MIB,
  /** The index is built in memory until any of these is reached, and then stored as a segment. */
  segmentWords: 1_000_000,
  segmentDistinctWords: 200_000,
  segmentBytes: 8 * MIB,
  documentOverheadBytes: 160,
  /** On a cluster, processes share a round of indexing in tasks of this many pages. */
  indexTaskPages: 500,
  /** Segments are not merged into one larger than this. */
  mergedSegmentBytes: 64 * MIB,
  /** The pending pages, with those that they link to, whose row keys are held at once. */
  indexRoundPages: 50_000,
  indexRoundBytes: 16 * MIB,
  /** How many of a page's notes are read together with its row key. */
  notesAtOnce: 4,
  /** The distinct texts of links to one page that are read, and how many of the most used are indexed. */
  anchorTextsRead: 100_000,
  anchorTextsIndexed: 2000,
  /** Once this many notes have been dealt with, the table of pending work is compacted. */
  deletedNotes: 5000,

  /** The changes in a webhook's message end at whichever comes first. */
  webhookChanges: 1000,
  webhookBytes: 1_000_000,
  webhookDiffChars: 20_000,
  webhookTimeoutMs: 15_000,
  webhookAttempts: 3,

  /** A clock may be set back by this much without notice. */
  clockSlackMs: 5 * 60_000,
  /** The visits dated in the future whose servers are asked what the time really was. */
  clockSamples: 50,
  /** The pages that a message about failed or damaged ones names. */
  namedPages: 20,

  /** Options for `open` in a program that records. The cache holds what a revisit reads of about 15,000 small pages. */
  engine: { memtableBytes: 16 * MIB, cacheBytes: 24 * MIB, inlineMergeBytes: 256 * MIB },

  /** How long the sites are cached before looking for edits by others. */
  sitesTrustedMs: 1000,

  /** How many captures an import has under way in a directory, so that other threads read some while it stores others. */
  importedAtOnce: 16,
  /**
   * An import of at least this size compacts a table if this share of it is loosely stored. It rewrites no more than so
   * many bytes of the table, and so many more for each that it added.
   */
  importCompaction: { leastBytes: 32 * 1024, looseShare: 0.15, rewrittenBytes: 64 * MIB, rewrittenPerByte: 20 },

  /** On a cluster: how many pages are read or imported at once. */
  pagesAtOnce: 64,
  /** For work that reads whole bodies, whatever their size. */
  bodiesAtOnce: 8,
  /** What is read ahead of one page. */
  aheadBytes: 1024 * 1024,
  /** How long the holder of the lease on derived data may be silent before another takes over, and how often others look. */
  leaseMs: 15_000,
  leasePollMs: 200,
});
