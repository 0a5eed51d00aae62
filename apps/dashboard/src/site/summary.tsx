import { siteCounts, siteLists } from '@webtable/service/views';
import { Bar, Card, Empty, formatCount, Link, plural, Stats, shortUrl } from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { Calendar } from '../overview/calendar.tsx';
import { integer } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';
import { Picture } from './picture.tsx';
import { Outcomes } from './statuses.tsx';

const TOP_PAGES = 8;

export const siteSummary = siteScreen({
  path: '/site',
  name: 'Summary',
  params: { year: integer(0, 9999, 9999) },
  load: async (report, site) => ({
    ...siteCounts(report),
    top: (await siteLists.ranks.page(report, site, { limit: TOP_PAGES })).items,
    picture: report.picture,
    days: site.days,
  }),
  render(data, { host, days }, { year }) {
    const { urls, pages, links, broken, unchecked, removed, redirects, chains, outcomes, top, picture } = data;
    const skipped = unchecked.outside + unchecked.within;
    if (urls === 0)
      return (
        <Card flush>
          <Empty title="Nothing had been recorded by then">
            <p>Choose a later time above.</p>
          </Empty>
        </Card>
      );
    const count = (path: string, value: number) => <Link to={href(path, { host })}>{formatCount(value)}</Link>;
    return (
      <>
        <Stats
          items={[
            { label: 'Pages with content', value: count('/site/tree', pages), note: `among ${plural(urls, 'URL')}` },
            {
              label: 'Links within',
              value: count('/site/ranks', links.within),
              note: `${formatCount(links.outgoing)} out, ${formatCount(links.incoming)} in from other hosts`,
            },
            {
              label: 'Broken links',
              value: count('/site/broken', broken),
              note:
                skipped > 0
                  ? `${formatCount(skipped)}${unchecked.more ? ' or more' : ''} not checked`
                  : 'every link was checked',
            },
            {
              label: 'Redirects',
              value: count('/site/redirects', redirects),
              note: `${formatCount(chains)} with several hops`,
            },
            { label: 'Removed pages', value: count('/site/removed', removed), note: 'that are still linked to' },
          ]}
        />
        <div class="with-side">
          <div class="stack">
            {pages > 0 && (
              <Card
                title="Links between sections and hosts"
                aside={
                  <>
                    <span class="key within">within</span>
                    <span class="key outgoing">out</span>
                    <span class="key incoming">in</span>
                  </>
                }
                flush
              >
                <Picture picture={picture} />
              </Card>
            )}
            <Calendar days={days} year={year} under={host} />
          </div>
          <div class="stack">
            <Outcomes host={host} outcomes={outcomes} />
            {pages > 0 && (
              <Card title="Most linked" aside={<Link to={href('/site/ranks', { host })}>By PageRank</Link>}>
                <div class="shares">
                  {top.map(({ url, title, rank, share }) => (
                    <Link to={pageHref(url)} title={url}>
                      <span class="clip">{title ?? shortUrl(url)}</span>
                      <Bar share={share} />
                      <b>{(100 * rank).toFixed(1)}%</b>
                    </Link>
                  ))}
                </div>
              </Card>
            )}
          </div>
        </div>
      </>
    );
  },
});
