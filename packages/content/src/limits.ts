const MIB = 1024 * 1024;

export const limits = Object.freeze({
  /** A longer URL is neither recorded nor linked to. */
  urlBytes: 8192,
  /** Text and links are read from this much of a body. Beyond it, any difference counts as a change. */
  analysedBytes: 16 * MIB,
  /** How far into a page its `<meta charset>` may be. */
  charsetBytes: MIB,
  /** A PDF that is larger, or takes longer or more memory to read, has no text and changes by its bytes. */
  pdfBytes: 64 * MIB,
  pdfMs: 20_000,
  pdfMemoryBytes: 384 * MIB,
  /** Elements nested deeper are read as siblings, as browsers do. */
  elementDepth: 512,
  /** Text and links are read from this many elements. In a page with more, any difference counts as a change. */
  elementsPerPage: 1_000_000,
  attributesPerTag: 256,
  /** The names of a page's own tags that the scanner remembers. */
  tagsCached: 500,
  /** How many unclosed elements such as `<b>` are carried on into later blocks. */
  formattingElements: 64,
  /** None is carried on once a page's tags, with those copies, are this many times as long as the page. */
  tagCharsPerChar: 8,
  /** One page's links and resources end at whichever comes first. */
  linksPerPage: 100_000,
  linkBytesPerPage: 24 * MIB,
  anchorTextChars: 500,
  textsPerLink: 20,
  titleChars: 1000,
  descriptionChars: 1000,
  alternatesPerPage: 300,
  /** A link to a longer `#fragment` is not checked. */
  fragmentChars: 500,
  /** The size of a pattern of text to ignore, once it is compiled. */
  patternSteps: 2000,
  patternsCached: 200,
  /** Each search may read to the end of the line. Matches past this many stay in the text. */
  ignoredMatchesPerLine: 200,
  /** Text with no unique line in common is shown as wholly replaced if its diff needs more edits than this. */
  diffEdits: 600,
  /** A longer stretch of replaced lines is not compared word by word. */
  wordDiffChars: 200_000,

  /** Analysis moves to other threads once there has been this much of it, and they end when idle for this long. */
  threadsAfterBytes: 256 * 1024,
  threads: 8,
  /** Bodies that come in one turn of the event loop go to a thread together, up to this size. */
  threadBatchBytes: 64 * 1024,
  threadIdleMs: 5000,

  /** A page or a stylesheet is shown up to here. Its exact bytes are served whole. */
  rewrittenBytes: 16 * MIB,
  /** The archive addresses in one page or stylesheet, together. References past that are dropped. */
  addressChars: 32 * MIB,
});
