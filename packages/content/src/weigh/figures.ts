// What the numbers in a short line are: a price, a year of copyright, or something that merely counts.
import { hasCurrency } from '../values/index.ts';
import { limits } from './limits.ts';
import { withoutAges, withoutDateNames } from './times.ts';

const PRICE_WORDS =
  /\p{Sc}(?!\.)|price|cost|fee\b|fare\b|rate\b|amount|stock|preis|prix|tarif|precio|prezzo|preço|prijs|cena|цена/iu;
const VISIT_WORDS = /visitor|visited|view(?:s|ed|ing)|\bhits\b|online|besucher|aufrufe|visit(?:eur|ante|as)/i;

const COPYRIGHT = /(?:©|copyright)\D{0,40}\d{4}|\(c\) \d{4}|\d{4}\D{0,40}©/i;

/** A UUID, a number, or a token that has a digit in it. */
const FIGURE =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z\d])(?=[a-z]*\d)[a-z\d]+(?:[.,:/-][a-z]*\d[a-z\d]*)*/gi;

export const isShort = (text: string): boolean => text.length <= limits.shortLineChars;

export const isCopyright = (text: string): boolean =>
  text.length <= 2 * limits.shortLineChars && COPYRIGHT.test(text.slice(0, limits.shortLineChars));

export const hasPrice = (text: string): boolean => isShort(text) && hasCurrency(text);

export const namesPrice = (text: string): boolean => PRICE_WORDS.test(text) || hasCurrency(text);

/** Whether a line is a sentence, whose numbers someone chose. */
export const isSentence = (text: string): boolean => /[.!。]$/.test(text) && Buffer.byteLength(text) > 20;

export const namesVisits = (text: string): boolean => VISIT_WORDS.test(text);

/** The line with its figures and dates masked, so that two readings of one counter or clock are equal. */
export function shapeOf(text: string): string {
  const masked = isShort(text) ? withoutAges(text).replace(FIGURE, '#') : text;
  return masked === text ? text : withoutDateNames(masked);
}

/** A figure that differs between two lines of one shape. */
export interface Move {
  readonly from: string;
  readonly to: string;
  readonly isMoney: boolean;
  /** Set if it is followed by a unit as short as a page takes to make. */
  readonly isDuration: boolean;
}

export function movesBetween(before: string, after: string): Move[] {
  const old = before.match(FIGURE) ?? [];
  const figures = Array.from(after.matchAll(FIGURE));
  return figures.flatMap(({ 0: to, index }, place) => {
    const from = old[place] ?? '';
    if (from === to) return [];
    const [left, right] = [after.slice(Math.max(0, index - 6), index), after.slice(index + to.length)];
    // The groups of "12 990 Ft" are figures of their own.
    const near = `${left.replace(/^.*\d(?! $)/, '')}${to}${/^(?: \d{3})*\D{0,6}/.exec(right)?.[0]}`;
    return [
      {
        from,
        to,
        isMoney: hasCurrency(near),
        isDuration: /\d ?(?:m?s|secs?|seconds)\b/.test(`${to}${right.slice(0, 9)}`),
      },
    ];
  });
}

/** An id or a time in seconds since 1970, which nobody reads. */
export const isToken = ({ to }: Move): boolean => /^[^.,]{9}/.test(to);

/** Not money, a measurement, a version, a count that reaches or leaves zero, or a small one that leaps. */
export function isCount({ from, to, isMoney, isDuration }: Move): boolean {
  if (isMoney || from === '0' || to === '0') return false;
  if (isDuration) return true;
  if (/^v?\d{1,6}(?:[.,]\d+)+$/.test(to)) return /^\d{1,3}(?:[.,]\d{3})+$/.test(to);
  return !(Number(from) < 10 && Number(to) > 10 * Number(from));
}
