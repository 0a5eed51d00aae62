import { isGone } from '@webtable/content/http';
import { parseAddress } from '@webtable/content/input';
import type { History } from '@webtable/history';
import {
  endsCrawl,
  exactStamp,
  firstCaptureTime,
  neighboursOf,
  type StoredCapture,
  timelineOf,
  unescapeRoutes,
} from '@webtable/history/replay';
import type { Child } from 'hono/jsx';
import { Card, DataTable, Empty, formatDate, StatusBadge, shortUrl, Time, Url } from '../components/index.ts';
import { href } from '../components/links.ts';
import type { RequestContext } from '../shell/env.ts';
import { renderBare } from '../shell/layout.tsx';
import type { BadParameter } from '../shell/params.ts';
import { linksFrom, type ReplayAddress, webPath } from './address.ts';
import { Bar, CaptureBar } from './bar.tsx';
import { mementoHeaders } from './memento-links.ts';
import { SCRIPT_PATH } from './script.ts';

const DAY = 86_400_000_000;

const unlessInFuture = (time: number): number | undefined => (time < Date.now() * 1000 ? time : undefined);

const CaptureLink = ({ url, time }: { url: string; time: number }) => (
  <a href={webPath(exactStamp(time), '', url)}>
    <Time value={time} />
  </a>
);

/** Says so if the page had no capture yet, and offers those on both sides of a time that has none within a day. */
async function gapNote({ pages }: History, { wanted }: ReplayAddress, { url, time }: StoredCapture): Promise<Child> {
  if (wanted.inForce && time > wanted.end)
    return (
      <>
        This page had not been captured by then. This is its first capture, of <CaptureLink url={url} time={time} />.
      </>
    );
  if (wanted.inForce && unlessInFuture(wanted.start) === undefined) return undefined;
  if (Math.max(wanted.start - time, time - wanted.end) < DAY) return undefined;
  const when =
    wanted.end - wanted.start < DAY
      ? `on ${formatDate(wanted.start)}`
      : `from ${formatDate(wanted.start)} to ${formatDate(wanted.end)}`;
  const before = await firstCaptureTime(pages, url, { at: wanted.start });
  const after = await firstCaptureTime(pages, url, { since: wanted.end, oldestFirst: true });
  if (wanted.inForce)
    return (
      <>
        No capture {when}. This is the last before, of <CaptureLink url={url} time={time} />
        {after !== undefined && (
          <>
            , and the next is of <CaptureLink url={url} time={after} />
          </>
        )}
        .
      </>
    );
  return (
    <>
      No capture {when}. The nearest {before !== undefined && after !== undefined ? 'are' : 'is'}{' '}
      {before !== undefined && <CaptureLink url={url} time={before} />}
      {before !== undefined && after !== undefined && ' and '}
      {after !== undefined && <CaptureLink url={url} time={after} />}.
    </>
  );
}

/** What the page itself cannot say: that it redirected, was gone, or sent its readers on. */
async function pageNote({ links }: History, address: ReplayAddress, capture: StoredCapture): Promise<Child> {
  const { status, location, time } = capture.version;
  if (isGone(status)) return `The page was gone at this time: the server answered ${status}.`;
  const target =
    location ?? (await links.outlinks(capture.url, time)).resources.find(({ role }) => role === 'refresh')?.url;
  return (
    target && (
      <>
        {location ? `The page redirected (${status}) to ` : 'The page sent its readers on to '}
        <a href={linksFrom(capture, address)(target)}>
          <Url url={target} full />
        </a>
        .
      </>
    )
  );
}

/** Says which form of a drawn page is shown, and offers the other. */
function FormNote({ address, capture }: { address: ReplayAddress; capture: StoredCapture }) {
  const stamp = address.wanted.inForce ? address.stamp : exactStamp(capture.time);
  return address.mode === 'sv_' ? (
    <p class="notice info">
      This is the page as it was served, before its scripts ran.{' '}
      <a href={webPath(stamp, 'at_', capture.url)}>Show it as drawn</a>
    </p>
  ) : (
    <p class="notice info">
      This is the page as a browser drew it. No script runs now.{' '}
      <a href={webPath(stamp, 'sv_', capture.url)}>Show it as served</a>
    </p>
  );
}

