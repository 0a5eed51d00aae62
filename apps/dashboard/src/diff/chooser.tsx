import { formatTime, type Version, type VersionPair } from '@webtable/history';
import type { TimelineMarks } from '@webtable/history/reports';
import { formatCount, formatMoment, Icon, KeptFields } from '../components/index.ts';
import { useHere } from '../components/view.ts';
import { Strip } from '../page/strip.tsx';
import type { VersionChoices } from './choices.ts';

export interface Choices extends VersionChoices {
  readonly timeline: TimelineMarks | undefined;
}

/** The changes come first, under their own headings, so that they are not lost among versions that read the same. */
function groupsOf({ versions, changes, major }: VersionChoices): { label: string; versions: Version[] }[] {
  const listed = versions.filter(({ change }) => change);
  const counted = (name: string, own: Version[], total = own.length) => ({
    label: `${name} (${own.length < total ? `${formatCount(own.length)} of ` : ''}${formatCount(total)})`,
    versions: own,
  });
  const [first, rest] = [listed.filter(({ time }) => major?.has(time)), listed.filter(({ time }) => !major?.has(time))];
  return [
    counted('Major changes', first),
    counted(first.length > 0 ? 'Other changes' : 'Changes', rest, changes - first.length),
    { label: 'Nearby versions that are no change', versions: versions.filter(({ change }) => !change) },
  ].filter((group) => group.versions.length > 0);
}

function Choice({ name, chosen, choices }: { name: 'from' | 'to'; chosen?: Version; choices: VersionChoices }) {
  const minutes = choices.versions.map(({ time }) => formatMoment(time));
  const seconds = new Set(minutes).size < minutes.length;
  return (
    <select name={name} aria-label={name === 'from' ? 'Compare from' : 'Compare to'} class={name}>
      {!chosen && <option value="1970">before the first version</option>}
      {groupsOf(choices).map(({ label, versions }) => (
        <optgroup label={label}>
          {versions.map(({ time, change }) => (
            <option value={formatTime(time)} selected={time === chosen?.time}>
              {formatMoment(time, seconds)}
              {change && change !== 'changed' ? ` · ${change}` : change ? '' : ' · no change'}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

/** A mark on the strip moves the nearer of the two ends. */
export function Chooser({ from, to, choices }: VersionPair & { choices: Choices }) {
  const { timeline } = choices;
  const here = useHere();
  const hrefOf = (time: number): string =>
    from && Math.abs(time - from.time) >= Math.abs(time - to.time)
      ? here({ from: formatTime(from.time), to: formatTime(time) })
      : here({ from: formatTime(Math.min(time, to.time)), to: formatTime(Math.max(time, to.time)) });
  return (
    <div class="card lifeline">
      <form class="toolbar chooser" action="/diff">
        <KeptFields except={['from', 'to']} />
        <Choice name="from" chosen={from} choices={choices} />
        <Icon name="arrow" />
        <Choice name="to" chosen={to} choices={choices} />
        <button type="submit">Compare</button>
      </form>
      {timeline && <Strip timeline={timeline} chosen={from ? [from.time, to.time] : [to.time]} hrefOf={hrefOf} />}
    </div>
  );
}
