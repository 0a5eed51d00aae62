import { CHANGE_KINDS, type Feed } from '@webtable/history';
import { AsOfField, Card, Empty, Heading, Icon, Link, Notice, Pager, Tabs } from '../components/index.ts';
import { href } from '../components/links.ts';
import { useHere, useView } from '../components/view.ts';
import { integer, text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { Entries } from './entries.tsx';
import { chosen, filters } from './filters.ts';

const ENTRIES = 30;
const MAX_ENTRIES = 1000;

function Filters() {
  const { under, since, until, kind } = useView().query;
  const here = useHere();
  const tab = (name: string | undefined) => ({
    label: name ?? 'all',
    to: here({ kind: name }),
    current: name === (kind || undefined),
  });
  return (
    <div class="feed-filters">
      <form class="toolbar" action="/changes">
        <label class="field grow">
          Site or URL
          <input name="under" value={under} placeholder="everything" />
        </label>
        <label class="field moment">
          From
          <input name="since" value={since} placeholder="2024-06 or 7d" />
        </label>
        <label class="field moment">
          Until
          <input name="until" value={until} placeholder="now" />
        </label>
        {kind && <input type="hidden" name="kind" value={kind} />}
        <AsOfField />
        <button type="submit">Show</button>
      </form>
      <Tabs label="Kinds of change" small tabs={[undefined, ...CHANGE_KINDS].map(tab)} />
    </div>
  );
}

function Nothing({ cursor }: Pick<Feed, 'cursor'>) {
  const { under, since, until, kind, at } = useView().query;
  if (cursor)
    return (
      <Empty title="None among the latest entries">
        <p>Older ones are on the next page.</p>
      </Empty>
    );
  return (
    <Empty title="No changes here">
      {under || since || until || kind || at ? (
        <p>
          Try a longer time, or <a href="/changes">see all changes up to now</a>.
        </p>
      ) : (
        <p>
          <Link to="/crawls">Crawl a site</Link>, and again later to see what changed.
        </p>
      )}
    </Empty>
  );
}

function Changes({ items, cursor, pending }: Feed) {
  const { under, kind } = useView().query;
  const here = useHere();
  return (
    <div class="stack">
      <Heading
        title="Changes"
        below="What a reader would notice. Tokens, scripts, spacing and ignored parts do not count."
      >
        <a class="button" href={here({ limit: undefined }, '/changes/all.csv')} download="">
          <Icon name="download" /> CSV
        </a>
        <a class="button" href={href('/changes.atom', { under, kind })} type="application/atom+xml">
          <Icon name="feed" /> Atom
        </a>
      </Heading>
      <Filters />
      <div id="changes" class="stack" data-live>
        {pending && (
          <Notice tone="warn">
            The latest changes are not here yet. They come when the crawl ends or, if none is running, with{' '}
            <code>webtable reindex --pending</code>.
          </Notice>
        )}
        <Card flush>
          {items.length > 0 ? <Entries entries={items} /> : <Nothing cursor={cursor} />}
          <Pager cursor={cursor} />
        </Card>
      </div>
    </div>
  );
}

export const changes = screen({
  path: '/changes',
  section: 'Changes',
  reads: 'feed',
  params: { ...filters, cursor: text, limit: integer(1, MAX_ENTRIES, ENTRIES) },
  load: ({ history, params, at }) =>
    history.feed({ ...chosen(params, at), cursor: params.cursor, limit: params.limit }),
  title: (_, { under }) => (under ? `Changes to ${under}` : 'Changes'),
  render: (feed) => <Changes {...feed} />,
});
