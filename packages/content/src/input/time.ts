import { invalid, quote } from './errors.ts';

const UNIT_MS: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
  y: 31_536_000_000,
};
const AGE =
  /^(\d+(?:\.\d+)?) ?(?:(ms)|(s)(?:ec|econds?)?|(m)(?:in|inutes?)?|(h)(?:ours?)?|(d)(?:ays?)?|(w)(?:eeks?)?|(y)(?:ears?)?)(?: ago)?$/i;
const MONTHS_AGE = /^(\d+(?:\.\d+)?) ?(m|mos?|mons?|months?)(?: ago)?$/i;
const STAMP = /^(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d{3})?$/;
const DATE =
  /^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ](\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)? ?(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?)?)?$/i;
const MONTHS = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
];

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DAY_MS = 86_400_000;

/** A length of time such as `90s`, `6h` or `7d` in milliseconds, or undefined if the text is not one. Throws for months. */
function ageMs(text: string): number | undefined {
  const [, amount, ...units] = AGE.exec(text) ?? [];
  const [, months, name] = MONTHS_AGE.exec(text) ?? [];
  if (months && name !== 'm')
    throw invalid(
      `${quote(text)} is ambiguous. Write ${months}m for minutes or, since months differ in length, days such as ${Math.round(Number(months) * 30)}d.`,
    );
  const unit = units.find(Boolean)?.toLowerCase();
  return unit ? Math.round(Number(amount) * (UNIT_MS[unit] as number)) : undefined;
}

export function parseAgeMs(text: string): number {
  const ms = ageMs(text.trim());
  if (!ms || !Number.isSafeInteger(ms * 1000))
    throw invalid(`${quote(text)} is not a length of time such as 30m, 6h or 7d.`);
  return ms;
}

