import { METADATA_LABELS } from '@webtable/content';
import type { Passage } from '@webtable/content/diff';
import { formatTime, type History, type TextDiff, type Version, type VersionPair } from '@webtable/history';
import { chooseVersions, describeTarget, diffLinks, diffMetadata } from '@webtable/history/queries';
import { lastTitle, pageOf } from '@webtable/service/views';
import {
  Card,
  Empty,
  formatCount,
  formatDate,
  Heading,
  Icon,
  Link,
  Notice,
  Pager,
  StatusBadge,
  shortUrl,
  Tabs,
  Time,
} from '../components/index.ts';
import { pageHref } from '../components/links.ts';
import { useHere, useView } from '../components/view.ts';
import { Crumbs } from '../page/frame.tsx';
import { compareVersionScreenshots, ScreenshotSlider } from '../screenshots/index.ts';
import { address, oneOf, paging, required, time, type ValuesOf } from '../shell/params.ts';
import { type ScreenRequest, screen } from '../shell/screen.tsx';
import { versionChoices } from './choices.ts';
import { Chooser } from './chooser.tsx';
import { compareLines } from './compare.ts';
import { ignoring, rowOf } from './ignoring.ts';
import { imagesReplaced, ReplacedImages } from './images.tsx';
import { InlineDiff, LinkEdits, Rendered } from './modes.tsx';
import { Weight, weighingOf } from './weight.tsx';
import { WordDiff } from './word-diff.tsx';

const MODES = {
  text: 'Text',
  source: 'Source',
  links: 'Links',
  rendered: 'Rendered',
  screenshots: 'Screenshots',
} as const;
const CONTEXT_LINES = 2;

const PARAMS = {
  url: required(address),
  from: time('end'),
  to: time('end'),
  mode: oneOf('text', 'source', 'links', 'rendered', 'screenshots'),
  layout: oneOf('inline', 'split'),
  context: oneOf('near', 'all'),
  ...paging,
} as const;

type Params = ValuesOf<typeof PARAMS>;

async function compare(history: History, url: string, pair: VersionPair, params: Params) {
  const { mode, context, cursor, limit, from, to = Number.MAX_SAFE_INTEGER } = params;
  if (mode === 'rendered') return { mode, cursor: undefined };
  if (mode === 'screenshots')
    return { mode, cursor: undefined, screenshots: await compareVersionScreenshots(history, url, pair) };
  if (mode === 'links') return { mode, ...pageOf(await diffLinks(history, url, pair), { cursor, limit }) };
  const lines = context === 'all' ? Infinity : CONTEXT_LINES;
  // Without `from`, the diff is of a move itself, and not of what its target has become since.
  const times = from === undefined ? {} : { from, to };
  return { mode, ...(await compareLines(history, url, pair, { mode, times, context: lines, cursor })) };
}

async function load({ history, reports, params, at, format }: ScreenRequest<typeof PARAMS>) {
  const url = await history.pages.resolve(params.url);
  const images = await imagesReplaced(history, url, params.to);
  // The page itself has no new version then, so both sides are the one in force.
  const pair = await chooseVersions(history.pages, url, {
    from: params.from ?? (images && params.to),
    to: params.to ?? at,
  });
  const around =
    format === 'html'
      ? {
          title: await lastTitle(history, url, pair.to.time),
          ...(await versionChoices(history, url, pair)),
          timeline: await reports.timeline(url),
        }
      : undefined;
  const onlyImages = images && pair.from?.time === pair.to.time;
  const weighing = onlyImages ? { weight: images.weight, reason: images.reason } : await weighingOf(history, url, pair);
  return {
    url,
    ...pair,
    weighing,
    replacedImages: images?.replacedImages,
    metadata: await diffMetadata(history, url, pair),
    around,
    ...(await compare(history, url, pair, { ...params, to: params.to ?? at })),
  };
}

type Data = Awaited<ReturnType<typeof load>>;

