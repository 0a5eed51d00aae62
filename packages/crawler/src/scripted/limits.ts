export const limits = Object.freeze({
  surveyedBytes: 2 * 1024 * 1024,
  /** A page with this many characters of text never looks empty. */
  shellText: 500,
  /** A page with fewer that speaks of loading or of JavaScript says nothing else. */
  noticeText: 200,
  hostsInMemory: 2000,
  /** How many pages a warning names. */
  pagesNamed: 5,
});
