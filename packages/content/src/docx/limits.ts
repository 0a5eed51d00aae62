const MIB = 1024 * 1024;

export const limits = Object.freeze({
  /** A document with more files, or more XML in the parts that hold its text, has no text and changes by its bytes. */
  files: 10_000,
  xmlBytes: 48 * MIB,
  /** Word's own limit for a table. */
  columns: 63,
});
