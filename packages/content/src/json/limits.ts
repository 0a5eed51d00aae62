export const limits = Object.freeze({
  /** JSON that is nested deeper, or whose lines would be more or longer in all, is read as plain text. */
  depth: 256,
  lines: 1_000_000,
  chars: 48 * 1024 * 1024,
  /** A longer value is not used to name an item of an array. */
  labelChars: 80,
  pathChars: 1000,
  /** A JSONPath may take this many steps in one body, and this many more for each of the body's characters. */
  pathSteps: 200_000,
  pathStepsPerChar: 2,
});