/** The shortest spelling that `parseAgeMs` reads back. */
export function formatAge(ms: number): string {
  const [unit, size] = Object.entries(UNIT_MS).findLast(([name, each]) => name !== 'w' && ms % each === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

const placeIn = (names: readonly string[], start = ''): number =>
  start.length < 3 ? -1 : names.findIndex((name) => name.startsWith(start.toLowerCase()));

const dateOf = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

/** "Sat, 1st June 2024", "Jun 1, 2024" and "June 2024" in digits, year first. Without a year, it is the latest so far. */
function withMonthNumber(text: string, nowMs: number): string {
  const plain = text
    .replace(/^([a-z]+),? /i, (all, name) => (placeIn(WEEKDAYS, name) < 0 ? all : ''))
    .replace(/(?<=\d)(?:st|nd|rd|th)\b(?: of)?/i, '');
  const [, dayBefore, name, dayAfter, year, rest = ''] =
    /^(?:(\d\d?)\.?[ -])?([a-z]{3,})\.?(?: (\d\d?))?(?:,?[ -](\d{4}))?(?:,?( \d.*))?$/i.exec(plain) ?? [];
  const [month, day] = [placeIn(MONTHS, name), dayBefore ?? dayAfter];
  // In "15 Apr 25" the last number could be a year, a day or an hour.
  if (month < 0 || (dayBefore && dayAfter) || (!year && rest && !rest.includes(':'))) return text;
  const thisYear = new Date(nowMs).getUTCFullYear();
  const latest = Date.UTC(thisYear, month, Number(day ?? 1)) > nowMs ? thisYear - 1 : thisYear;
  return [year ?? latest, month + 1, day].filter(Boolean).join('-') + rest;
}

/** "today", "yesterday 14:00", "last Monday", "this month" and "last year" in digits, year first. */
function withoutWords(text: string, nowMs: number): string {
  const [, which = '', word = '', rest = ''] =
    /^(?:(this|last) )?([a-z]+),?( \d\d?:.*)?$/.exec(text.toLowerCase()) ?? [];
  const [now, back] = [new Date(nowMs), Number(which === 'last')];
  if (which && word === 'year') return `${now.getUTCFullYear() - back}${rest}`;
  if (which && word === 'month')
    return dateOf(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back)).slice(0, 7) + rest;
  const weekday = placeIn(WEEKDAYS, word);
  const days =
    weekday < 0 ? ['today', 'yesterday'].indexOf(which + word) : (now.getUTCDay() - weekday + 7) % 7 || 7 * back;
  return days < 0 || which === 'this' ? text : dateOf(nowMs - days * DAY_MS) + rest;
}

/** "this week" and "last week", which start on a Monday. */
function weekOf(text: string, nowMs: number): [start: number, end: number] | undefined {
  if (!/^(?:this|last) week$/i.test(text)) return undefined;
  const back = ((new Date(nowMs).getUTCDay() + 6) % 7) + (/^last/i.test(text) ? 7 : 0);
  const monday = Math.floor(nowMs / DAY_MS) - back;
  return [monday * DAY_MS * 1000, (monday + 7) * DAY_MS * 1000];
}

function utcMs([year = 0, month = 1, day = 1, hour = 0, minute = 0, second = 0]: readonly number[]): number {
  return Date.UTC(year, month - 1, day, hour, minute, second);
}

/** The first microsecond of the last unit stated, and the first one after it. */
function boundsOf(text: string, nowMs: number): [start: number, end: number] | undefined {
  const digits = withMonthNumber(withoutWords(text, nowMs), nowMs);
  const [, ...parts] = STAMP.exec(digits) ?? DATE.exec(digits) ?? [];
  const [fraction, sign, zoneHours = 0, zoneMinutes = 0] = parts.slice(6);
  const fields = parts.slice(0, 6).filter(Boolean).map(Number);
  const date = new Date(utcMs(fields));
  // A date such as 30 February rolls over, and then differs from what was typed.
  const real = date.toISOString().split(/\D/).map(Number);
  if (fields.length === 0 || fields.some((field, index) => field !== real[index])) return undefined;
  const zoneMs = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * 60_000;
  const start = (date.getTime() - zoneMs) * 1000;
  if (!fraction) return [start, (utcMs(fields.with(-1, (fields.at(-1) as number) + 1)) - zoneMs) * 1000];
  const micros = Number(fraction.slice(0, 6).padEnd(6, '0'));
  return [start + micros, start + micros + 10 ** Math.max(0, 6 - fraction.length)];
}

/** A date such as 03/04/2025 is refused even where only one order fits, so that a script does not work on some days only. */
function yearLastError(typed: string): Error | undefined {
  const [, first, second, digits] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b/.exec(typed.trim()) ?? [];
  if (!digits) return undefined;
  const year = digits.padStart(4, '20');
  const readings = [
    [first, second],
    [second, first],
  ].flatMap(([day, month]) => {
    const name = MONTHS[Number(month) - 1];
    return name && boundsOf(`${year}-${month}-${day}`, 0)
      ? `${Number(day)} ${name.charAt(0).toUpperCase()}${name.slice(1, 3)} ${year}`
      : [];
  });
  if (readings.length === 0) return undefined;
  const choices = [...new Set(readings)].join(' or ');
  return invalid(`${quote(typed)} is not read, since such dates may put the day or the month first. Write ${choices}.`);
}

const clamp = (time: number): number => Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, time));

/**
 * Reads an ISO time, a date, a word such as "yesterday", a Wayback stamp or an age, as UTC unless it names a zone. `edge` picks the first or the
 * last microsecond of the last unit stated, so `2024` is all of that year.
 */
export function parseTime(typed: string, edge: 'start' | 'end', now: number = Date.now() * 1000): number {
  const text = typed
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/ at (?=\d)/i, ' ');
  const age = /^now$/i.test(text) ? 0 : ageMs(text.replace(/^an? /i, '1 '));
  if (age !== undefined) return clamp(now - age * 1000);
  const bounds = weekOf(text, now / 1000) ?? boundsOf(text, now / 1000);
  if (bounds) return clamp(edge === 'start' ? bounds[0] : bounds[1] - 1);
  throw (
    yearLastError(typed) ??
    invalid(`${quote(typed)} is not a time such as 2024-06-30, 30 Jun 2024 12:00, yesterday or 7d.`)
  );
}

/** ISO 8601 in UTC, with milliseconds. */
export function formatTime(time: number): string {
  return new Date(Math.floor(time / 1000)).toISOString();
}

/** The 14 digits of a Wayback URL. */
export function formatStamp(time: number): string {
  return formatTime(time).replace(/\D/g, '').slice(0, 14);
}
