import { CHANGE_KINDS, type Feed } from '@webtable/history';
import {
  AsOfField,
  Card,
  Empty,
  Heading,
  Icon,
  Input,
  Link,
  Pager,
  PendingNotice,
  readableUrl,
  Tabs,
  UnlessReadOnly,
  UnweighedNotice,
} from '../components/index.ts';
import { href } from '../components/links.ts';
import { useHere, useView } from '../components/view.ts';
import { integer, text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { Entries } from './entries.tsx';
import { chosen, filters } from './filters.ts';

const ENTRIES = 30;
const MAX_ENTRIES = 1000;

const LABELS = { under: 'Site or URL', since: 'From', until: 'Until' };

function Filters() {
  const { kind, weight } = useView().query;
  const here = useHere();
  const tab = (parameter: 'kind' | 'weight') => (name: string | undefined) => ({
    label: parameter === 'kind' ? (name ?? 'all') : name ? `only ${name}` : 'minor folded',
    to: here({ [parameter]: name }),
    current: name === ({ kind, weight }[parameter] || undefined),
  });
  return (
    <div class="feed-filters">
      <form class="toolbar" action="/changes">
        <label class="field grow" for="under">
          {LABELS.under}
          <Input id="under" name="under" placeholder="everything" />
        </label>
        <label class="field moment" for="since">
          {LABELS.since}
          <Input id="since" name="since" placeholder="2024-06 or 7d" />
        </label>
        <label class="field moment" for="until">
          {LABELS.until}
          <Input id="until" name="until" placeholder="now" />
        </label>
        {kind && <input type="hidden" name="kind" value={kind} />}
        {weight && <input type="hidden" name="weight" value={weight} />}
        <AsOfField />
        <button type="submit">Show</button>
      </form>
      <Tabs label="Kinds of change" small tabs={[undefined, ...CHANGE_KINDS].map(tab('kind'))} />
      <Tabs label="Weights of change" small tabs={[undefined, 'major', 'minor'].map(tab('weight'))} />
    </div>
  );
}

function Nothing({ cursor }: Pick<Feed, 'cursor'>) {
  const { under, since, until, kind, weight, at } = useView().query;
  if (cursor)
    return (
      <Empty title="None among the latest entries">
        <p>Older ones are on the next page.</p>
      </Empty>
    );
  return (
    <Empty title="No changes here">
      {under || since || until || kind || weight || at ? (
        <p>
          Try a longer time, or <a href="/changes">see all changes up to now</a>.
        </p>
      ) : (
        <UnlessReadOnly>
          <p>
            <Link to="/crawls">Crawl a site</Link>, and again later to see what changed.
          </p>
        </UnlessReadOnly>
      )}
    </Empty>
  );
}

function Changes({ items, folds, cursor, pending }: Feed) {
  const { under, kind, weight } = useView().query;
  const here = useHere();
  return (
    <div class="stack">
      <Heading
        title="Changes"
        below="What a reader would notice. Minor changes, such as those to a menu, a footer or a counter, are folded."
      >
        <a class="button" href={here({ limit: undefined }, '/changes/all.csv')} download="">
          <Icon name="download" /> CSV
        </a>
        <a class="button" href={href('/changes.atom', { under, kind, weight })} type="application/atom+xml">
          <Icon name="feed" /> Atom
        </a>
      </Heading>
      <Filters />
      <div id="changes" class="stack" data-live>
        {pending ? (
          <PendingNotice changes={here({ limit: undefined }, '/changes/all')} />
        ) : (
          <UnweighedNotice changes={items.flatMap(({ pages }) => pages)} />
        )}
        <Card flush>
          {items.length > 0 || folds?.length ? <Entries feed={{ items, folds }} /> : <Nothing cursor={cursor} />}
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
  fields: LABELS,
  load: ({ history, params, at, format }) =>
    history.feed({ ...chosen(params, at), cursor: params.cursor, limit: params.limit, fold: format === 'html' }),
  title: (_, { under }) => (under ? `Changes to ${readableUrl(under)}` : 'Changes'),
  render: (feed) => <Changes {...feed} />,
});
