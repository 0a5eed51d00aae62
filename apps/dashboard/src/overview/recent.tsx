import { type Feed, type FeedEntry, formatTime, historyLimits } from '@webtable/history';
import { type Fold, Folded } from '../changes/fold.tsx';
import { Badge, Card, ChangeBadge, capitalised, Empty, Link, plural, shortUrl, Time } from '../components/index.ts';
import { diffHref, href, pageHref, siteHref } from '../components/links.ts';
import { MarkedPassage } from '../diff/passages.tsx';

function Entry({ entry }: { entry: FeedEntry }) {
  const { kind, firstCrawl, time, count, pages, difference, weight, reason = '' } = entry;
  const [page] = pages;
  const { host } = new URL(page.url);
  const target = kind === 'changed' ? diffHref(page.url, undefined, page.time) : pageHref(page.url, page.time);
  return (
    <li>
      <div class="line">
        {firstCrawl ? (
          <Badge tone="good">first crawl</Badge>
        ) : (
          <ChangeBadge kind={weight === 'minor' ? weight : kind} />
        )}
        <Link to={firstCrawl ? siteHref(host) : target} class="clip">
          {firstCrawl ? shortUrl(host) : (page.title ?? shortUrl(page.url))}
        </Link>
      </div>
      {difference && difference.passages.length > 0 && (
        <div class="passage">
          {difference.passages.map((parts) => (
            <p>
              <MarkedPassage passage={parts} />
            </p>
          ))}
        </div>
      )}
      {weight === 'minor' && <div class="line muted">{capitalised(reason)}</div>}
      <div class="line muted">
        <span class="clip">
          {firstCrawl
            ? plural(count, 'page')
            : count > 1
              ? `${shortUrl(host)}, on ${plural(count, 'page')}`
              : shortUrl(page.url)}
        </span>
        <Time value={time} unit="day" />
      </div>
    </li>
  );
}

function List({ entries }: { entries: readonly FeedEntry[] }) {
  return (
    <ol class="recent">
      {entries.map((entry) => (
        <Entry entry={entry} />
      ))}
    </ol>
  );
}

/** The card has room for one fold. */
function joined(newer: Fold, older: Fold): Fold {
  const counts = new Map<string, number>();
  for (const { reason, count } of [...newer.reasons, ...older.reasons])
    counts.set(reason, (counts.get(reason) ?? 0) + count);
  return {
    ...newer,
    since: older.since,
    oldest: older.oldest,
    count: newer.count + older.count,
    more: newer.more ?? older.more,
    reasons: [...counts].map(([reason, count]) => ({ reason, count })).sort((a, b) => b.count - a.count),
    items: [...newer.items, ...older.items].slice(0, historyLimits.foldShown),
  };
}

export function RecentChanges({ feed: { items, folds = [] } }: { feed: Pick<Feed, 'items' | 'folds'> }) {
  const fold = folds.length > 0 ? folds.reduce(joined) : undefined;
  const since = fold?.since === undefined ? undefined : formatTime(fold.since);
  return (
    <Card title="Recent changes" aside={<Link to="/changes">All changes</Link>} flush>
      {items.length > 0 && <List entries={items} />}
      {fold && (
        <Folded fold={fold} all={href('/changes', { since, weight: 'minor' })}>
          <List entries={fold.items} />
        </Folded>
      )}
      {items.length === 0 && !fold && (
        <Empty title="No changes yet">
          <p>They are listed here when a crawl ends.</p>
        </Empty>
      )}
    </Card>
  );
}
