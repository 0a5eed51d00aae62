// Two URLs part by part.
import { diffLines } from '@webtable/content/diff';
import type { History, Version } from '@webtable/history';
import type { ComparedPart } from '@webtable/history/queries';
import {
  Card,
  Empty,
  Heading,
  Icon,
  Link,
  Notice,
  PageLink,
  Pager,
  StatusBadge,
  shortUrl,
  Time,
} from '../components/index.ts';
import { href } from '../components/links.ts';
import { inPieces } from '../diff/pieces.ts';
import { type DiffRow, diffRows } from '../diff/rows.ts';
import { WordDiff } from '../diff/word-diff.tsx';
import { screenful } from '../page/lines.ts';
import { address, required, text } from '../shell/params.ts';
import { type ScreenRequest, screen } from '../shell/screen.tsx';
import { PART_LABELS } from './parts.ts';

const CONTEXT_LINES = 2;
const PARAMS = { first: required(address), second: required(address), cursor: text } as const;

interface Side {
  readonly url: string;
  readonly version: Version | undefined;
  /** Why its latest visit failed, if it did. */
  readonly failure: string | undefined;
}

async function sideAt({ pages }: History, typed: string, at: number | undefined): Promise<Side> {
  const url = await pages.resolve(typed);
  const [visit] = await pages.visits(url, { at, limit: 1 }).toArray();
  return { url, version: await pages.version(url, at), failure: visit?.state ? undefined : visit?.message };
}

async function load({ history, params, at }: ScreenRequest<typeof PARAMS>) {
  const [first, second] = [await sideAt(history, params.first, at), await sideAt(history, params.second, at)];
  const differences =
    first.version && second.version
      ? await history.compare({ url: first.url, version: first.version }, { url: second.url, version: second.version })
      : [];
  const rows = differences.flatMap((each) =>
    diffRows(inPieces(diffLines(each.first, each.second)), CONTEXT_LINES).map(
      (row): DiffRow & { part: ComparedPart } => ({ ...row, part: each.part }),
    ),
  );
  const { items, cursor } = screenful(
    rows,
    params.cursor,
    ({ before = '', after = '' }) => before.length + after.length,
  );
  return { first, second, items, cursor };
}

function SideFacts({ label, side: { url, version } }: { label: string; side: Side }) {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <PageLink url={url} />
        {version ? (
          <>
            <StatusBadge status={version.status} /> since <Time value={version.time} />
          </>
        ) : (
          'Nothing was stored of it at this time.'
        )}
      </dd>
    </>
  );
}

export const comparePage = screen({
  path: '/compare/page',
  section: 'Pages',
  reads: 'any page',
  params: PARAMS,
  load,
  title: ({ first, second }) => `${shortUrl(first.url)} and ${shortUrl(second.url)} compared`,
  render({ first, second, items, cursor }) {
    const hosts = { first: new URL(first.url).host, second: new URL(second.url).host };
    const parts = [...new Set(items.map(({ part }) => part))];
    return (
      <div class="stack">
        <Heading
          title="Compare two pages"
          below="What only the first has is struck out, and what only the second has is marked."
        >
          {hosts.first !== hosts.second && (
            <Link to={href('/compare', hosts)} class="button">
              All paths
            </Link>
          )}
          {first.version && second.version && (
            <Link to={href('/compare/page/download', { first: first.url, second: second.url })} class="button">
              <Icon name="download" /> Download
            </Link>
          )}
        </Heading>
        <Card>
          <dl class="facts">
            <SideFacts label="First" side={first} />
            <SideFacts label="Second" side={second} />
          </dl>
        </Card>
        {[first, second].map(
          ({ url, failure }) =>
            failure && (
              <Notice tone="warn">
                The last visit to {shortUrl(url)} failed. {failure}
              </Notice>
            ),
        )}
        {parts.map((part) => (
          <Card title={PART_LABELS[part]} flush>
            <WordDiff rows={items.filter((row) => row.part === part)} />
          </Card>
        ))}
        {parts.length === 0 && (
          <Card flush>
            <Empty
              title={
                first.version && second.version
                  ? 'The two are the same, apart from their addresses'
                  : 'There is nothing to compare'
              }
            />
          </Card>
        )}
        <Pager cursor={cursor} />
      </div>
    );
  },
});