/** What differs beyond the body. */
function MetadataChanges({ from, to, metadata }: Pick<Data, 'from' | 'to' | 'metadata'>) {
  // A redirect's own title and type say nothing about the page.
  const names = from?.location || to.location ? (['location'] as const) : (['title', 'type'] as const);
  const fields = names.filter((name) => from && from[name] !== to[name]);
  const restated = from && from.status !== to.status;
  if (fields.length + metadata.length === 0 && !restated) return null;
  return (
    <dl class="facts metadata-changes">
      {restated && (
        <>
          <dt>Status</dt>
          <dd>
            <StatusBadge status={from.status} /> <Icon name="arrow" /> <StatusBadge status={to.status} />
          </dd>
        </>
      )}
      {fields.map((name) => (
        <>
          <dt>{{ title: 'Title', location: 'Redirect', type: 'Type' }[name]}</dt>
          <dd>
            <InlineDiff before={from?.[name]} after={to[name]} />
          </dd>
        </>
      ))}
      {metadata.map(({ field, before, after }) => (
        <>
          <dt>{METADATA_LABELS[field]}</dt>
          <dd>
            <InlineDiff before={before.join(', ')} after={after.join(', ')} />
          </dd>
        </>
      ))}
    </dl>
  );
}

/** A redirect has no text, so that of the page it leads to is compared. */
function Targets({ fromTarget, toTarget }: Pick<TextDiff, 'fromTarget' | 'toTarget'>) {
  const side = (name: string, target: TextDiff['toTarget']) =>
    target && (
      <p class="metadata-changes muted">
        {describeTarget(target) ?? (
          <>
            The {name} version redirects, so its text is that of{' '}
            <Link to={pageHref(target.url, target.version?.time)}>{shortUrl(target.url)}</Link>.
          </>
        )}
      </p>
    );
  return (
    <>
      {side('earlier', fromTarget)}
      {side('later', toTarget)}
    </>
  );
}

function Same({ data }: { data: Data }) {
  const { mode, from, to } = data;
  const here = useHere();
  const target = 'toTarget' in data ? data.toTarget : undefined;
  if (target)
    return (
      <Empty title={describeTarget(target) ? 'No text to compare' : 'No text differs'}>
        <p>{describeTarget(target) ?? `It has moved to ${target.url}, and its text is the same.`}</p>
      </Empty>
    );
  const others = Object.entries(MODES).filter(([other]) => other !== mode);
  const sameBytes = from?.digest === to.digest;
  const last = data.around?.versions.find(({ time, change }) => change && change !== 'new' && time <= to.time);
  const isElsewhere = last && from && last.time <= from.time;
  return (
    <Empty title={mode === 'links' ? 'No link differs' : `No ${mode} differs`}>
      <p>{sameBytes ? 'The two have the same bytes.' : 'Their bytes do. Compare them another way:'}</p>
      {!sameBytes && (
        <div class="actions">
          {others.map(([other, label]) => (
            <a class="button" href={here({ mode: other })}>
              {label}
            </a>
          ))}
        </div>
      )}
      {isElsewhere && (
        <p>
          <a href={here({ from: undefined, to: formatTime(last.time), mode: undefined })}>
            Show the last change before these, on {formatDate(last.time)}
          </a>
        </p>
      )}
      {data.around?.changes === 1 && <p>The page has not changed since it was first stored.</p>}
    </Empty>
  );
}

/** Says when the two are not what a reader would assume: an earlier and a later version, both up to the as-of time. */
function Order({ from, to }: VersionPair) {
  const here = useHere();
  const { at } = useView();
  return (
    <>
      {from && from.time > to.time && (
        <Notice tone="warn">
          From is later than To, so this diff runs backwards: what is marked as added is what the page lost.{' '}
          <a href={here({ from: formatTime(to.time), to: formatTime(from.time) })}>Swap them</a>
        </Notice>
      )}
      {at !== undefined && Math.max(to.time, from?.time ?? 0) > at && (
        <Notice tone="warn">
          This diff goes past the as-of time, <Time value={at} />.{' '}
          <a href={here({ from: undefined, to: undefined })}>Show the last change up to then</a>
        </Notice>
      )}
    </>
  );
}

