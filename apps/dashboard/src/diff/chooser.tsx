import { formatTime, type Version, type VersionPair } from '@webtable/history';
import type { TimelineMarks } from '@webtable/history/reports';
import { formatMoment, Icon, KeptFields } from '../components/index.ts';
import { useHere } from '../components/view.ts';
import { Strip } from '../page/strip.tsx';

export interface Choices {
  /** Newest first: the latest versions, and those around the two that are compared. */
  readonly versions: readonly Version[];
  readonly timeline: TimelineMarks | undefined;
}

function Choice({ name, chosen, versions }: { name: 'from' | 'to'; chosen?: Version; versions: readonly Version[] }) {
  const minutes = versions.map(({ time }) => formatMoment(time));
  const seconds = new Set(minutes).size < minutes.length;
  return (
    <select name={name} aria-label={name === 'from' ? 'Compare from' : 'Compare to'} class={name}>
      {!chosen && <option value="1970">before the first version</option>}
      {versions.map(({ time, change }) => (
        <option value={formatTime(time)} selected={time === chosen?.time}>
          {formatMoment(time, seconds)}
          {change && change !== 'changed' ? ` · ${change}` : change ? '' : ' · no change'}
        </option>
      ))}
    </select>
  );
}

/** A mark on the strip moves the nearer of the two ends. */
export function Chooser({ from, to, choices: { versions, timeline } }: VersionPair & { choices: Choices }) {
  const here = useHere();
  const hrefOf = (time: number): string =>
    from && Math.abs(time - from.time) >= Math.abs(time - to.time)
      ? here({ from: formatTime(from.time), to: formatTime(time) })
      : here({ from: formatTime(Math.min(time, to.time)), to: formatTime(Math.max(time, to.time)) });
  return (
    <div class="card lifeline">
      <form class="toolbar chooser" action="/diff">
        <KeptFields except={['from', 'to']} />
        <Choice name="from" chosen={from} versions={versions} />
        <Icon name="arrow" />
        <Choice name="to" chosen={to} versions={versions} />
        <button type="submit">Compare</button>
      </form>
      {timeline && <Strip timeline={timeline} chosen={from ? [from.time, to.time] : [to.time]} hrefOf={hrefOf} />}
    </div>
  );
}
