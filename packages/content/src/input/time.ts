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

/** "1 June 2024", "Jun 1, 2024" and "June 2024" in digits, year first. */
function withMonthNumber(text: string): string {
  const [, dayBefore, name = '', dayAfter, year, rest = ''] =
    /^(?:(\d\d?)[ -])?([a-z]{3,})\.?[ -](?:(\d\d?),? )?(\d{4})(?:,?( .*))?$/i.exec(text) ?? [];
  const month = MONTHS.findIndex((each) => each.startsWith(name.toLowerCase()));
  return year && month >= 0 ? [year, month + 1, dayBefore ?? dayAfter].filter(Boolean).join('-') + rest : text;
}

function utcMs([year = 0, month = 1, day = 1, hour = 0, minute = 0, second = 0]: readonly number[]): number {
  return Date.UTC(year, month - 1, day, hour, minute, second);
}

/** The first microsecond of the last unit stated, and the first one after it. */
function boundsOf(text: string): [start: number, end: number] | undefined {
  const [, ...parts] = STAMP.exec(text) ?? DATE.exec(withMonthNumber(text)) ?? [];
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

const clamp = (time: number): number => Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, time));

/**
 * Reads an ISO time, a date, a Wayback stamp or an age, as UTC unless it names a zone. `edge` picks the first or the
 * last microsecond of the last unit stated, so `2024` is all of that year.
 */
export function parseTime(typed: string, edge: 'start' | 'end', now: number = Date.now() * 1000): number {
  const text = typed.trim();
  const age = /^now$/i.test(text) ? 0 : ageMs(text);
  if (age !== undefined) return clamp(now - age * 1000);
  const bounds = boundsOf(text);
  if (bounds) return clamp(edge === 'start' ? bounds[0] : bounds[1] - 1);
  if (/^\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?\b/.test(text))
    throw invalid(`${quote(typed)} could put the day or the month first; write the year first, as in 2024-06-30.`);
  throw invalid(`${quote(typed)} is not a time such as 2024-06-30, 2024-06-30T12:00Z, 20240630120000 or 7d.`);
}

/** ISO 8601 in UTC, with milliseconds. */
export function formatTime(time: number): string {
  return new Date(Math.floor(time / 1000)).toISOString();
}

/** The 14 digits of a Wayback URL. */
export function formatStamp(time: number): string {
  return formatTime(time).replace(/\D/g, '').slice(0, 14);
}
