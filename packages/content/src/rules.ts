import { createHash } from 'node:crypto';

/** Raise this whenever analysis would give other text, links or fingerprints for the same body. */
const ANALYSER_VERSION = 3;

/** The last version to find links that the one before it missed on ordinary pages. */
const LINKS_VERSION = 2;

/** The first version to read metadata and the fragments of links. */
const METADATA_VERSION = 3;

/** How a site's pages are read. */
export interface Rules {
  /** Selectors of parts whose changes do not count. Their links are still links. One that starts with `$` is a JSONPath. */
  readonly ignore?: readonly string[];
  /** Selectors of the only parts whose changes count. */
  readonly only?: readonly string[];
  /** Regular expressions for text whose changes do not count. */
  readonly ignoreText?: readonly string[];
  /** The selector of each value to follow over time, by its name. */
  readonly fields?: Readonly<Record<string, string>>;
  /** Parameters to drop from links besides the usual ones, and usual ones to keep. `*` stands for anything. */
  readonly dropParams?: readonly string[];
  readonly keepParams?: readonly string[];
}

export const isJsonPath = (selector: string): boolean => selector.trimStart().startsWith('$');

/** Names the analyser together with a set of rules. Fingerprints compare only under one name. */
export function analyserName(rules: Rules): string {
  const { ignore = [], only = [], dropParams = [], keepParams = [], ignoreText = [], fields = {} } = rules;
  const lists = [ignore, only, dropParams, keepParams];
  const named = Object.entries(fields).map((field) => JSON.stringify(field));
  // Rules that have neither keep the hash that they were stored with.
  if (ignoreText.length > 0 || named.length > 0) lists.push(ignoreText, named);
  if (lists.every((list) => list.length === 0)) return String(ANALYSER_VERSION);
  const hash = createHash('sha256').update(JSON.stringify(lists.map((list) => list.toSorted())));
  return `${ANALYSER_VERSION}+${hash.digest('hex').slice(0, 12)}`;
}

/** Whether a version was read by an earlier release, whose stored links may lack some that are found today. */
export function isOutdated({ analyser }: { readonly analyser: string }): boolean {
  return Number.parseInt(analyser, 10) < LINKS_VERSION;
}

/** Whether a version was read by a release that stored neither its metadata nor the fragments of its links. */
export function predatesMetadata({ analyser }: { readonly analyser: string }): boolean {
  return !(Number.parseInt(analyser, 10) >= METADATA_VERSION);
}
