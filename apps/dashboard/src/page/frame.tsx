import { isGone } from '@webtable/content/http';
import { formatTime, type Version } from '@webtable/history';
import type { Child } from 'hono/jsx';
import {
  Badge,
  Card,
  Empty,
  formatCount,
  Heading,
  Icon,
  Link,
  Notice,
  StatusBadge,
  shortUrl,
  Tabs,
  Time,
  UnlessReadOnly,
  Url,
} from '../components/index.ts';
import { diffHref, href, pageHref, replayAsOfHref, replayHref, siteHref } from '../components/links.ts';
import { useHere, useView } from '../components/view.ts';
import { limits } from '../limits.ts';
import type { Routes } from '../shell/env.ts';
import type { Params, ValuesOf } from '../shell/params.ts';
import { type Screen, type ScreenRequest, screen } from '../shell/screen.tsx';
import { loadPage, type PageContext, pageParams, type ShownPage } from './load-page.ts';
import { PageMetadata } from './metadata.tsx';
import { Strip } from './strip.tsx';

/** The URL, with a link for its site and for each folder. */
export function Crumbs({ url }: { url: string }) {
  const { protocol, host, origin, pathname } = new URL(url);
  const folders = pathname.split('/').slice(1, -1);
  return (
    <span class="crumbs">
      {protocol}
      {'//'}
      <Link to={siteHref(host)}>
        <Url url={host} />
      </Link>
      /
      {folders.map((folder, index) => (
        <>
          {folder && (
            <Link to={href('/pages', { under: `${origin}/${folders.slice(0, index + 1).join('/')}/` })}>
              <Url url={folder} />
            </Link>
          )}
          /
        </>
      ))}
      <Url url={url.slice(origin.length + pathname.lastIndexOf('/') + 1)} full />
    </span>
  );
}

const titleOf = ({ url, context }: ShownPage): string => context?.title ?? shortUrl(url);

function Stepper({ version, context: { older, newer } }: { version: Version; context: PageContext }) {
  const here = useHere();
  const step = (other: Version | undefined, label: string, icon: 'left' | 'right'): Child =>
    other ? (
      <a class="button" href={here({ version: formatTime(other.time) })} aria-label={label} title={label}>
        <Icon name={icon} />
      </a>
    ) : (
      <span class="button">
        <Icon name={icon} />
      </span>
    );
  return (
    <div class="stepper">
      <div>
        <small>Version of</small>
        <Time value={version.time} />
      </div>
      <StatusBadge status={version.status} />
      {version.drawn && <Badge tone="info">drawn</Badge>}
      <span class="steps">
        {step(older, 'Older version', 'left')}
        {step(newer, 'Newer version', 'right')}
      </span>
    </div>
  );
}

function Warnings({
  version,
  context: { state, lost, twins, unmatched },
}: {
  version: Version | undefined;
  context: PageContext;
}) {
  const others = unmatched.filter(({ isOnly }) => !isOnly);
  const failed = state && version && !isGone(Number(state.outcome)) && !(Number(state.outcome) < 400);
  return (
    <>
      {version?.location && (
        <Notice tone="moved">
          This version redirects to{' '}
          <Link to={pageHref(version.location)}>
            <Url url={version.location} full />
          </Link>
          .
        </Notice>
      )}
      {lost && (
        <Notice tone="bad">
          This version’s body is lost. A crawl or an import that meets the same bytes stores it again.
        </Notice>
      )}
      {failed && (
        <Notice tone="warn">The latest visit failed ({state.outcome}). What was stored before is kept.</Notice>
      )}
      {unmatched
        .filter(({ isOnly }) => isOnly)
        .map(({ selector, to }) => (
          <Notice tone="warn">
            The part to watch, <code>{selector}</code>, matches nothing in this version, so changes to it may go
            unnoticed.{' '}
            <UnlessReadOnly>
              <Link to={to}>Edit the rules</Link>.
            </UnlessReadOnly>
          </Notice>
        ))}
      {others.length > 0 && !useView().readOnly && (
        <p class="muted twins">
          Selectors that match nothing in this version:{' '}
          {others.map(({ selector, to }) => (
            <Link to={to}>
              <code>{selector}</code>
            </Link>
          ))}
        </p>
      )}
      {twins.length > 0 && (
        <p class="muted twins">
          Also stored:{' '}
          {twins.map((twin) => (
            <Link to={pageHref(twin)}>
              <Url url={twin} full />
            </Link>
          ))}
        </p>
      )}
    </>
  );
}

function Pinned({ time }: { time: number }) {
  const { at } = useView();
  const here = useHere();
  return (
    <Notice tone="warn">
      This is not {at === undefined ? 'the latest version' : 'the version in force at the as-of time'}, so this screen
      shows the page and its links as of <Time value={time} />.{' '}
      <a href={here({ version: undefined })}>{at === undefined ? 'Show the latest' : 'Show the one in force'}</a>, or{' '}
      <a href={here({ version: undefined, at: formatTime(time) })}>move every screen to that time</a>.
    </Notice>
  );
}

