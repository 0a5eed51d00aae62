import type { TimelineMark, TimelineMarks } from '@webtable/history/reports';
import { changeTone, formatDate, formatMoment } from '../components/index.ts';
import { useView } from '../components/view.ts';

const SLOTS = 90;
const WEIGHTS: Readonly<Record<string, number>> = { visit: 0, failure: 1, version: 2, changed: 3 };
const weight = ({ kind }: TimelineMark): number => WEIGHTS[kind] ?? 4;

const LEGEND = [
  ['visit', 'visit'],
  ['failure', 'failed visit'],
  ['version', 'version, no change'],
] as const;

const classOf = (kind: string): string =>
  LEGEND.some(([each]) => each === kind) ? `mark ${kind}` : `mark change ${changeTone(kind)}`;

export interface StripProps {
  readonly timeline: TimelineMarks;
  /** The versions to circle. Between two, the line is drawn thick. */
  readonly chosen: readonly number[];
  readonly hrefOf: (time: number) => string;
}

/** All of a page's versions on one line. Where marks would overlap, the most important one is shown. */
export function Strip({ timeline: { firstVisit, lastVisit, marks }, chosen, hrefOf }: StripProps) {
  const { at = Infinity } = useView();
  const place = (time: number): number =>
    lastVisit > firstVisit ? (100 * (time - firstVisit)) / (lastVisit - firstVisit) : 50;
  const left = (time: number): string => `left:${place(time).toFixed(2)}%`;
  const slots = new Map<number, TimelineMark>();
  for (const mark of marks) {
    const slot = Math.round((place(mark.time) * SLOTS) / 100);
    const rival = slots.get(slot);
    if (!rival || chosen.includes(mark.time) || (!chosen.includes(rival.time) && weight(mark) >= weight(rival)))
      slots.set(slot, mark);
  }
  const shown = [...slots.values()];
  const kinds = [...new Set(shown.toSorted((a, b) => weight(b) - weight(a)).map(({ kind }) => kind))];
  const nameOf = (kind: string): string => LEGEND.find(([each]) => each === kind)?.[1] ?? kind;
  const label = lastVisit - firstVisit < 2 * 86_400_000_000 ? formatMoment : formatDate;
  const [from = 0, to = 0] = chosen.map(place).sort((a, b) => a - b);
  return (
    // The list of versions has the same links, in a form that a keyboard or a screen reader can use.
    <div class="strip" aria-hidden="true">
      <div class="life">
        {chosen.length > 1 && <span class="between" style={`left:${from}%;width:${to - from}%`} />}
        {chosen.map((time) => (
          <span class="ring" style={left(time)} />
        ))}
        {shown.map(({ time, kind }) => (
          <a
            href={hrefOf(time)}
            tabindex={-1}
            class={`${classOf(kind)}${time > at ? ' later' : ''}`}
            style={left(time)}
            title={`${formatMoment(time)}: ${nameOf(kind)}`}
          >
            <span class="unseen">{formatMoment(time)}</span>
          </a>
        ))}
        {at > firstVisit && at < lastVisit && <span class="then" style={left(at)} />}
      </div>
      <div class="ends">
        <span>{label(firstVisit)}</span>
        <span class="legend minor">
          {kinds.map((kind) => (
            <span>
              <i class={classOf(kind)} /> {nameOf(kind)}
            </span>
          ))}
        </span>
        <span>{label(lastVisit)}</span>
      </div>
    </div>
  );
}
