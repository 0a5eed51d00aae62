import { type DescribedChange, type Difference, type FeedEntry, formatTime } from '@webtable/history';
import { ChangeBadge, formatCount, Link, PageLink, plural, shortUrl, Time } from '../components/index.ts';
import { diffHref, href, pageHref, replayHref } from '../components/links.ts';
import { useView } from '../components/view.ts';
import { MarkedText } from '../diff/word-diff.tsx';
import { headline, isGroup, LAST_SEEN, noteOn } from './wording.ts';

function Excerpt({ difference }: { difference: Difference }) {
  const [{ passages }, note] = [difference, noteOn(difference)];
  return (
    <>
      {note && <p class="muted">{note}</p>}
      {passages.length > 0 && (
        <div class="passages">
          {passages.map((passage) => (
            <p dir="auto">
              <MarkedText parts={passage} />
            </p>
          ))}
        </div>
      )}
    </>
  );
}

/** Where a page went, or why it could not be fetched. */
export function Outcome({ change: { location, message, status, kind } }: { change: DescribedChange }) {
  if (location)
    return (
      <span class="outcome">
        redirects to <Link to={pageHref(location)}>{shortUrl(location)}</Link>
      </span>
    );
  const said = message ?? (kind === 'gone' && `The server answered ${status}.`);
  return said ? <span class="outcome">{said}</span> : null;
}

export const changeDiffHref = ({ url, time, lastSeen }: DescribedChange): string => diffHref(url, lastSeen, time);

function Sample({ entry: { kind, count, pages }, all }: { entry: FeedEntry; all: string }) {
  return (
    <ul class={kind === 'moved' ? 'sample lines' : 'sample'}>
      {pages.map((change) => (
        <li>
          <Link to={pageHref(change.url, change.time)} title={change.url}>
            <bdi>{(kind !== 'moved' && change.title) || change.url.replace(/^\w+:\/\/[^/]*/, '')}</bdi>
          </Link>{' '}
          {kind === 'moved' && <Outcome change={change} />}
        </li>
      ))}
      {count > pages.length && (
        <li>
          <Link to={all} class="rest">
            and {formatCount(count - pages.length)} more
          </Link>
        </li>
      )}
    </ul>
  );
}

function Entry({ entry }: { entry: FeedEntry }) {
  const { id, kind, time, difference, pages } = entry;
  const [first] = pages;
  const { under, since, until } = useView().query;
  const all = href('/changes/pages', { entry: id, under, since, until });
  const group = isGroup(entry);
  const comparable = difference && difference.part !== 'unknown';
  return (
    <li class="entry">
      <div class="entry-time">
        <ChangeBadge kind={kind} />
        <time datetime={formatTime(time)} title={formatTime(time)}>
          {formatTime(time).slice(11, 16)}
        </time>
      </div>
      <div class="entry-body">
        {group ? (
          <Link to={all} class="headline">
            {headline(entry, first.url)}
          </Link>
        ) : (
          <PageLink url={first.url} title={first.title} version={time} />
        )}
        {difference && <Excerpt difference={difference} />}
        {group && <Sample entry={entry} all={all} />}
        <div class="entry-notes">
          {!(group && kind === 'moved') && <Outcome change={first} />}
          {first.lastSeen !== undefined && (
            <span>
              {LAST_SEEN[kind]} <Time value={first.lastSeen} />
            </span>
          )}
          {comparable && (
            <Link to={changeDiffHref(first)}>
              {difference.more > 0 ? `Compare, with ${plural(difference.more, 'more edit')}` : 'Compare'}
            </Link>
          )}
          {!group && kind === 'gone' && first.lastSeen !== undefined && (
            <Link to={replayHref(first.url, first.lastSeen)}>Replay as it was</Link>
          )}
        </div>
      </div>
    </li>
  );
}

/** Entries of the feed, under a heading for each day. */
export function Entries({ entries }: { entries: readonly FeedEntry[] }) {
  const days = new Map<string, FeedEntry[]>();
  for (const entry of entries) {
    const day = formatTime(entry.time).slice(0, 10);
    days.set(day, [...(days.get(day) ?? []), entry]);
  }
  return (
    <div class="feed">
      {[...days.values()].map((day) => (
        <>
          <h2>
            <Time value={(day[0] as FeedEntry).time} unit="day" />
          </h2>
          <ol>
            {day.map((entry) => (
              <Entry entry={entry} />
            ))}
          </ol>
        </>
      ))}
    </div>
  );
}
