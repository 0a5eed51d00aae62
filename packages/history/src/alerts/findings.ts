// What two readings of a page show, in sentences: a watch that has broken, or a condition that is met.
import type { Analysis, Rules } from '@webtable/content';
import { parseNumber } from '@webtable/content/values';
import type { AlertFilter } from '../schema/alerts.ts';
import { clip } from './clip.ts';
import { limits } from './limits.ts';

export type Reading = Pick<Analysis, 'title' | 'lines' | 'fields' | 'unmatched' | 'language'>;

const NOTHING_READ: Reading = { lines: [] };

/** Part of a word, in a script that ends its words with spaces. Korean has spaces, but joins particles to its words. */
const IN_WORD =
  /(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}])[\p{L}\p{M}\p{N}]/u
    .source;
/** Matches at a place that is inside a word, or inside a number such as 5.99. */
const MID_WORD = new RegExp(`(?<=${IN_WORD})${IN_WORD}|(?<=\\d)[.,]\\d|(?<=\\d[.,])\\d`, 'uy');

const CHALLENGE =
  /checking (?:your browser|if the site connection)|enable javascript and cookies to continue|(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:a )?(?:human|not a (?:ro)?bot)|are you a (?:ro)?bot|pardon our interruption|(?:complete|solve) the (?:captcha|security check)|^just a moment\.\.\./;

const comparable = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ');

const texts = new WeakMap<Reading, string>();

function says(reading: Reading, phrase: string): boolean {
  const text = texts.get(reading) ?? comparable(reading.lines.join(' '));
  texts.set(reading, text);
  const wanted = comparable(phrase);
  const splitsWord = (index: number): boolean => {
    MID_WORD.lastIndex = index;
    return MID_WORD.test(text);
  };
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1))
    if (!splitsWord(at) && !splitsWord(at + wanted.length)) return true;
  return false;
}

/** Whether the page only asks its visitor to prove that it is no robot. */
export function isChallenge({ title = '', lines }: Reading): boolean {
  const length = lines.reduce((sum, line) => sum + line.length, 0);
  return length < limits.challengeChars && CHALLENGE.test(comparable([title, ...lines].join(' ')));
}

/**
 * Whether a reading does not show what its page says, as `other` may. A lost field alone is no sign of that, since a price
 * often goes when "Sold out" comes.
 */
export function hidesText(reading: Reading, other: Reading, rules: Rules): boolean {
  if (reading.lines.length === 0 || isChallenge(reading)) return true;
  if (lostSelectors(other, reading, rules).length === 0) return false;
  const lines = new Set(other.lines);
  return !reading.lines.some((line) => lines.has(line));
}

const textOf = ({ fields = {} }: Reading, field: string): string | undefined =>
  Object.hasOwn(fields, field) ? fields[field] : undefined;

export const hasField = (reading: Reading, field: string): boolean => textOf(reading, field) !== undefined;

function numberOf(reading: Reading, field: string): number | undefined {
  const text = textOf(reading, field);
  return text === undefined ? undefined : parseNumber(text, reading.language);
}

/** A sentence for each. A part that is ignored may come and go. */
function lostSelectors(before: Reading, now: Reading, { only = [], fields = {} }: Rules): string[] {
  const isLost = (selector: string): boolean =>
    Boolean(now.unmatched?.includes(selector) && !before.unmatched?.includes(selector));
  return [
    ...only.filter(isLost).map((selector) => `The selector "${selector}" now matches nothing.`),
    ...Object.entries(fields)
      .filter(([, selector]) => isLost(selector))
      .map(([name, selector]) => `The selector "${selector}" of the field ${name} now matches nothing.`),
  ];
}

/** Why the page can no longer be watched, if it could be before. */
export function breakage(before: Reading, now: Reading, rules: Rules): string | undefined {
  if (isChallenge(now)) return isChallenge(before) ? undefined : 'A check for robots is shown in place of the page.';
  const [{ only = [] }, lost] = [rules, lostSelectors(before, now, rules)];
  if (lost.length > 0) return lost.join(' ');
  if (now.lines.length > 0 || before.lines.length === 0) return undefined;
  return only.length > 0 ? `There is no text left in "${only.join(', ')}".` : "The page's text is gone.";
}

function fieldFinding(
  { field, above, below }: AlertFilter,
  earlier: readonly Reading[],
  now: Reading,
): string | undefined {
  if (field === undefined) return undefined;
  const before = earlier.find((reading) => hasField(reading, field)) ?? NOTHING_READ;
  const [old, text] = [textOf(before, field), textOf(now, field)];
  if (text === undefined || text === old) return undefined;
  const values = `${field} is now "${clip(text)}"${old === undefined ? '' : `, and was "${clip(old)}"`}.`;
  if (above === undefined && below === undefined) return values;
  const [from, to] = [numberOf(before, field), numberOf(now, field)];
  if (to === undefined) return from === undefined ? undefined : `${values} It no longer has a number to compare.`;
  if (above !== undefined && to > above && (from ?? above) <= above) return `${values} It has gone above ${above}.`;
  if (below !== undefined && to < below && (from ?? below) >= below) return `${values} It has gone below ${below}.`;
  return undefined;
}

/** The conditions that are met now, and were not at the last of the `earlier` readings that could show them. */
export function conditionsMet(
  filter: AlertFilter,
  earlier: readonly Reading[],
  now: Reading,
  rules: Rules,
): string | undefined {
  const { appears, vanishes } = filter;
  const before = earlier.find((reading) => !hidesText(reading, now, rules)) ?? earlier[0] ?? NOTHING_READ;
  const mayHaveVanished = vanishes && !hidesText(now, before, rules);
  const met = [
    appears && says(now, appears) && !says(before, appears) && `"${appears}" has appeared.`,
    mayHaveVanished && says(before, vanishes) && !says(now, vanishes) && `"${vanishes}" has vanished.`,
    fieldFinding(filter, earlier, now),
  ];
  return met.filter(Boolean).join(' ') || undefined;
}

/** Whether the page has what a condition is about. */
export const concerns = ({ vanishes, field }: AlertFilter, reading: Reading): boolean =>
  (vanishes !== undefined && says(reading, vanishes)) || (field !== undefined && hasField(reading, field));
