// What two readings of a page show, in sentences: a watch that has broken, or a condition that is met.
import type { Analysis, Rules } from '@webtable/content';
import { parseNumber } from '@webtable/content/values';
import type { AlertFilter } from '../schema/alerts.ts';
import { clip } from './clip.ts';

export type Reading = Pick<Analysis, 'lines' | 'fields' | 'unmatched' | 'language'>;

export const NOTHING_READ: Reading = { lines: [] };

const comparable = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ');

const texts = new WeakMap<Reading, string>();

function says(reading: Reading, phrase: string): boolean {
  const text = texts.get(reading) ?? comparable(reading.lines.join(' '));
  texts.set(reading, text);
  return text.includes(comparable(phrase));
}

const textOf = ({ fields = {} }: Reading, field: string): string | undefined =>
  Object.hasOwn(fields, field) ? fields[field] : undefined;

function numberOf(reading: Reading, field: string): number | undefined {
  const text = textOf(reading, field);
  return text === undefined ? undefined : parseNumber(text, reading.language);
}

/** Why the page can no longer be watched, if it could be before. A part that is ignored may come and go. */
export function breakage(before: Reading, now: Reading, { only = [], fields = {} }: Rules): string | undefined {
  const isLost = (selector: string): boolean =>
    Boolean(now.unmatched?.includes(selector) && !before.unmatched?.includes(selector));
  const lost = [
    ...only.filter(isLost).map((selector) => `The selector "${selector}" now matches nothing.`),
    ...Object.entries(fields)
      .filter(([, selector]) => isLost(selector))
      .map(([name, selector]) => `The selector "${selector}" of the field ${name} now matches nothing.`),
  ];
  if (lost.length > 0) return lost.join(' ');
  if (now.lines.length > 0 || before.lines.length === 0) return undefined;
  return only.length > 0 ? `There is no text left in "${only.join(', ')}".` : "The page's text is gone.";
}

function fieldFinding({ field, above, below }: AlertFilter, before: Reading, now: Reading): string | undefined {
  if (field === undefined) return undefined;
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

/** The conditions that are met now, and were not before. */
export function conditionsMet(filter: AlertFilter, before: Reading, now: Reading): string | undefined {
  const { appears, vanishes } = filter;
  const met = [
    appears && says(now, appears) && !says(before, appears) && `"${appears}" has appeared.`,
    vanishes && says(before, vanishes) && !says(now, vanishes) && `"${vanishes}" has vanished.`,
    fieldFinding(filter, before, now),
  ];
  return met.filter(Boolean).join(' ') || undefined;
}

/** Whether the page has what a condition is about. */
export const concerns = ({ vanishes, field }: AlertFilter, reading: Reading): boolean =>
  (vanishes !== undefined && says(reading, vanishes)) || (field !== undefined && textOf(reading, field) !== undefined);
