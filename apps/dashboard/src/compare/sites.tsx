// Two sites path by path, such as production and staging.
import { isSameSite } from '@webtable/content';
import { WebtableError } from '@webtable/engine';
import { urlOf } from '@webtable/engine/web';
import type { Reports } from '@webtable/history';
import { type ComparedPath, PATH_VERDICTS } from '@webtable/history/reports';
import { pageOf, siteMeant } from '@webtable/service/views';
import {
  AsOfField,
  Badge,
  Card,
  DataTable,
  Empty,
  formatCount,
  Heading,
  InProgress,
  Input,
  Link,
  Notice,
  OutcomeBadge,
  Pager,
  plural,
  Tabs,
  Url,
} from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { useHere } from '../components/view.ts';
import { limits } from '../limits.ts';
import { badParameter, oneOf, paging, type ValuesOf } from '../shell/params.ts';
import { type ScreenRequest, screen } from '../shell/screen.tsx';
import { siteParam } from '../site/frame.tsx';
import { PART_LABELS } from './parts.ts';

const PARAMS = { first: siteParam, second: siteParam, show: oneOf('all', ...PATH_VERDICTS), ...paging } as const;

/** A host whose top page only redirects to its `www`, or the other way round, stands for that one. */
async function afterRedirect(reports: Reports, host: string, at: number | undefined): Promise<string> {
  const url = `https://${host}/`;
  const states = [await reports.state(url, at), await reports.state(`http://${host}/`, at)];
  const targets = states.filter((state) => state !== undefined).map(({ location }) => location);
  if (!targets.every((target) => target !== undefined && isSameSite(target, url))) return host;
  const other = targets.map((target) => new URL(target as string).host).find((each) => each !== host);
  return other && (await reports.ports(other)).includes(other) ? other : host;
}

async function chosenSite(reports: Reports, name: 'first' | 'second', typed: string, at?: number): Promise<string> {
  const host = await siteMeant(reports, typed).catch((error: unknown) => {
    throw error instanceof WebtableError && error.code === 'NOT_FOUND' ? badParameter(name, error.message) : error;
  });
  const ports = await reports.ports(host);
  if (ports.length > 1 && !ports.includes(host))
    throw badParameter(name, `${host} could be ${ports.join(' or ')}; name one.`);
  return afterRedirect(reports, ports.includes(host) ? host : (ports[0] as string), at);
}

function itemOf({ path, verdict, parts, first, second }: ComparedPath) {
  return {
    path,
    verdict,
    parts,
    firstUrl: first && urlOf(first.key),
    firstOutcome: first?.outcome,
    secondUrl: second && urlOf(second.key),
    secondOutcome: second?.outcome,
  };
}

async function load({ reports, params, at, format }: ScreenRequest<typeof PARAMS>) {
  const first = params.first && (await chosenSite(reports, 'first', params.first, at));
  const second = params.second && (await chosenSite(reports, 'second', params.second, at));
  if (first && first === second) throw badParameter('second', 'Choose two different sites.');
  if (!first || !second) {
    if (format !== 'html') throw badParameter(first ? 'second' : 'first', 'It is missing.');
    return { items: [], cursor: undefined };
  }
  const waitMs = format === 'html' ? limits.reportWaitMs : Infinity;
  const { value, current, progress } = await reports.compare(first, second, at, waitMs);
  const paths = value?.paths ?? [];
  const having = (verdict: string) => (verdict === 'all' ? paths : paths.filter((each) => each.verdict === verdict));
  const { items, cursor } = pageOf(having(params.show), params);
  const counts = value && {
    same: value.same,
    differs: having('differs').length,
    onlyFirst: having('only-first').length,
    onlySecond: having('only-second').length,
    unknown: having('unknown').length,
  };
  return { first, second, current, progress, complete: value?.complete, counts, items: items.map(itemOf), cursor };
}

type Data = Awaited<ReturnType<typeof load>>;
type Item = ReturnType<typeof itemOf>;

function Path({ path, firstUrl, secondUrl }: Item) {
  const to =
    firstUrl && secondUrl
      ? href('/compare/page', { first: firstUrl, second: secondUrl })
      : pageHref((firstUrl ?? secondUrl) as string);
  return (
    <Link to={to} class="wrapped">
      <Url url={path} full />
    </Link>
  );
}

