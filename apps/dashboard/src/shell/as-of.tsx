import { formatTime, type Reports } from '@webtable/history';
import { type Activity, PERIODS, sumCounts } from '@webtable/history/reports';
import { formatDate, formatMoment, Icon, Input, KeptFields, plural } from '../components/index.ts';
import { useHere, useView } from '../components/view.ts';

/** The days on which anything was recorded or, in a young database, the minutes. */
export interface CrawlTimes {
  readonly period: 'day' | 'minute';
  readonly all: readonly Activity[];
}

const TICKS = 120;
const YOUNG_DAYS = 2;

export async function crawlTimesOf(reports: Reports | undefined): Promise<CrawlTimes> {
  const days = (await reports?.days()) ?? [];
  const young = reports && (days.at(-1)?.time ?? 0) - (days[0]?.time ?? 0) < YOUNG_DAYS * PERIODS.day;
  return young ? { period: 'minute', all: await reports.activity('minute') } : { period: 'day', all: days };
}

interface AsOfProps {
  readonly times: CrawlTimes;
  /** The parameters that would win over a new time. */
  readonly pins: readonly string[];
}

function useMove({ times: { period }, pins }: AsOfProps): (crawl?: Activity) => string {
  const here = useHere();
  const unpinned = Object.fromEntries(pins.map((name) => [name, undefined]));
  return (crawl) => here({ ...unpinned, at: crawl && formatTime(crawl.time).slice(0, period === 'day' ? 10 : 16) });
}

/** For the pointer. The keyboard has the two steps and the field. */
function Slider({ times, pins }: AsOfProps) {
  const { at = Infinity } = useView();
  const move = useMove({ times, pins });
  const [first, last] = [times.all[0], times.all.at(-1)];
  if (!first || !last) return null;
  const label = times.period === 'day' ? formatDate : formatMoment;
  const place = (time: number): number =>
    100 * Math.max(0, Math.min(1, last === first ? 1 : (time - first.time) / (last.time - first.time)));
  const slots = new Map<number, Activity>();
  for (const crawl of times.all) {
    const slot = Math.round((place(crawl.time) * TICKS) / 100);
    slots.set(slot, { time: crawl.time, ...sumCounts([crawl, slots.get(slot) ?? []].flat()) });
  }
  const ticks = [...slots.values()];
  const most = Math.max(1, ...ticks.map(({ versions }) => versions));
  const now = at === Infinity ? last.time : Math.floor(at / PERIODS[times.period]) * PERIODS[times.period];
  return (
    <>
      {first !== last && <span>{label(first.time)}</span>}
      <div class="track">
        {ticks.map((tick, index) => {
          const [left, right] = [place(tick.time), place(ticks[index + 1]?.time ?? last.time)];
          const height = 20 + 70 * Math.sqrt(tick.versions / most);
          return (
            <a
              href={move(tick)}
              tabindex={-1}
              class={tick.time > at ? 'later' : undefined}
              style={`left:${left.toFixed(2)}%;width:${(right - left).toFixed(2)}%;--height:${height.toFixed(0)}%;--shift:-${left.toFixed(0)}%`}
              data-tip={`${label(tick.time)} · ${plural(tick.pages, 'new URL')}, ${plural(tick.changes, 'change')}`}
            >
              <span class="unseen">{label(tick.time)}</span>
            </a>
          );
        })}
        <span class="needle" style={`left:${place(now).toFixed(2)}%`} />
      </div>
      <span>{label(last.time)}</span>
    </>
  );
}

function Step({ to, label, shortcut }: { to: string | undefined; label: string; shortcut: '[' | ']' }) {
  const icon = <Icon name={shortcut === '[' ? 'left' : 'right'} />;
  return to ? (
    <a class="step" href={to} aria-label={label} title={`${label} (${shortcut})`} aria-keyshortcuts={shortcut}>
      {icon}
    </a>
  ) : (
    <span class="step">{icon}</span>
  );
}

export function AsOf({ times, pins }: AsOfProps) {
  const { path, query, at = Infinity } = useView();
  const move = useMove({ times, pins });
  const current = times.all.findLastIndex(({ time }) => time <= at);
  const [earlier, later] = [times.all[current - 1], times.all[current + 1]];
  return (
    <div class="as-of">
      <form action={path}>
        <label for="as-of">
          <Icon name="clock" /> As of
        </label>
        <Input
          id="as-of"
          name="at"
          placeholder="now"
          title="A date, a time in UTC or an age: 15 Apr 2025, 2025-04-15 12:00, yesterday or 7d"
          autocomplete="off"
        />
        <KeptFields except={['at', ...pins]} />
        <span class="steps" id="steps" data-live>
          <Step to={earlier && move(earlier)} label="Earlier crawl" shortcut="[" />
          <Step to={later && move(later)} label="Later crawl" shortcut="]" />
        </span>
        {query.at ? (
          <a class="step now" href={move()}>
            Now
          </a>
        ) : (
          <span class="step now" aria-hidden="true" />
        )}
      </form>
      <div class="rail" id="rail" data-live aria-hidden="true">
        <Slider times={times} pins={pins} />
      </div>
    </div>
  );
}
