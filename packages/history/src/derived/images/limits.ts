export const limits = Object.freeze({
  /** An image that differs at more visits in a row than this is made anew each time, and is no longer reported. */
  streak: 2,
  /** Nor is a picture that the image has had this often among its last versions, as when servers take turns. */
  returns: 2,
  recentVersions: 20,
  /** A page's images that are replaced within this time, and between the same two visits to it, are one change. */
  togetherMicros: 3600 * 1e6,
  imagesPerChange: 1000,
  /** How many noted rows are told apart as images and pages in one read. */
  rowsAtOnce: 500,
});
