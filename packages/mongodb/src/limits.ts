const KIB = 1024;
const MIB = 1024 * KIB;

export const limits = Object.freeze({
  /** How long a call goes on trying while the cluster has no router or no primary. */
  retryMs: 60_000,
  retryPauseMs: 250,
  /** A transaction that holds others up and has been silent for this long is ended, since its process may be dead. */
  silentTransactionMs: 3000,
  /** How long a router has to answer, and how long a write waits for the members that its consistency names. */
  connectMs: 5000,
  replicationMs: 10_000,
  connections: 16,

  /** How much of a row's key is in the shard key. */
  shardKeyBytes: 128,
  /** A value up to this size comes with its key. A larger one is fetched only if its version is chosen. */
  smallValueBytes: 4 * KIB,
  /** A larger value is stored in parts of this size, ahead of its transaction. */
  partBytes: MIB,
  /** In a write larger than `groupBytes`, so is any value above this size. */
  crowdedValueBytes: 32 * KIB,
  /** Parts whose write has not committed in this time are given up. */
  abandonedPartsMs: 86_400_000,

  /** Waiting writes share a transaction until it has this many mutations or bytes. */
  groupMutations: 4000,
  groupBytes: 8 * MIB,
  /** One statement names keys up to whichever comes first. */
  statementKeys: 5000,
  statementSpans: 100,
  statementBytes: 2 * MIB,
  /** A statement about more rows than this asks every shard. */
  listedPlaces: 8,
  /** The most shares that a counter has. It is part of the stored format. */
  shares: 64,
  /** The gates of one process, how soon it opens the next, and how soon it replaces one once it has them all. */
  gates: 16,
  nextGateMs: 1000,
  replaceGateMs: 30_000,
  /** How long `close` goes on with housekeeping, which `compact` can do later. */
  closingMs: 10_000,
  /** About how many cells of each family `deleteRows` takes in one transaction. */
  deletedCells: 5000,
  /** How long at most reads wait for the query before theirs to be answered, so that more of them share one. */
  gatherReadsMs: 50,
  /** The documents that one query asks for. */
  queryDocuments: 1024,
  /** The documents from which the sizes of families are estimated. */
  sampledDocuments: 1000,

  /** The columns that are remembered as written, and as having versions to remove, and how often those are removed. */
  sweptColumns: 10_000,
  sweepMs: 2000,

  /** Larger values are not packed. */
  packedValueBytes: 8 * MIB,
  /** How much of the values packing and `check` read at once. */
  heldValueBytes: 4 * MIB,
  /** A read applies at most this many deltas to reach a version. */
  chainedDeltas: 32,
  /** A write waits for its values to be compressed, while packing takes its time. */
  brotliQuality: { writing: 2, packing: 6 },

  /** While something watches: how often every shard is asked for its time, and how long a stream waits for events. */
  watchBeatMs: 250,
  watchPollMs: 200,
  /** A watcher gives up on a transaction whose other events have not come by this much later in the stream. */
  unfinishedTransactionSeconds: 120,
  /** How many problems `check` spells out. */
  listedProblems: 100,

  /** How often an opener looks for a change of schema, and how long the others wait for one that has fallen silent. */
  heartbeatMs: 1000,
  leaseMs: 15_000,

  /** For the local cluster. */
  localShards: 8,
  localStartMs: 120_000,
  memberAnswerMs: 5000,
  localElectionMs: 3000,
  localCacheGigabytes: 0.5,
  localOplogMegabytes: 1024,
  localJournalMs: 5,
  localChunkMegabytes: 2,
});
