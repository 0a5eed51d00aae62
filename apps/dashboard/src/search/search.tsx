import type { SearchResults } from '@webtable/history';
import { queryProblem } from '@webtable/history/queries';
import { SEARCH_COLUMNS } from '@webtable/service/views';
import { AsOfField, Card, Empty, Heading, Icon, Input, Notice, Pager, plural, Tabs } from '../components/index.ts';
import { useHere, useView } from '../components/view.ts';
import { limits } from '../limits.ts';
import { address, badParameter, integer, oneOf, text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { HitItem, scaleOf } from './hits.tsx';

const HITS = 10;

const EXAMPLES = [
  ['refund policy', 'Pages with both words, or with links to them that say so'],
  ['"never sell your data"', 'The words in this order'],
  ['refund -draft', 'Pages with the first word and without the second'],
  ['refund site:example.org', 'Only in this domain, or under a URL'],
  ['refund -site:example.org', 'Everywhere but there'],
] as const;

function Form() {
  const { q, under, site, ever } = useView().query;
  return (
    <form class="toolbar search-form" action="/search">
      <input
        class="grow"
        type="search"
        name="q"
        value={q}
        aria-label="Words"
        placeholder={'Words or "a phrase"'}
        autofocus={!q}
        required
      />
      <Input name="under" {...(site && !under && { value: site })} aria-label="Site or URL" placeholder="All sites" />
      {ever && <input type="hidden" name="ever" value={ever} />}
      <AsOfField />
      <button type="submit" class="primary">
        <Icon name="search" /> Search
      </button>
    </form>
  );
}

function Help() {
  return (
    <Card title="What you can ask">
      <dl class="examples">
        {EXAMPLES.map(([typed, meaning]) => (
          <div>
            <dt>
              <code>{typed}</code>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <p class="muted">
        Set the as-of time to search the pages as they were then. Each result shows when its words appeared and
        vanished.
      </p>
    </Card>
  );
}

function Results({ results: { items, cursor, total }, ever }: { results: SearchResults; ever: boolean }) {
  const here = useHere();
  const { at } = useView();
  const tabs = [
    { label: at === undefined ? 'Now' : 'At that time', to: here({ ever: undefined }), current: !ever },
    { label: at === undefined ? 'At any time' : 'Up to that time', to: here({ ever: 'true' }), current: ever },
  ];
  const scale = scaleOf(items);
  return (
    <Card title={plural(total, 'page')} aside={<Tabs label="When" small tabs={tabs} />} flush>
      {items.length > 0 ? (
        <>
          <ol class="hits">
            {items.map((hit) => (
              <HitItem hit={hit} scale={scale} />
            ))}
          </ol>
          <Pager cursor={cursor} csv />
        </>
      ) : (
        <Empty title="No page matches">
          <p>
            Words match whole, so try fewer or another form of them
            {!ever && (
              <>
                , or <a href={here({ ever: 'true' })}>look in text that has since vanished</a>
              </>
            )}
            .
          </p>
        </Empty>
      )}
    </Card>
  );
}

/** Why there is nothing to look for, which a person is told beside the form rather than on a page of its own. */
type Loaded = SearchResults & { readonly problem?: string };

const NONE: SearchResults = { items: [], cursor: undefined, total: 0, pending: false };

const PARAMS = {
  q: text,
  under: address,
  /** The command line's name for `under`. */
  site: address,
  ever: oneOf('false', 'true'),
  cursor: text,
  limit: integer(1, limits.maxListItems, HITS),
};

export const search = screen({
  path: '/search',
  section: 'Search',
  reads: 'any page',
  params: PARAMS,
  fields: { under: 'Site or URL', site: 'Site or URL' },
  async load({ history, params: { q, ever, under, site, ...paging }, at, format }): Promise<Loaded> {
    if (under && site) throw badParameter('site', 'It is another name for "under", so give only one.');
    const options = { ...paging, under: under ?? site };
    if (format === 'html' && !q?.trim()) return NONE;
    const problem = queryProblem(q ?? '');
    if (problem && format !== 'html') throw badParameter('q', problem);
    return problem ? { ...NONE, problem } : history.search(q as string, { ...options, at, ever: ever === 'true' });
  },
  title: (_, { q }) => (q ? `${q.slice(0, 100).toWellFormed()} · Search` : 'Search'),
  render: (results, { q, ever }) => (
    <div class="stack">
      <Heading title="Search" />
      <Form />
      {results.problem && <Notice tone="bad">{results.problem}</Notice>}
      {results.pending && (
        <Notice tone="warn">
          Some pages are not indexed yet. They will be when the crawl ends or, if none is running, after{' '}
          <code>webtable reindex --pending</code>.
        </Notice>
      )}
      {results.outdated && (
        <Notice tone="warn">
          An earlier release built this index, so names such as C++, and Turkish and Korean words, may match wrongly
          until you run <code>webtable reindex</code>.
        </Notice>
      )}
      {q?.trim() && !results.problem ? <Results results={results} ever={ever === 'true'} /> : <Help />}
    </div>
  ),
  csv: { columns: SEARCH_COLUMNS, rows: ({ items }) => items },
});
