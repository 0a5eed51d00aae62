import { essence } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { formatTime, type History, type Version, type Weighed } from '@webtable/history';
import { areaOfPage } from '@webtable/service/views';
import {
  AsOfField,
  Badge,
  Card,
  ChangeBadge,
  formatBytes,
  Link,
  Pager,
  plural,
  StatusBadge,
  Tabs,
  Time,
  WeightBadge,
} from '../components/index.ts';
import { diffHref, replayHref } from '../components/links.ts';
import { useHere, useView } from '../components/view.ts';
import { oneOf, paging } from '../shell/params.ts';
import { FieldCharts } from './chart.tsx';
import { NoVersion, pageScreen } from './frame.tsx';
import type { ShownPage } from './load-page.ts';

const PARAMS = { show: oneOf('all', 'changes'), ...paging } as const;

/** Stands for now in the thumbnail's address, which must stay the same when the screen is brought up to date. */
const END_OF_TIME = Date.UTC(2200, 0) * 1000;

interface ListedVersion extends Version, Partial<Weighed> {
  /** The last visit before the next version in the list. */
  readonly lastSeen: number;
}

const growth = (bytes: number): string => (bytes === 0 ? '' : (bytes > 0 ? '+' : '−') + formatBytes(Math.abs(bytes)));

