import { formatAge } from '@webtable/content/input';
import { type ShownSite, type StoredSettings, shownSite } from '@webtable/crawler';
import { hasRules } from '@webtable/history/sites';
import { Card, Heading, Link, shortUrl } from '../components/index.ts';
import { href } from '../components/links.ts';
import { readParams } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { action } from './action.tsx';
import { Action, SEED } from './fields.tsx';

function lossesOf({ everyMs, rules, retention, webhook }: ShownSite): string[] {
  return [
    everyMs !== undefined && `its schedule, a crawl every ${formatAge(everyMs)}`,
    hasRules(rules) && 'its rules and fields, so that past changes are worked out again without them',
    retention !== undefined && 'its limits on what is kept',
    webhook !== undefined && 'its webhook',
    'its scope and its other settings',
  ].filter((loss) => loss !== false);
}

export const confirmForget = screen({
  path: '/crawls/forget',
  section: 'Crawls',
  params: SEED,
  async load({ history, params }) {
    const site = shownSite(await history.sites.resolve<StoredSettings>(params.seed));
    return { seed: site.seed, losses: lossesOf(site) };
  },
  title: ({ seed }) => `Forget ${shortUrl(seed)}?`,
  render: (site) => (
    <div class="stack">
      <Heading above={<Link to="/crawls">Crawls</Link>} title={`Forget ${shortUrl(site.seed)}?`} />
      <Card title="It will be crawled no more, and these go for good">
        <ul class="losses">
          {site.losses.map((loss) => (
            <li>{loss}</li>
          ))}
        </ul>
        <p>Its pages stay, with all their versions.</p>
      </Card>
      <div class="toolbar">
        <Action to="/crawls/forget" seed={site.seed} class="danger">
          Forget it
        </Action>
        <Link to={href('/crawls/site', { seed: site.seed })} class="button">
          Cancel
        </Link>
      </div>
    </div>
  ),
});

export const forgetSite = action({
  path: '/crawls/forget',
  fields: ['seed'],
  async run(typed, source) {
    const { seed } = readParams(SEED, typed);
    await source.requireHistory();
    await source.runner.accept('forget', { site: seed });
    return { next: href('/crawls', { forgot: seed }) };
  },
});