/** The bar with what was typed in it, and why that could not be read. */
export function refusedScreen(c: RequestContext, { parameter, reason }: BadParameter): Promise<Response> {
  const label = parameter === 'at' ? 'As of' : 'Archived URL';
  c.status(400);
  return renderBare(
    c,
    'Replay',
    <div class="replay-screen">
      <h1 class="unseen">Replay</h1>
      <Bar url={c.req.query('url') ?? ''} at={c.req.query('at')} refused={parameter} />
      <p class="notice bad" id="refusal" role="alert">
        <b>{label}:</b> {reason}
      </p>
    </div>,
  );
}

async function missingScreen(c: RequestContext, history: History, address: ReplayAddress): Promise<Response> {
  const url = parseAddress(unescapeRoutes(address.url)[0] ?? address.url).url.href;
  const [visit] = await history.pages.exact.visits(url, { limit: 1 }).toArray();
  const nearest = await neighboursOf(history, url, { ...address.wanted, inForce: true });
  const stored = ({ url: each, version }: StoredCapture): Child => (
    <a class="page-link" href={webPath(address.stamp, 'at_', each)}>
      {version.title && <bdi class="title">{version.title}</bdi>}
      <span class="url">{shortUrl(each)}</span>
    </a>
  );
  c.status(404);
  return renderBare(
    c,
    'Not in the archive',
    <div class="replay-screen">
      <Bar url={url} at={unlessInFuture(address.wanted.end)} />
      <div class="replay-missing stack">
        <Empty title="Not in the archive" main>
          <p>
            There is no capture of{' '}
            <code>
              <Url url={url} full />
            </code>
            .{visit?.message && ` The last visit failed. ${visit.message}`}
          </p>
          <p>
            A replay never asks the live web.{' '}
            {!c.var.readOnly && (
              <>
                <a href={href('/crawls', { seeds: url })}>Crawl the page</a> to store it.
              </>
            )}
          </p>
        </Empty>
        {nearest.length > 0 && (
          <Card title="Nearest captures on this host" flush>
            <DataTable
              rows={nearest}
              columns={[
                { label: 'Page', class: 'grow', cell: stored },
                { label: 'Status', class: 'minor', cell: ({ version }) => <StatusBadge status={version.status} /> },
                { label: 'Captured', cell: ({ time }) => <Time value={time} unit="day" /> },
              ]}
            />
          </Card>
        )}
      </div>
    </div>,
  );
}

/** The wanted capture in a frame, under the bar. */
export async function replayScreen(
  c: RequestContext,
  history: History,
  address: ReplayAddress,
  capture?: StoredCapture,
): Promise<Response> {
  const { stamp, wanted } = address;
  if (!capture) return missingScreen(c, history, address);
  const { url, time, version } = capture;
  if (endsCrawl(capture, wanted)) return c.redirect(webPath(exactStamp(time), 'at_', url));
  if (wanted.from !== undefined) return c.redirect(webPath(stamp, 'at_', url));
  const at = wanted.inForce || time < wanted.start ? unlessInFuture(wanted.end) : time;
  const timeline = await timelineOf(history.pages, capture);
  const notes = [await gapNote(history, address, capture), await pageNote(history, address, capture)].filter(Boolean);
  const title = `${version.title ?? shortUrl(url)}, ${formatDate(time)}`;
  const frameMode = address.mode === 'sv_' ? 'sf_' : wanted.inForce ? 'af_' : 'if_';
  const routesAt = version.drawn && webPath(stamp, address.mode, url.split('#', 1)[0] as string);
  for (const [name, value] of Object.entries(mementoHeaders(c, capture))) c.header(name, value);
  return renderBare(
    c,
    title,
    <div class="replay-screen">
      <h1 class="unseen">{title}</h1>
      <CaptureBar capture={capture} timeline={timeline} at={at} />
      {notes.map((note) => (
        <p class="notice warn">{note}</p>
      ))}
      {version.drawn && <FormNote address={address} capture={capture} />}
      <iframe src={webPath(stamp, frameMode, url)} title="The archived page" data-routes={routesAt} />
      <script type="module" src={SCRIPT_PATH} />
    </div>,
  );
}
