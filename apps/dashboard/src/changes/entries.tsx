import { type DescribedChange, type Difference, type Feed, type FeedEntry, formatTime } from '@webtable/history';
import {
  Badge,
  ChangeBadge,
  capitalised,
  formatCount,
  formatDate,
  Link,
  PageLink,
  plural,
  Time,
  Url,
} from '../components/index.ts';
import { diffHref, href, pageHref, replayHref } from '../components/links.ts';
import { useView } from '../components/view.ts';
import { Passages } from '../diff/passages.tsx';
import { type Fold, Folded } from './fold.tsx';
import { headline, isGroup, LAST_SEEN, noteOn } from './wording.ts';

function Excerpt({ difference }: { difference: Difference }) {
  // The reason names them.
  if (difference.replacedImages) return null;
  const [{ passages }, note] = [difference, noteOn(difference)];
  return (
    <>
      {note && <p class="muted">{note}</p>}
      <Passages passages={passages} />
    </>
  );
}

/** Where a page went, or why it could not be fetched. */
export function Outcome({ change: { location, message, status, kind } }: { change: DescribedChange }) {
  if (location)
    return (
      <span class="outcome">
        redirects to{' '}
        <Link to={pageHref(location)}>
          <Url url={location} />
        </Link>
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
            <bdi>{(kind !== 'moved' && change.title) || <Url url={change.url.replace(/^\w+:\/\/[^/]*/, '')} />}</bdi>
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

/** `dated` is for an entry that is not under its day's heading. */
function Entry({ entry, dated }: { entry: FeedEntry; dated?: boolean }) {
  const { id, kind, time, difference, pages, weight, reason = '' } = entry;
  const [first] = pages;
  const { under, since, until } = useView().query;
  const all = href('/changes/pages', { entry: id, under, since, until });
  const group = isGroup(entry);
  const comparable = difference ? difference.part !== 'unknown' : kind === 'moved' && !group;
  const more = difference?.more ?? 0;
  return (
    <li class="entry">
      <div class="entry-time">
        {weight === 'minor' ? <Badge>minor</Badge> : <ChangeBadge kind={kind} />}
        <time datetime={formatTime(time)} title={formatTime(time)}>
          {dated ? formatDate(time) : formatTime(time).slice(11, 16)}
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
          {kind === 'changed' && <span class={weight === 'minor' ? 'reason' : undefined}>{capitalised(reason)}</span>}
          {!(group && kind === 'moved') && <Outcome change={first} />}
          {first.lastSeen !== undefined && !difference?.replacedImages && (
            <span>
              {LAST_SEEN[kind]} <Time value={first.lastSeen} />
            </span>
          )}
          {comparable && (
            <Link to={changeDiffHref(first)}>
              {more > 0 ? `Compare, with ${plural(more, 'more edit')}` : 'Compare'}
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

const dayOf = (time: number): string => formatTime(time).slice(0, 10);

function MinorEntries({ fold }: { fold: Fold }) {
  const { under } = useView().query;
  const [since, until] = [fold.since, fold.until].map((time) => (time === undefined ? undefined : formatTime(time)));
  return (
    <Folded fold={fold} all={href('/changes', { under, since, until, weight: 'minor' })}>
      <ol>
        {fold.items.map((entry) => (
          <Entry entry={entry} dated />
        ))}
      </ol>
    </Folded>
  );
}

/** Entries of the feed under a heading for each day, with the minor ones of that day and those before it folded below. */
export function Entries({ feed: { items, folds = [] } }: { feed: Pick<Feed, 'items' | 'folds'> }) {
  const days = new Map<string, FeedEntry[]>();
  for (const entry of items) days.set(dayOf(entry.time), [...(days.get(dayOf(entry.time)) ?? []), entry]);
  const sections = [...days].map(([day, entries]) => ({
    day,
    content: (
      <>
        <h2>
          <Time value={(entries[0] as FeedEntry).time} unit="day" />
        </h2>
        <ol>
          {entries.map((entry) => (
            <Entry entry={entry} />
          ))}
        </ol>
      </>
    ),
  }));
  for (const fold of folds) sections.push({ day: dayOf(fold.newest), content: <MinorEntries fold={fold} /> });
  return <div class="feed">{sections.sort((a, b) => b.day.localeCompare(a.day)).map(({ content }) => content)}</div>;
}
