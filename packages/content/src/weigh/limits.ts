export const limits = Object.freeze({
  /** A larger page is weighed without its structure, so its changes are major unless they churn or the site repeats them. */
  structuredBytes: 4 * 1024 * 1024,
  /** How much of an element's id and classes is read, and for how many the meaning is remembered. */
  nameChars: 1000,
  claimsCached: 2000,
  /** A line that is longer is prose, and never a counter, a clock or a price. */
  shortLineChars: 200,
  /** A line this short that replaces another may be a state, such as "Sold out", however often it flips. */
  stateBytes: 60,

  /** The visits whose changes count as churn, and the marks that are kept of each. */
  pastVisits: 12,
  marks: 200,
  /** A figure is a counter once it has moved at this many visits in a row before. */
  counterVisits: 2,
  /** A block comes and goes once it has done either this many times in the past visits. */
  flips: 3,

  /** The other pages of a site that are looked at, and the fewest and the share that must have a line for the site to repeat it. */
  sitePages: 6,
  /** The rows on either side of a page among which they are looked for. */
  siteRows: 30,
  repeats: 2,
  repeatShare: 0.75,
  /** A page with this share of the content of another is a copy of it. */
  copyShare: 0.8,
});
