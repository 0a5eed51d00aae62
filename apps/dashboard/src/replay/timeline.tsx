import { formatTime, type Version } from '@webtable/history';
import { exactStamp, type ReplayTimeline, type StoredCapture } from '@webtable/history/replay';
import { formatDate, formatMoment, Icon, plural } from '../components/index.ts';
import { webPath } from './address.ts';

function Step({ url, to, side }: { url: string; to: Version | undefined; side: 'left' | 'right' }) {
  const [rel, label] = side === 'left' ? ['prev', 'Previous version'] : ['next', 'Next version'];
  if (!to)
    return (
      <span class="step">
        <Icon name={side} />
      </span>
    );
  const href = webPath(exactStamp(to.time), '', url);
  return (
    <a class="step" rel={rel} href={href} aria-label={label} title={`${label}, ${formatMoment(to.time)}`}>
      <Icon name={side} />
    </a>
  );
}

/** A timeline from the page's first capture to its last, with a mark for each version, and a taller one for a change. */
export function Timeline({ capture, timeline }: { capture: StoredCapture; timeline: ReplayTimeline }) {
  const { url, time } = capture;
  const { first, last, marks, versions } = timeline;
  const label = (at: number): string =>
    formatDate(first) === formatDate(last) ? formatTime(at).slice(11, 19) : formatDate(at);
  const place = (at: number): string => `${(last > first ? (100 * (at - first)) / (last - first) : 50).toFixed(2)}%`;
  return (
    <nav class="replay-timeline" aria-label="Versions">
      <Step url={url} to={timeline.previous} side="left" />
      <div class="replay-life">
        <div class="replay-ticks">
          {marks.map((mark) => (
            <a
              href={webPath(exactStamp(mark.time), '', url)}
              class={mark.change ? 'change' : undefined}
              style={{ left: place(mark.time) }}
              title={`${formatMoment(mark.time)}${mark.change ? `: ${mark.change}` : ''}`}
              tabindex={-1}
            >
              <span class="unseen">{formatMoment(mark.time)}</span>
            </a>
          ))}
          <span class="shown" style={{ left: place(time) }} />
        </div>
        <div class="replay-ends">
          <span>{label(first)}</span>
          <span>{plural(versions, 'version')}</span>
          <span>{label(last)}</span>
        </div>
      </div>
      <Step url={url} to={timeline.next} side="right" />
    </nav>
  );
}
