import { visibleLines } from '@webtable/history/queries';
import type { BlamedLine } from '@webtable/history/reports';
import type { Child } from 'hono/jsx';
import { Card, Empty, formatCount, InProgress, Link, Pager, Tabs, Time } from '../components/index.ts';
import { diffHref, replayHref } from '../components/links.ts';
import { useHere } from '../components/view.ts';
import { limits } from '../limits.ts';
import { oneOf, text } from '../shell/params.ts';
import { NoVersion, pageScreen } from './frame.tsx';
import { drawnLines, screenful, shortLines, sourceLines } from './lines.ts';
import type { ShownPage } from './load-page.ts';

const params = { cursor: text };
const lengthOf = (line: string): number => line.length;

type Lines = ShownPage & { items: readonly unknown[]; first: number; total: number; cursor: string | undefined };

function LinesCard({ data, what, csv, children }: { data: Lines; what: string; csv?: boolean; children: Child }) {
  const { url, version, items, first, total, cursor } = data;
  if (!version) return <NoVersion page={data} />;
  return (
    <Card flush>
      {total > 0 ? (
        children
      ) : (
        <Empty title={`This version has no ${what}`}>
          <p>
            Its status is {version.status}. See <a href={replayHref(url, version.time, 'id_')}>its exact bytes</a>.
          </p>
        </Empty>
      )}
      <Pager cursor={cursor} csv={csv && total > 0}>
        {items.length < total &&
          `Lines ${formatCount(first)} to ${formatCount(first + items.length - 1)} of ${formatCount(total)}`}
      </Pager>
    </Card>
  );
}

export const pageText = pageScreen({
  path: '/page/text',
  name: 'Text of',
  params,
  async load(page, request) {
    const lines = await visibleLines(request.history.pages, page.url, page.version);
    return screenful(shortLines(lines), request.params.cursor, lengthOf);
  },
  render: (data) => (
    <LinesCard data={data} what="visible text">
      <div class="prose">
        {data.items.map((line) => (
          <p dir="auto">{line}</p>
        ))}
      </div>
    </LinesCard>
  ),
});

const SOURCE_PARAMS = { ...params, as: oneOf('served', 'drawn') };

function SourceSwitch({ as }: { as: 'served' | 'drawn' }) {
  const here = useHere();
  const tabs = [
    { label: 'As served', to: here({ as: undefined }), current: as === 'served' },
    { label: 'As drawn', to: here({ as: 'drawn' }), current: as === 'drawn' },
  ];
  return <Tabs small label="Which source" tabs={tabs} />;
}

export const pageSource = pageScreen({
  path: '/page/source',
  name: 'Source of',
  params: SOURCE_PARAMS,
  async load({ url, version }, request) {
    // On the screen, a step to a version that was not drawn shows what there is.
    const drawn = request.params.as === 'drawn' && (version?.drawn || request.format !== 'html');
    const lines = version && (await (drawn ? drawnLines : sourceLines)(request.history, url, version));
    return screenful(lines ?? [], request.params.cursor, lengthOf);
  },
  render: (data, { as }) => (
    <>
      {data.version?.drawn && (
        <div>
          <SourceSwitch as={as} />
        </div>
      )}
      <LinesCard data={data} what="source to show">
        <div class="source" style={`counter-reset:line ${data.first - 1}`}>
          {data.items.map((line) => (
            <div>{data.version?.kind === 'html' ? markUp(line) : line}</div>
          ))}
        </div>
      </LinesCard>
    </>
  ),
});

function markUp(line: string): Child[] {
  return line.split(/(<[^<>]*>)/).map((part, index) => (index % 2 === 1 ? <b>{part}</b> : part));
}

/** Neighbouring paragraphs from one version are a group. The newer a group, the stronger its edge. */
function Blame({ url, lines }: { url: string; lines: readonly BlamedLine[] }) {
  const groups: { time: number; texts: string[] }[] = [];
  for (const { time, text } of lines) {
    if (groups.at(-1)?.time !== time) groups.push({ time, texts: [] });
    groups.at(-1)?.texts.push(text);
  }
  const times = [...new Set(groups.map(({ time }) => time))].sort((a, b) => a - b);
  const strength = (time: number): string =>
    (12 + (88 * times.indexOf(time)) / Math.max(1, times.length - 1)).toFixed(0);
  return (
    <div class="blame">
      {groups.map(({ time, texts }) => (
        <div style={`--strength:${strength(time)}%`}>
          <Link to={diffHref(url, time - 1000, time)}>
            <Time value={time} />
          </Link>
          <div>
            {texts.map((each) => (
              <p dir="auto">{each}</p>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

export const pageBlame = pageScreen({
  path: '/page/blame',
  name: 'Blame of',
  params,
  async load(page, request) {
    const waitMs = request.format === 'html' ? limits.reportWaitMs : Infinity;
    const found = page.version && (await request.reports.blame(page.url, page.version, waitMs));
    const lines = (found?.value ?? []).flatMap(({ text, time }) =>
      shortLines([text]).map((each) => ({ text: each, time })),
    );
    const progress = found && !found.value ? found.progress : undefined;
    return { progress, ...screenful(lines, request.params.cursor, (line) => line.text.length) };
  },
  render: (data) => (
    <div id="blame" data-live={data.progress === undefined ? undefined : 'always'}>
      {data.progress === undefined ? (
        <LinesCard data={data} what="visible text" csv>
          <header>
            <h2>When each paragraph first appeared</h2>
          </header>
          <Blame url={data.url} lines={data.items} />
        </LinesCard>
      ) : (
        <InProgress what="The age of each paragraph" progress={data.progress} />
      )}
    </div>
  ),
  csv: { columns: ['time', 'text'], rows: ({ items }) => items },
});
