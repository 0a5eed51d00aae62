export const cdxLimits = Object.freeze({
  /** A negative `limit` and `closest` hold their rows in memory, to put them in order. */
  heldRows: 100_000,
  /** `pageSize` counts blocks of this many lines, as at the Wayback Machine. */
  blockLines: 3000,
  /** Rows are read and filtered in batches that grow to this size. */
  batchRows: 256,
  /** How long the filters may take over one batch, during which no other request is answered. */
  filterMs: 150,
  /** How many times `filter` and `collapse` may each be given. */
  repeats: 32,
});
