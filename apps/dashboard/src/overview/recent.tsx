import type { FeedEntry } from '@webtable/history';
import { Badge, Card, ChangeBadge, Empty, Link, plural, shortUrl, Time } from '../components/index.ts';
import { diffHref, href, pageHref, siteHref } from '../components/links.ts';
import { MarkedText } from '../diff/word-diff.tsx';

function Entry({ entry: { kind, firstCrawl, time, count, pages, difference } }: { entry: FeedEntry }) {
  const [page] = pages;
  const { hostname } = new URL(page.url);
  const target = kind === 'changed' ? diffHref(page.url, undefined, page.time) : pageHref(page.url, page.time);
  return (
    <li>
      <div class="line">
        {firstCrawl ? <Badge tone="good">first crawl</Badge> : <ChangeBadge kind={kind} />}
        <Link to={firstCrawl ? siteHref(hostname) : target} class="clip">
          {firstCrawl ? hostname : (page.title ?? shortUrl(page.url))}
        </Link>
      </div>
      {difference && difference.passages.length > 0 && (
        <div class="passage">
          {difference.passages.map((parts) => (
            <p>
              <MarkedText parts={parts} />
            </p>
          ))}
        </div>
      )}
      <div class="line muted">
        <span class="clip">
          {firstCrawl
            ? plural(count, 'page')
            : count > 1
              ? `${hostname}, on ${plural(count, 'page')}`
              : shortUrl(page.url)}
        </span>
        <Time value={time} unit="day" />
      </div>
    </li>
  );
}

export function RecentChanges({ entries, under }: { entries: readonly FeedEntry[]; under?: string }) {
  return (
    <Card title="Recent changes" aside={<Link to={href('/changes', { under })}>All changes</Link>} flush>
      {entries.length > 0 ? (
        <ol class="recent">
          {entries.map((entry) => (
            <Entry entry={entry} />
          ))}
        </ol>
      ) : (
        <Empty title="No changes yet">
          <p>They are listed here when a crawl ends.</p>
        </Empty>
      )}
    </Card>
  );
}
