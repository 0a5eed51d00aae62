import { WebtableError } from './errors.ts';

const KIB = 1024;
const MIB = 1024 * KIB;

/** The largest sizes accepted. Anything larger is refused with `TOO_LARGE` before a byte is written. */
export const limits = Object.freeze({
  rowKeyBytes: 16 * KIB,
  /** Also the limit of an index key. The parts of a tuple count together. */
  qualifierBytes: 16 * KIB,
  valueBytes: 128 * MIB,
  /** The keys and values of one write or batch. */
  batchBytes: 256 * MIB,
  blockBytes: 16 * MIB,
  /** The changes that one watcher may leave unread. */
  watchBytes: 64 * MIB,
});

export const defaults = Object.freeze({
  memtableBytes: 24 * MIB,
  cacheBytes: 32 * MIB,
  inlineMergeBytes: 16 * MIB,
  blockBytes: { none: 4 * KIB, deflate: 32 * KIB, brotli: 256 * KIB },
  localIndex: { maxStalenessMs: 5000, maxBytes: 64 * MIB },
});

export const tuning = Object.freeze({
  /** How long engine work may hold the event loop before it lets other work in. */
  sliceMs: 2,
  /** One page of a read ends at whichever comes first. */
  pageColumns: 512,
  pageBytes: MIB,
  /** Heap that a mutation costs as objects, beyond its key and value, with the slack that the garbage collector leaves. */
  entryOverheadBytes: 300,
  /** What a cell costs in a memtable, beyond its bytes in the log and a second copy of its key. */
  cellOverheadBytes: 48,
  /** Writes share a log frame until it is this large. */
  groupBytes: 4 * MIB,
  /** A copy writes this many cells at once, or `groupBytes` if that is less. */
  copiedCells: 4000,
  /** A reset of the clock moves this many cells at once, or `groupBytes` if that is less. */
  movedCells: 1000,
  /** A shorter log is quicker to replay than to turn into files at `close`. */
  keptLogBytes: 64 * KIB,
  /** `close` waits for compactions up to this size, and abandons larger ones. */
  closingCompactionBytes: 16 * MIB,
  /** A batch's puts to a table are packed `after` this many, in chunks of which some are kept for the next batch. */
  packedPuts: { after: 32, chunkBytes: 128 * KIB, spareChunks: 16 },
  /** A larger commit is written by the thread pool. */
  inlineCommitBytes: 256 * KIB,
  /** A sorted file is written in pieces of this size, and a sync is begun whenever this much more has been written. */
  writtenPieceBytes: MIB,
  unsyncedBytes: 8 * MIB,
  /** How long a flushed memtable's buffer is kept for the next one. */
  spareBufferMs: 1000,
  /** A call that blocks for this long, and a millisecond more for so many bytes, is slow. A page takes many reads. */
  slowReadMs: 1,
  slowWriteMs: 4,
  slowDiskBytesPerMs: 128 * KIB,
  /** Up to this many files of at least `chainedFileBytes` count as one, if their keys do not overlap. */
  chainedFiles: 64,
  chainedFileBytes: MIB,
  /** The sizes of value that may be stored as their difference from a newer version. */
  deltaBytes: { least: KIB, most: 16 * MIB },
  /** A flush makes none of a larger value, since it runs on the main thread and making one cannot pause. */
  flushedDeltaBytes: 2 * MIB,
  /** A compressed block ends after this many of a column's newest versions. */
  versionsBesideNewest: 50,
  /** Kept for each level of compression. Each holds about 330 KB. */
  idleDeflateStreams: 16,
  blocksPerIndex: 128,
  mergeWidth: 6,
  concurrentCompactions: 2,
  /** With this many files a family is merged whatever their sizes, and with `stallFiles` writers wait. */
  crowdedFiles: 16,
  stallFiles: 24,
  /** A read that steps over this many deletions in a row has them joined into one. */
  joinedDeletions: 8,
  /** A store is merged whole once half of it is deleted, if that frees this much. */
  leastReclaimedBytes: 256 * KIB,
  /** How long after a deletion that is looked into. It may take a flush, and so discard a log that is being watched. */
  reclaimDelayMs: 1000,
  /** How often a read-only opener looks for changes while something watches. */
  watchPollMs: 20,
  /** How often a read looks whether any of the opener's files has been replaced. */
  replacementCheckMs: 250,
  /** Likewise for appends to the log. It is less than it takes to restore a directory. */
  replacementCheckOnAppendMs: 0.1,
  /** How long a rename is tried again while another program has the file open, and the longest pause between tries. */
  renameRetryMs: 10_000,
  renamePauseMs: 20,
  localIndex: {
    /** A sharded cluster's changes take most of this to arrive. */
    leastStalenessMs: 1000,
    /** Heap that a copied cell costs beyond its key and value. */
    cellOverheadBytes: 96,
    /** The columns of each store that are searched for expired versions, a few times a second. */
    sweptColumns: 512,
    /** A lookup compares up to this many entries with the rows that its process has just written. */
    checkedEntries: 1024,
    /** The pause before a lost copy is loaded again, which doubles with each failure. */
    retryMs: { least: 250, most: 4000, mostIfTooLarge: 60_000 },
  },
});

export function checkSize(what: string, bytes: number, limitBytes: number): void {
  if (bytes > limitBytes) {
    throw new WebtableError('TOO_LARGE', `${what} of ${bytes} bytes is over the limit of ${limitBytes} bytes.`);
  }
}
