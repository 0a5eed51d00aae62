import { hasSource } from '@webtable/content';
import { formatTime } from '@webtable/history';
import { exactStamp, type ReplayTimeline, type StoredCapture } from '@webtable/history/replay';
import type { Child } from 'hono/jsx';
import { Icon, Logo, readableUrl } from '../components/index.ts';
import { diffHref, pageHref } from '../components/links.ts';
import { withAsOf } from '../components/view.ts';
import { webPath } from './address.ts';
import { Timeline } from './timeline.tsx';

const typed = (at: number | undefined): string =>
  at === undefined ? '' : formatTime(at).slice(0, 19).replace('T', ' ');

interface BarProps {
  readonly url: string;
  /** The as-of time, or what was typed for it. */
  readonly at: number | string | undefined;
  /** The field that could not be read. */
  readonly refused?: string;
  readonly children?: Child;
}

/** The top of a replay. Its form stands in for the as-of control, since here the query belongs to the archived URL. */
export function Bar({ url, at, refused, children }: BarProps) {
  const moment = typeof at === 'string' ? at : typed(at);
  const mark = (name: string) =>
    name === refused && { 'aria-invalid': true, 'aria-describedby': 'refusal', autofocus: true };
  return (
    <div class="top replay-bar">
      <a
        href={withAsOf('/', refused ? undefined : moment)}
        class="brand"
        aria-label="Webtable overview"
        title="Overview"
      >
        <Logo />
        <span>Webtable</span>
      </a>
      <form action="/web">
        <input
          name="url"
          value={readableUrl(url)}
          {...mark('url')}
          aria-label="Archived URL"
          required
          spellcheck={false}
          autocapitalize="off"
        />
        <label>
          <Icon name="clock" />
          <input
            name="at"
            value={moment}
            {...mark('at')}
            aria-label="As of, in UTC"
            title="As of, in UTC"
            placeholder="now"
          />
        </label>
        <button type="submit" aria-label="Go" title="Go">
          <Icon name="arrow" />
        </button>
      </form>
      {children}
    </div>
  );
}

interface CaptureBarProps {
  readonly capture: StoredCapture;
  readonly timeline: ReplayTimeline;
  /** The as-of time, or undefined for now. */
  readonly at: number | undefined;
}

export function CaptureBar({ capture, timeline, at }: CaptureBarProps) {
  const { url, time, version } = capture;
  const isText = hasSource(version.kind, version.type);
  // The page has no history as of a time before its first capture.
  const asOf = (path: string): string => withAsOf(path, typed(at && Math.max(at, time)));
  return (
    <Bar url={url} at={at}>
      <Timeline capture={capture} timeline={timeline} />
      <nav class="replay-views" aria-label="This page">
        <a href={asOf(pageHref(url))}>History</a>
        {timeline.previous && <a href={asOf(diffHref(url, timeline.previous.time, version.time))}>Diff</a>}
        {!version.location && (
          <a href={webPath(exactStamp(time), 'id_', url)} download="" title="Save the exact bytes">
            <Icon name="download" /> <span class={isText ? 'unseen' : undefined}>Download</span>
          </a>
        )}
      </nav>
    </Bar>
  );
}