function VersionList({ page: { url, version, context }, items }: { page: ShownPage; items: readonly ListedVersion[] }) {
  const here = useHere();
  const { cursor } = useView().query;
  const pick = (name: 'from' | 'to', { time }: Version, chosen: Version | undefined) => (
    <td class="pick">
      <input
        type="radio"
        name={name}
        value={formatTime(time)}
        checked={time === chosen?.time}
        aria-label={`Compare ${name} ${formatTime(time)}`}
      />
    </td>
  );
  return (
    <table class="data versions">
      <thead>
        <tr>
          <th scope="col">From</th>
          <th scope="col">To</th>
          <th scope="col">Version</th>
          <th scope="col">Change</th>
          <th scope="col" class="minor number">
            Size
          </th>
          <th scope="col" class="minor">
            Last seen
          </th>
        </tr>
      </thead>
      <tbody>
        {items.map((each, index) => (
          <tr class={each.time === version?.time ? 'chosen' : undefined}>
            {pick('from', each, context?.older)}
            {pick('to', each, version)}
            <td>
              <a href={here({ version: formatTime(each.time), cursor })}>
                <Time value={each.time} />
              </a>
            </td>
            <td class="grow">
              {each.change ? <ChangeBadge kind={each.change} /> : <Badge>no change</Badge>}{' '}
              {each.weight === 'minor' && <WeightBadge weight={each.weight} reason={each.reason ?? ''} />}{' '}
              {each.status !== 200 && <StatusBadge status={each.status} />}{' '}
              {each.change === 'changed' && (
                <Link to={diffHref(url, undefined, each.time)} class="minor">
                  <small>See what changed</small>
                </Link>
              )}
            </td>
            <td class="minor number muted">
              {formatBytes(each.size)}{' '}
              <small class="growth">{growth(each.size - (items[index + 1]?.size ?? each.size))}</small>
            </td>
            <td class="minor">
              <Time value={each.lastSeen} unit="day" />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Controls({ show }: { show: 'all' | 'changes' }) {
  const here = useHere();
  const tabs = [
    { label: 'All', to: here({ show: undefined }), current: show === 'all' },
    { label: 'Only changes', to: here({ show: 'changes' }), current: show === 'changes' },
  ];
  return (
    <>
      <Tabs small label="Which versions" tabs={tabs} />
      <button type="submit">Compare selected</button>
    </>
  );
}

function Details({ url, version, pinned }: { url: string; version: Version; pinned: boolean }) {
  const { at = END_OF_TIME } = useView();
  const shows = isSuccess(version.status) && (version.kind === 'html' || version.type.startsWith('image/'));
  return (
    <Card title="This version" aside={<a href={replayHref(url, version.time, 'id_')}>Exact bytes</a>} flush>
      {shows && (
        <div class="thumbnail" inert>
          <iframe
            title="The page as it looked"
            src={pinned ? replayHref(url, version.time, 'if_') : replayHref(url, at, 'af_')}
            sandbox="allow-same-origin"
            loading="lazy"
          />
        </div>
      )}
      <div class="body">
        <dl class="facts">
          <dt>First seen</dt>
          <dd>{formatTime(version.time)}</dd>
          <dt>Type</dt>
          <dd>{[essence(version.type) || 'not stated', version.language].filter(Boolean).join(', ')}</dd>
          <dt>Size</dt>
          <dd>{formatBytes(version.size)}</dd>
          <dt>Digest</dt>
          <dd class="digest">{version.digest}</dd>
        </dl>
      </div>
    </Card>
  );
}

/** The first version is no change. */
async function countVersions({ pages }: History, url: string, at: number): Promise<string> {
  let [versions, changes] = [0, 0];
  for await (const { change } of pages.versions(url, { at })) {
    versions++;
    if (change && change !== 'new') changes++;
  }
  return `${plural(versions, 'version')}, ${plural(changes, 'change')}`;
}

export const pageVersions = pageScreen({
  path: '/page',
  params: PARAMS,
  async load(page, { history, params, format, at = Number.MAX_SAFE_INTEGER - 1 }) {
    const { pages } = history;
    const until = Math.max(at, page.version?.time ?? at);
    const changesOnly = params.show === 'changes';
    const listing = pages.versions(page.url, { at: until, cursor: params.cursor });
    const found: Version[] = [];
    let [cursor, passed]: (string | undefined)[] = [];
    for await (const each of listing) {
      if (changesOnly && !each.change) continue;
      if (found.length === params.limit) {
        cursor = passed;
        break;
      }
      found.push(each);
      passed = listing.cursor;
    }
    const later = { since: (found[0]?.time ?? until) + 1, at: until, reverse: true };
    const [next] = changesOnly
      ? [await pages.change(page.url, later)]
      : await pages.versions(page.url, { ...later, limit: 1 }).toArray();
    const under = [areaOfPage(page.url)];
    const items: ListedVersion[] = [];
    for (const each of found) {
      const end = items.at(-1)?.time ?? next?.time ?? until + 1;
      const [change] =
        each.change === 'changed'
          ? await history.changes({ under, since: each.time, until: each.time, kinds: ['changed'] }).toArray()
          : [];
      items.push({
        ...each,
        weight: change?.weight,
        reason: change?.reason,
        lastSeen: (await pages.lastSeen(page.url, end)) ?? each.time,
      });
    }
    if (format !== 'html') return { items, cursor };
    const fields = {
      values: await history.values({ under, until }),
      end: (await pages.lastSeen(page.url, until + 1)) ?? 0,
    };
    return { items, cursor, fields, counts: await countVersions(history, page.url, until) };
  },
  render: (data, { show }) =>
    data.version ? (
      <>
        {data.fields && data.fields.values.length > 0 && <FieldCharts url={data.url} {...data.fields} />}
        <div class="with-side">
          <form action="/diff" id="versions" data-live>
            <input type="hidden" name="url" value={data.url} />
            <AsOfField />
            <Card title={data.counts} aside={<Controls show={show} />} flush>
              <VersionList page={data} items={data.items} />
              <Pager cursor={data.cursor} csv />
            </Card>
          </form>
          <Details url={data.url} version={data.version} pinned={data.context?.pinnedAt !== undefined} />
        </div>
      </>
    ) : (
      <NoVersion page={data} />
    ),
  csv: {
    columns: ['time', 'lastSeen', 'change', 'status', 'type', 'size', 'title', 'location', 'digest'],
    rows: ({ items }) => items,
  },
});
