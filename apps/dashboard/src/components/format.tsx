import { formatTime } from '@webtable/history';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const COUNT = new Intl.NumberFormat('en');

export const formatCount = (count: number): string => COUNT.format(count);

/** "1 page", "1,200 pages". */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 0 && amount < 100 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** "9 Jun 2025", in UTC as every time is. */
export function formatDate(time: number): string {
  const date = new Date(Math.floor(time / 1000));
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}

/** "9 Jun 2025, 06:05". */
export function formatMoment(time: number, seconds = false): string {
  return `${formatDate(time)}, ${formatTime(time).slice(11, seconds ? 19 : 16)}`;
}

export const capitalised = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

export function Time({ value, unit = 'minute' }: { value: number; unit?: 'day' | 'minute' | 'second' }) {
  const exact = formatTime(value);
  return (
    <time datetime={exact} title={exact}>
      {unit === 'day' ? formatDate(value) : formatMoment(value, unit === 'second')}
    </time>
  );
}