function Comparison({ data, params: { layout, context } }: { data: Data; params: Params }) {
  const here = useHere();
  const { readOnly } = useView();
  const choice = (label: string, name: string, value: string, chosen: string) => ({
    label,
    to: here({ [name]: value }),
    current: value === chosen,
  });
  if (data.mode === 'rendered') return <Rendered {...data} />;
  if (data.mode === 'screenshots') return <ScreenshotSlider screenshots={data.screenshots} />;
  if (data.mode === 'links') return data.items.length > 0 ? <LinkEdits edits={data.items} /> : <Same data={data} />;
  return (
    <>
      <header>
        <h2>
          <span class="tally good">+{formatCount(data.added)}</span>{' '}
          <span class="tally bad">−{formatCount(data.removed)}</span> {data.mode === 'text' ? 'paragraphs' : 'lines'}
        </h2>
        <div class="aside">
          <Tabs
            small
            label="How much to show"
            tabs={[choice('Changes', 'context', 'near', context), choice('Whole page', 'context', 'all', context)]}
          />
          <Tabs
            small
            label="Layout"
            tabs={[choice('Inline', 'layout', 'inline', layout), choice('Side by side', 'layout', 'split', layout)]}
          />
        </div>
      </header>
      <MetadataChanges {...data} />
      {data.total > 0 && <Targets {...data} />}
      {data.total > 0 ? (
        <WordDiff
          rows={data.items}
          layout={layout}
          code={data.mode === 'source'}
          wholeHref={here({ context: 'all' })}
          ignoreHref={data.mode === 'text' && !readOnly ? ignoring(data.url, data) : undefined}
        />
      ) : (
        <Same data={data} />
      )}
    </>
  );
}

function Diff({ data, params }: { data: Data; params: Params }) {
  const here = useHere();
  const { readOnly } = useView();
  const { url, from, to, around, weighing } = data;
  const versions = around?.versions ?? [];
  const [start, end] = [Math.min(from?.time ?? -Infinity, to.time), Math.max(from?.time ?? -Infinity, to.time)];
  const earlier = versions.find(({ time, change }) => time <= start && change && change !== 'new');
  const later = versions.findLast(({ time, change }) => time > end && change);
  const step = ({ time }: Version): string => here({ from: undefined, to: formatTime(time) });
  const ignorePassage = (passage: Passage): string | undefined => {
    const row = 'rows' in data ? rowOf(passage, data.rows ?? []) : undefined;
    return row && ignoring(url, data)?.(row);
  };
  return (
    <div class="stack">
      <Heading title={<bdi>{around?.title ?? shortUrl(url)}</bdi>} above={<Crumbs url={url} />}>
        {earlier && (
          <a class="button" href={step(earlier)}>
            <Icon name="left" /> Earlier change
          </a>
        )}
        {later && (
          <a class="button" href={step(later)}>
            Later change <Icon name="right" />
          </a>
        )}
        <Link to={pageHref(url, to.time)} class="button">
          All versions
        </Link>
        <a class="button" href={here({}, '/diff/download')} title="Save this diff as one HTML file">
          <Icon name="download" /> Download
        </a>
      </Heading>
      {around && <Chooser from={from} to={to} choices={around} />}
      <Order from={from} to={to} />
      {weighing && (
        <Weight
          weighing={weighing}
          passages={data.mode === 'text' && !params.cursor}
          ignoreHref={readOnly ? undefined : ignorePassage}
        />
      )}
      {data.replacedImages && <ReplacedImages images={data.replacedImages} />}
      {!(data.replacedImages && from?.time === to.time) && (
        <>
          <Tabs
            label="What to compare"
            tabs={Object.entries(MODES).map(([mode, label]) => ({
              label,
              to: here({ mode }),
              current: mode === data.mode,
            }))}
          />
          <Card flush>
            <Comparison data={data} params={params} />
            <Pager cursor={data.cursor} />
          </Card>
        </>
      )}
    </div>
  );
}

export const diff = screen({
  path: '/diff',
  section: 'Pages',
  reads: 'one page',
  params: PARAMS,
  pins: ['from', 'to'],
  load,
  title: ({ url }) => `Diff of ${shortUrl(url)}`,
  render: (data, params) => <Diff data={data} params={params} />,
  json: ({ weighing, ...data }) => ({ ...data, rows: undefined, ...weighing }),
});
