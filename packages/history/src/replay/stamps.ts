import { formatStamp, formatTime, invalid, parseTime, quote } from '@webtable/content/input';

/** The first and last microsecond of a stretch of time. */
export interface TimeRange {
  readonly start: number;
  readonly end: number;
}

const WHOLE_UNITS = [4, 6, 8, 10, 12, 14, 17];

function rangeOf(digits: string): TimeRange | undefined {
  if (!WHOLE_UNITS.includes(digits.length)) {
    const [first, ...rest] = Array.from('0123456789').flatMap((digit) => rangeOf(digits + digit) ?? []);
    return first && { start: first.start, end: (rest.at(-1) ?? first).end };
  }
  try {
    return { start: parseTime(digits, 'start'), end: parseTime(digits, 'end') };
  } catch {
    return undefined;
  }
}

/** All the times whose stamp starts with these 1 to 17 digits. */
export function parseStamp(text: string): TimeRange {
  const range = /^\d{1,17}$/.test(text) ? rangeOf(text) : undefined;
  if (!range) throw invalid(`${quote(text)} is not a stamp of up to 17 digits, such as 2024 or 20240630120000.`);
  return range;
}

/** With milliseconds. */
export const exactStamp = (time: number): string => formatTime(time).replace(/\D/g, '');

/** The shortest stamp that leads to a capture, given the time of the next. A second's stamp leads to its last capture. */
export function stampBefore(time: number, next: number | undefined): string {
  const stamp = formatStamp(time);
  return next !== undefined && formatStamp(next) === stamp ? exactStamp(time) : stamp;
}
