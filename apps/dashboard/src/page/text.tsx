import { type BlamedLine, visibleLines } from '@webtable/history';
import type { Child } from 'hono/jsx';
import { Card, Empty, formatCount, Link, Pager, Time, Working } from '../components/index.ts';
import { diffHref, replayHref } from '../components/links.ts';
import { limits } from '../limits.ts';
import { text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { NoVersion, PageFrame, titleOf } from './frame.tsx';
import { screenful, shortLines, sourceLines } from './lines.ts';
import { loadSubject, pageParams, type Subject } from './subject.ts';

const params = { ...pageParams, cursor: text };
const lengthOf = (line: string): number => line.length;

type Lines = Subject & { items: readonly unknown[]; first: number; total: number; cursor: string | undefined };

function LinesCard({ data, what, csv, children }: { data: Lines; what: string; csv?: boolean; children: Child }) {
  const { url, version, items, first, total, cursor } = data;
  if (!version) return <NoVersion subject={data} />;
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

export const pageText = screen({
  path: '/page/text',
  section: 'Pages',
  reads: 'one page',
  params,
  async load(asked) {
    const subject = await loadSubject(asked);
    const lines = await visibleLines(asked.history.pages, subject.url, subject.version);
    return { ...subject, ...screenful(shortLines(lines), asked.params.cursor, lengthOf) };
  },
  title: (data) => `Text of ${titleOf(data)}`,
  render: (data) => (
    <PageFrame subject={data}>
      <LinesCard data={data} what="visible text">
        <div class="prose">
          {data.items.map((line) => (
            <p dir="auto">{line}</p>
          ))}
        </div>
      </LinesCard>
    </PageFrame>
  ),
});

export const pageSource = screen({
  path: '/page/source',
  section: 'Pages',
  reads: 'one page',
  params,
  async load(asked) {
    const subject = await loadSubject(asked);
    const lines = subject.version && (await sourceLines(asked.history, subject.url, subject.version));
    return { ...subject, ...screenful(lines ?? [], asked.params.cursor, lengthOf) };
  },
  title: (data) => `Source of ${titleOf(data)}`,
  render: (data) => (
    <PageFrame subject={data}>
      <LinesCard data={data} what="source to show">
        <div class="source" style={`counter-reset:line ${data.first - 1}`}>
          {data.items.map((line) => (
            <div>{data.version?.kind === 'html' ? markUp(line) : line}</div>
          ))}
        </div>
      </LinesCard>
    </PageFrame>
  ),
});

function markUp(line: string): Child[] {
  return line.split(/(<[^<>]*>)/).map((part, index) => (index % 2 === 1 ? <b>{part}</b> : part));
}

/** Runs of paragraphs from one version. The newer a run, the stronger its edge. */
function Blame({ url, lines }: { url: string; lines: readonly BlamedLine[] }) {
  const runs: { time: number; texts: string[] }[] = [];
  for (const { time, text } of lines) {
    if (runs.at(-1)?.time !== time) runs.push({ time, texts: [] });
    runs.at(-1)?.texts.push(text);
  }
  const times = [...new Set(runs.map(({ time }) => time))].sort((a, b) => a - b);
  const strength = (time: number): string =>
    (12 + (88 * times.indexOf(time)) / Math.max(1, times.length - 1)).toFixed(0);
  return (
    <div class="blame">
      {runs.map(({ time, texts }) => (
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

export const pageBlame = screen({
  path: '/page/blame',
  section: 'Pages',
  reads: 'one page',
  params,
  async load(asked) {
    const subject = await loadSubject(asked);
    const waitMs = asked.format === 'html' ? limits.reportWaitMs : Infinity;
    const found = subject.version && (await asked.reports.blame(subject.url, subject.version, waitMs));
    const lines = (found?.value ?? []).flatMap(({ text, time }) =>
      shortLines([text]).map((each) => ({ text: each, time })),
    );
    const progress = found && !found.value ? found.progress : undefined;
    return { ...subject, progress, ...screenful(lines, asked.params.cursor, (line) => line.text.length) };
  },
  title: (data) => `Blame of ${titleOf(data)}`,
  render: (data) => (
    <PageFrame subject={data}>
      <div id="blame" data-live={data.progress === undefined ? undefined : 'always'}>
        {data.progress === undefined ? (
          <LinesCard data={data} what="visible text" csv>
            <header>
              <h2>When each paragraph first appeared</h2>
            </header>
            <Blame url={data.url} lines={data.items} />
          </LinesCard>
        ) : (
          <Working what="The age of each paragraph" progress={data.progress} />
        )}
      </div>
    </PageFrame>
  ),
  csv: { columns: ['time', 'text'], rows: ({ items }) => items },
});
