import type { Hit, Presence } from '@webtable/history';
import { Badge, formatDate, Link, PageLink, plural, Time } from '../components/index.ts';
import { diffHref, replayAsOfHref, replayHref } from '../components/links.ts';
import { useView } from '../components/view.ts';

/** The times that the bars of all the hits on a screen span, so that they can be compared. */
export interface Scale {
  readonly start: number;
  readonly end: number;
}

/** More stretches than this could not be told apart in a bar. */
const MAX_STRETCHES = 100;
/** Of many periods, the first and the last two are shown, and the others are folded away. */
const OPEN_PERIODS = 3;

export function scaleOf(hits: readonly Hit[]): Scale {
  const end = Date.now() * 1000;
  return { start: Math.min(end - 1, ...hits.map(({ presence }) => presence[0]?.appearedAt ?? end)), end };
}

function Bar({ presence, scale: { start, end } }: { presence: readonly Presence[]; scale: Scale }) {
  const place = (time: number): number => Math.min(99, Math.floor((MAX_STRETCHES * (time - start)) / (end - start)));
  const stretches = presence.map(
    ({ appearedAt, vanishedAt = end }) => `M${place(appearedAt)} 0H${place(vanishedAt) + 1}v1H${place(appearedAt)}z`,
  );
  return (
    <svg class="presence" viewBox="0 0 100 1" preserveAspectRatio="none" role="img">
      <title>{`When the page had the words, from ${formatDate(start)} until now`}</title>
      <path d={[...new Set(stretches)].join('')} />
    </svg>
  );
}

function Marked({ hit: { snippet, marks } }: { hit: Hit }) {
  const edges = [0, ...marks.flat()];
  const parts = edges.map((start, index) => snippet.slice(start, edges[index + 1]));
  return <>{parts.map((part, index) => (index % 2 ? <mark>{part}</mark> : part))}</>;
}

/** Every period in which the page had the words, each date leading to its change. */
function Periods({ hit: { url, presence } }: { hit: Hit }) {
  const moment = (label: string, at: number) => (
    <Link to={diffHref(url, at - 1000, at)} title="Show that change">
      {label} <Time value={at} unit="day" />
    </Link>
  );
  const periods = presence.map(({ appearedAt, vanishedAt }, index) => (
    <>
      {moment(index === 0 ? 'Appeared' : 'Back', appearedAt)}
      {vanishedAt !== undefined && <span class="vanished">{moment('Vanished', vanishedAt)}</span>}
    </>
  ));
  if (periods.length <= OPEN_PERIODS + 1) return <>{periods}</>;
  return (
    <>
      {periods[0]}
      <details>
        <summary>{plural(periods.length - OPEN_PERIODS, 'more period')}</summary>
        <div>{periods.slice(1, 1 - OPEN_PERIODS)}</div>
      </details>
      {periods.slice(1 - OPEN_PERIODS)}
    </>
  );
}

export function HitItem({ hit, scale }: { hit: Hit; scale: Scale }) {
  const { url, title, time, presence, vanishedAt, anchorText } = hit;
  const { at } = useView();
  const hasVanished = vanishedAt !== undefined && vanishedAt <= (at ?? Infinity);
  return (
    <li class="hit">
      <div class="hit-text">
        <PageLink url={url} title={title} version={hasVanished ? time : undefined} />
        {hit.snippet && (
          <p dir="auto">
            <Marked hit={hit} />
          </p>
        )}
        {anchorText && (
          <p class="muted">
            Linked to as “<bdi>{anchorText}</bdi>”
          </p>
        )}
      </div>
      <div class="hit-times">
        {presence.length > 0 && <Bar presence={presence} scale={scale} />}
        <Periods hit={hit} />
        {presence.length === 0 && <Badge>by its links</Badge>}
        <Link to={hasVanished ? replayHref(url, time) : replayAsOfHref(url, at)} class="hit-replay">
          {hasVanished ? 'Replay as it was' : 'Replay'}
        </Link>
      </div>
    </li>
  );
}
