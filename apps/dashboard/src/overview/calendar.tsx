import { formatTime } from '@webtable/history';
import { type Activity, PERIODS } from '@webtable/history/reports';
import { Card, formatDate, Icon, plural } from '../components/index.ts';
import { href } from '../components/links.ts';
import { useAsOf, useHere, useView } from '../components/view.ts';

const STEP = 14;
const [LEFT, TOP] = [34, 16];
const LEVELS = 4;
const YEARS_SHOWN = 2;

const startOf = (year: number, month = 0): number => Date.UTC(year, month, 1) * 1000;
const yearOf = ({ time }: Activity): number => new Date(time / 1000).getUTCFullYear();

function Year({ year, days, most, under }: { year: number; days: readonly Activity[]; most: number; under?: string }) {
  const asOf = useAsOf();
  const start = startOf(year);
  const lead = (new Date(start / 1000).getUTCDay() + 6) % 7;
  const corner = (time: number): { x: number; y: number } => {
    const place = lead + (time - start) / PERIODS.day;
    return { x: LEFT + STEP * Math.floor(place / 7), y: TOP + STEP * (place % 7) };
  };
  const squares = Array.from({ length: (startOf(year + 1) - start) / PERIODS.day }, (_, index) => {
    const { x, y } = corner(start + index * PERIODS.day);
    return `M${x + 2} ${y + 2}h7v7h-7z`;
  });
  return (
    <svg class="calendar" viewBox={`0 0 ${LEFT + 54 * STEP} ${TOP + 7 * STEP}`} aria-label={`Activity in ${year}`}>
      <text class="year" y="10">
        {year}
      </text>
      {Array.from({ length: 12 }, (_, month) => (
        <text x={corner(startOf(year, month)).x} y="10">
          {formatDate(startOf(year, month)).split(' ')[1]}
        </text>
      ))}
      {['Mon', 'Wed', 'Fri'].map((name, index) => (
        <text class="weekday" y={TOP + 9 + 2 * index * STEP}>
          {name}
        </text>
      ))}
      <path d={squares.join('')} />
      {days.map(({ time, versions, visits, changes }) => {
        const date = formatTime(time).slice(0, 10);
        const level = versions === 0 ? 1 : 1 + Math.ceil((LEVELS - 1) * Math.sqrt(versions / most));
        const label = `${formatDate(time)}: ${plural(visits, 'visit')}, ${plural(versions, 'version')}, ${plural(changes, 'change')}`;
        return (
          <a href={asOf(href('/changes', { under, since: date, until: date }))} aria-label={label}>
            <title>{label}</title>
            <rect {...corner(time)} width="11" height="11" rx="2" class={`level-${level}`} />
          </a>
        );
      })}
    </svg>
  );
}

/** The last years up to `year` that had any activity. A day leads to its changes. */
export function Calendar({ days, year, under }: { days: readonly Activity[]; year?: number; under?: string }) {
  const here = useHere();
  const { cursor } = useView().query;
  const years = [...new Set(days.map(yearOf))];
  const end = years.findLastIndex((each) => each <= (year ?? Infinity)) + 1 || years.length;
  const start = Math.max(0, end - YEARS_SHOWN);
  const most = days.reduce((high, { versions }) => Math.max(high, versions), 1);
  const aside = (
    <>
      {start > 0 && (
        <a href={here({ year: years[start - 1], cursor })}>
          <Icon name="left" /> Earlier
        </a>
      )}
      {end < years.length && (
        <a href={here({ year: years[end + YEARS_SHOWN - 1], cursor })}>
          Later <Icon name="right" />
        </a>
      )}
      <span class="levels">
        No new version
        {Array.from({ length: LEVELS }, (_, index) => (
          <i class={`level-${index + 1}`} />
        ))}
        Most
      </span>
    </>
  );
  return (
    <Card title="Activity" aside={aside}>
      <div class="calendars">
        {years.slice(start, end).map((each) => (
          <Year year={each} days={days.filter((day) => yearOf(day) === each)} most={most} under={under} />
        ))}
      </div>
    </Card>
  );
}