/** Where only the bytes differ from the version before, its text is compared with the last text that differed. */
function CompareButton({ url, version, context }: { url: string; version: Version; context: PageContext }) {
  const { older, lastChange } = context;
  if (!older) return null;
  const previous = diffHref(url, older.time, version.time);
  const [to, label] = version.change
    ? [previous, 'Compare with previous']
    : lastChange
      ? [diffHref(url, undefined, version.time), 'Compare with previous text']
      : [`${previous}&mode=source`, 'Compare with previous source'];
  return (
    <Link to={to} class="button">
      <Icon name="compare" /> {label}
    </Link>
  );
}

/** The heading, the timeline and the tabs that all of a page's screens share. */
function PageFrame({ page, children }: { page: ShownPage; children: Child }) {
  const { url, version } = page;
  const context = page.context as PageContext;
  const { path, query, at } = useView();
  const here = useHere();
  const { backlinks, links, timeline, pinnedAt } = context;
  const tab = (label: string, to: string, count?: string) => ({
    label,
    count,
    to: href(to, { url, version: query.version }),
    current: path === to,
  });
  const counted = backlinks > limits.countedItems ? `${formatCount(limits.countedItems)}+` : formatCount(backlinks);
  return (
    <div class="stack">
      <Heading title={<bdi>{titleOf(page)}</bdi>} above={<Crumbs url={url} />}>
        {version && <CompareButton url={url} version={version} context={context} />}
        {version && (
          <Link
            to={pinnedAt === undefined ? replayAsOfHref(url, at) : replayHref(url, version.time)}
            class="button primary"
          >
            <Icon name="play" /> Replay
          </Link>
        )}
      </Heading>
      {timeline && (
        <div class="card lifeline">
          {version && <Stepper version={version} context={context} />}
          <Strip
            timeline={timeline}
            chosen={version ? [version.time] : []}
            hrefOf={(time) => here({ version: formatTime(time) })}
          />
        </div>
      )}
      {pinnedAt !== undefined && <Pinned time={pinnedAt} />}
      <Warnings version={version} context={context} />
      <PageMetadata url={url} metadata={context.metadata} />
      <Tabs
        label="Views of this page"
        tabs={[
          tab('Versions', '/page'),
          tab('Text', '/page/text'),
          tab('Blame', '/page/blame'),
          tab('Source', '/page/source'),
          tab('Backlinks', '/page/backlinks', counted),
          tab('Links out', '/page/links', formatCount(links)),
          tab('Visits', '/page/visits'),
          tab('Row', '/page/row'),
        ]}
      />
      {children}
    </div>
  );
}

/** Why a page has no version to show. */
export function NoVersion({ page: { url, context } }: { page: ShownPage }) {
  const { newer, timeline } = context as PageContext;
  return (
    <Card flush>
      {newer ? (
        <Empty title="This page had not been stored by then">
          <p>
            <Link to={pageHref(url, newer.time)}>
              Its first version is from <Time value={newer.time} />
            </Link>
            .
          </p>
        </Empty>
      ) : timeline ? (
        <Empty title="No visit has succeeded">
          <p>
            <Link to={href('/page/visits', { url })}>Its visits</Link> say what went wrong.
          </p>
        </Empty>
      ) : (
        <Empty title="This page has never been fetched">
          <p>
            See <Link to={href('/page/backlinks', { url })}>the pages that link to it</Link>
            <UnlessReadOnly>
              , or <Link to={href('/crawls', { seeds: url })}>crawl it</Link>
            </UnlessReadOnly>
            .
          </p>
        </Empty>
      )}
    </Card>
  );
}

interface PageScreen<P extends Params, D> extends Pick<Screen<P, ShownPage & NoInfer<D>>, 'path' | 'params' | 'csv'> {
  /** What its title starts with, such as "Text of". */
  readonly name?: string;
  /** `moment` is the as-of time or, if another version was chosen than the one in force, that version's. */
  readonly load: (page: ShownPage, request: ScreenRequest<P>, moment: number | undefined) => Promise<D>;
  readonly render: (data: ShownPage & D, params: ValuesOf<P>) => Child;
}

/** One view of a page, within its frame. It takes the parameters `url` and `version` besides its own. */
export function pageScreen<P extends Params, D>({ name, load, render, ...rest }: PageScreen<P, D>): Routes {
  return screen<P, ShownPage & D>({
    ...rest,
    section: 'Pages',
    reads: 'one page',
    pins: ['version'],
    params: { ...pageParams, ...rest.params },
    async load(request) {
      const { moment, ...page } = await loadPage(request as ScreenRequest<P & typeof pageParams>);
      return { ...page, ...(await load(page, request, moment)) };
    },
    title: (page) => (name ? `${name} ${titleOf(page)}` : titleOf(page)),
    render: (data, params) => <PageFrame page={data}>{render(data, params)}</PageFrame>,
  });
}
