import { COMMON_SCALES, type Conventions, conventionsOf } from './conventions.ts';
import { CURRENCY } from './currency.ts';

/** Longer text is prose, and a number in it is not its value. */
const MAX_CHARS = 200;

const CURRENCY_BEFORE = new RegExp(`\\p{Lu}{0,2}${CURRENCY} ?$`, 'u');
const CURRENCY_AFTER = new RegExp(`^(?:[.,]-+)? ?(?:[\\p{L}.]+ )?${CURRENCY}`, 'u');

/** Digits with the marks between them. A space or an apostrophe counts only before a group of three. */
const DIGITS = /(?:(?<![\p{L}\d.,])[.,])?\d+(?:[.,٫]\d+|[ '](?:\d{3})(?!\d))*/u;
/** In threes, or as in India. */
const GROUPED = /^(?:[1-9]\d{0,2}(?:([., '])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})$/;
/** What a price is for, as in "£2 per 100 g". */
const PER_UNIT = /(?:\/|\b(?:per|pro|par|por|for)\b)[^\p{Sc}]*$/iu;

const MARKS: Readonly<Record<string, string>> = {
  '，': ',',
  '．': '.',
  '٬': "'",
  '’': "'",
  ʼ: "'",
  '（': '(',
  '）': ')',
};

/** Unicode keeps each script's digits in a row from zero, and some of those rows adjoin. */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) as number;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return (code - first) % 10;
}

function normalise(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Nd}/gu, (digit) => String(digitValue(digit)))
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/\s+/g, ' ')
    .replace(/[^ -~]/g, (mark) => MARKS[mark] ?? mark)
    .trim();
}

/** As JavaScript writes it. `groups` says whether a lone mark before three digits parts thousands, if that is known. */
function plainDigits(digits: string, groups: (mark: string) => boolean | undefined): string | undefined {
  const ungrouped = (whole: string): string => whole.replace(/\D/g, '');
  const [, whole = '', mark = '', fraction] = /^(.*)([.,٫])(\d+)$/.exec(digits) ?? [];
  if (GROUPED.test(digits)) {
    const isGrouped = /^\d+$/.test(whole) ? groups(mark) : true;
    if (isGrouped !== false) return isGrouped ? ungrouped(digits) : undefined;
  }
  if (!fraction) return /^\d+$/.test(digits) ? digits : undefined;
  const isWhole = /^\d*$/.test(whole) || (GROUPED.test(whole) && !whole.includes(mark));
  return isWhole ? `${ungrouped(whole)}.${fraction}` : undefined;
}

/** The power of ten that the word after a number stands for. Undefined if it may be a unit instead, as in "5m". */
function powerOf(after: string, isMoney: boolean, conventions: Conventions | undefined): number | undefined {
  const [, space, word = ''] = /^( ?)([千천]?[万萬만億亿억]|[千천]|[\p{L}\p{M}]+)/u.exec(after) ?? [];
  const scaleOf = (name: string): number | undefined => conventions?.scales.get(name) ?? COMMON_SCALES.get(name);
  if (/^[千천]./.test(word)) return 3 + (scaleOf(word.slice(1)) as number);
  const power = scaleOf(word.toLowerCase());
  if (power === undefined) return 0;
  if (/^[a-z]$/i.test(word)) {
    // "T-shirt", "b/w" and "B&B" are words of their own, but "£50k/year" has a scale.
    const isWordEnd = !/^(?:[-&'+]|\/\p{L}(?!\p{L})|\.\p{L})/u.test(after.slice(`${space}${word}`.length));
    if (!space) return isWordEnd && (isMoney || /^[kKM]$/.test(word)) ? power : undefined;
    // Apart from the digits it is a unit, as in "€ 12 t". But "£12 M" and "1,2 M €" may well be millions.
    return isWordEnd && (/^[kKM]$/.test(word) || (isMoney && /^[mB]$/.test(word))) ? undefined : 0;
  }
  const next = /^ ?[\p{L}.]+ (\p{L}{2,})/u.exec(after)?.[1];
  if (next && (scaleOf(next.toLowerCase()) || /^mill/i.test(next))) return undefined;
  return power;
}

/** Undefined for a dash that may be a hyphen, as in "A-4". */
function signOf(before: string): number | undefined {
  const rest = before.replace(CURRENCY_BEFORE, '');
  if (!/- ?$/.test(rest)) return 1;
  const lead = rest.replace(/- ?$/, '');
  if (lead === '' || CURRENCY_BEFORE.test(lead) || /[:(=] ?$/.test(lead)) return -1;
  if (!lead.endsWith(' ')) return undefined;
  // A dash with a space on each side is punctuation.
  return rest.endsWith(' ') ? 1 : -1;
}

/**
 * The one number that a short text states, in any script and with any currency or unit. `language` is the page's, and
 * decides whether "1.200" has thousands or decimals. Undefined if the text has no number, has several, or could be read
 * in two ways.
 *
 * @example
 * parseNumber('£1,200.00'); // 1200
 * parseNumber('1.200', 'de'); // 1200
 * parseNumber('Was £10, now £8'); // undefined
 */
export function parseNumber(text: string, language?: string): number | undefined {
  if (text.length > MAX_CHARS) return undefined;
  const plain = normalise(text);
  if (/^-?\d(?:\.\d+)?e[+-]?\d{1,2}$/i.test(plain)) return Number(plain);
  const found = DIGITS.exec(plain);
  if (!found) return undefined;
  const [before, after] = [plain.slice(0, found.index), plain.slice(found.index + found[0].length)];
  const [leads, trails] = [CURRENCY_BEFORE.test(before.replace(/-$/, '')), CURRENCY_AFTER.test(after)];
  const isMoney = leads || trails;
  if (/\d/.test(isMoney ? after.replace(PER_UNIT, '') : after)) return undefined;
  // A fraction or raised cents, a minus sign at the end, and an accountant's brackets.
  if (/^[ .,]?\p{No}|^-(?!\p{L})/u.test(after)) return undefined;
  if (/^\(.*\)$/.test(plain) && (isMoney || /[.,]\d\d$/.test(found[0]))) return undefined;

  const conventions = conventionsOf(language);
  const power = powerOf(after, isMoney, conventions);
  const digits = plainDigits(found[0], (mark) => {
    if (/^[.,]-/.test(after)) return true;
    if (conventions) return mark !== conventions.decimalMark;
    // Where the currency comes first, a comma parts thousands, and where it comes last, a dot does.
    return (mark === ',' ? leads && !before.endsWith(' ') : trails && power === 0) || undefined;
  });
  const sign = signOf(before);
  if (digits === undefined || power === undefined || sign === undefined) return undefined;
  const number = Number(`${digits}e${power}`);
  return number > Number.MAX_SAFE_INTEGER ? undefined : number && sign * number;
}