function Difference({ item, data }: { item: Item; data: Data }) {
  const { verdict, parts, firstOutcome, secondOutcome } = item;
  if (verdict === 'only-first' || verdict === 'only-second')
    return (
      <span class="wrapped">
        <OutcomeBadge outcome={firstOutcome ?? secondOutcome} /> Stored only for{' '}
        {verdict === 'only-first' ? data.first : data.second}
      </span>
    );
  if (verdict === 'unknown' && !(item.firstUrl && item.secondUrl))
    return <span class="wrapped">Not crawled on {item.firstUrl ? data.second : data.first}, which links to it</span>;
  if (verdict === 'unknown')
    return <span class="wrapped">Could not be compared: a visit failed, or a body is lost</span>;
  if (firstOutcome !== secondOutcome)
    return (
      <>
        <OutcomeBadge outcome={firstOutcome} /> on the first, <OutcomeBadge outcome={secondOutcome} /> on the second
      </>
    );
  return (
    <span class="wrapped">
      {parts?.map((part) => (
        <>
          <Badge tone="info">{part === 'status' ? 'Redirect' : PART_LABELS[part]}</Badge>{' '}
        </>
      ))}
    </span>
  );
}

function Paths({ data, show }: { data: Data; show: ValuesOf<typeof PARAMS>['show'] }) {
  const here = useHere();
  const { counts, items, cursor } = data;
  if (!counts) return <InProgress what="The comparison" progress={data.progress ?? 0} />;
  const { same, differs, onlyFirst, onlySecond, unknown } = counts;
  const all = differs + onlyFirst + onlySecond + unknown;
  const tab = (label: string, value: typeof show, count: number) => ({
    label,
    to: here({ show: value }),
    current: value === show,
    count: formatCount(count),
  });
  const nothing = same + all === 0 ? 'Neither site had been visited by then' : 'The two sites are the same';
  return (
    <>
      <Tabs
        label="Which paths to show"
        tabs={[
          tab('All differences', 'all', all),
          tab('Different', 'differs', differs),
          tab('Stored only for the first', 'only-first', onlyFirst),
          tab('Stored only for the second', 'only-second', onlySecond),
          ...(unknown > 0 ? [tab('Not compared', 'unknown', unknown)] : []),
        ]}
      />
      {!data.complete && <Notice tone="warn">A site has more URLs than a report covers. The rest are left out.</Notice>}
      {!data.current && <Notice>More has been recorded since this comparison. A new one is being prepared.</Notice>}
      <Card title={`${data.first} and ${data.second}`} aside={`The same at ${plural(same, 'path')}`} flush>
        <DataTable
          stacked
          rows={items}
          columns={[
            { label: 'Path', class: 'half', cell: (item) => <Path {...item} /> },
            { label: 'Difference', class: 'half', cell: (item) => <Difference item={item} data={data} /> },
          ]}
          empty={<Empty title={all === 0 ? nothing : 'No paths of this kind'} />}
        />
        <Pager cursor={cursor} csv={items.length > 0} />
      </Card>
    </>
  );
}

export const compareSites = screen({
  path: '/compare',
  section: 'Overview',
  params: PARAMS,
  fields: { first: 'First site', second: 'Second site' },
  load,
  title: ({ first, second }) => (first ? `${first} and ${second} compared` : 'Compare two sites'),
  render: (data, { show }) => (
    <div class="stack">
      <Heading title="Compare two sites" below="Path by path. A link to either site counts only by its path." />
      <form class="toolbar compare-form" action="/compare">
        {(['first', 'second'] as const).map((name) => (
          <label for={name}>
            <span>{name === 'first' ? 'First site' : 'Second site'}</span>
            <Input
              id={name}
              name={name}
              placeholder={name === 'first' ? 'example.org' : 'staging.example.org'}
              required
            />
          </label>
        ))}
        <AsOfField />
        <button type="submit">Compare</button>
      </form>
      {data.first ? (
        <div id="comparison" class="stack" data-live={data.current ? '' : 'always'}>
          <Paths data={data} show={show} />
        </div>
      ) : (
        <Card flush>
          <Empty title="Name two sites that have been crawled">
            <p>Production and staging, for example, or a site before and after its move to another host.</p>
          </Empty>
        </Card>
      )}
    </div>
  ),
  json: ({ current: _, progress: __, ...data }) => data,
  csv: {
    columns: ['path', 'verdict', 'parts', 'firstUrl', 'firstOutcome', 'secondUrl', 'secondOutcome'],
    rows: ({ items }) => items,
  },
});
