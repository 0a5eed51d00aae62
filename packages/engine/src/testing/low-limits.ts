/** The module of limits, with thresholds so low that a few small cells take the paths that are meant for many. */
export function lowered(limits) {
  const low = {
    inlineCommitBytes: 400,
    writtenPieceBytes: 600,
    unsyncedBytes: 1200,
    packedPuts: { after: 0, chunkBytes: 200, spareChunks: 2 },
    chainedFiles: 3,
    chainedFileBytes: 1,
    deltaBytes: { least: 64, most: 4096 },
    blocksPerIndex: 6,
    mergeWidth: 4,
    movedCells: 2,
    joinedDeletions: 1,
    leastReclaimedBytes: 1,
    reclaimDelayMs: 0,
  };
  return { ...limits, tuning: { ...limits.tuning, ...low } };
}
