import type { Activity } from '@webtable/history/reports';

const BARS = 24;

/** A site's changes between the first and last of `allDays`, which every row of a table shares. */
export function Sparkline({ days, allDays }: { days: readonly Activity[]; allDays: readonly Activity[] }) {
  const [start, end] = [allDays[0]?.time ?? 0, allDays.at(-1)?.time ?? 0];
  const bars = new Map<number, number>();
  for (const { time, changes } of days) {
    const bar = Math.round((BARS - 1) * (end > start ? (time - start) / (end - start) : 1));
    bars.set(bar, changes + (bars.get(bar) ?? 0));
  }
  const most = Math.max(1, ...bars.values());
  return (
    <svg class="sparkline" viewBox={`0 0 ${5 * BARS} 22`} aria-hidden="true">
      <path d={`M0 21.5h${5 * BARS}`} />
      {[...bars].map(([bar, changes]) => {
        const height = Math.round(2 + (18 * changes) / most);
        return <rect x={5 * bar} y={21 - height} width="4" height={height} rx="1" class={changes ? '' : 'still'} />;
      })}
    </svg>
  );
}
