export const limits = Object.freeze({
  /** A preview tries a rule on this many of the latest changes, or as many as it can in this time. */
  previewChanges: 300,
  previewMs: 5000,
  listedChanges: 30,
  /** An edit is recognised by this much of its text. */
  soughtChars: 40,
  /** Selectors are tried for this many elements around a line. */
  triedElements: 12,
  /** And with this many names of each. */
  triedNames: 4,
});
