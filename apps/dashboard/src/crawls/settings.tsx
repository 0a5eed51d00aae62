import { invalid } from '@webtable/content/input';
import { checkSettings, type ShownSite, type StoredSettings, shownSite, withSettings } from '@webtable/crawler';
import type { History, Retention } from '@webtable/history';
import { onlySite, sitesMeant } from '@webtable/history/queries';
import { hasRules } from '@webtable/history/sites';
import { editedSite, type SiteEdit } from '@webtable/service';
import { unmatchedNotes } from '@webtable/service/views';
import { Card, DataTable, Heading, Link, Notice, plural, shortUrl } from '../components/index.ts';
import { href, siteHref } from '../components/links.ts';
import { limits } from '../limits.ts';
import { blaming, oneOf, optional, readParams } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { action } from './action.tsx';
import { FETCHING_FIELDS, FetchingFields, OtherSettings, readFetching, typedFetching } from './fetching.tsx';
import {
  age,
  count,
  Field,
  lines,
  Notes,
  RULE_FIELDS,
  RuleFields,
  readRules,
  SAVED,
  SEED,
  type Typed,
  typedAge,
  typedRules,
} from './fields.tsx';
import { RENDERING_FIELDS, RenderingFields, readRendering, typedRendering } from './rendering.tsx';

const FIELDS = {
  every: age,
  adaptive: age,
  maxChanges: count(1),
  maxAge: age,
  maxVersions: count(1),
  dropParams: lines,
  remove: optional(oneOf('yes')),
};

function typedOf(site: ShownSite): Typed {
  const { seed, everyMs, adaptiveMs, rules, retention } = site;
  return {
    seed,
    every: typedAge(everyMs),
    adaptive: typedAge(adaptiveMs),
    ...typedFetching(site),
    ...typedRendering(site),
    ...typedRules(rules),
    dropParams: rules.dropParams?.join('\n'),
    maxChanges: retention?.maxChanges?.toString(),
    maxAge: typedAge(retention?.maxAgeMs),
    maxVersions: retention?.maxVersions?.toString(),
  };
}

function SettingsForm({ site, typed }: { site: ShownSite | undefined; typed: Typed }) {
  return (
    <form method="post" action="/crawls/site" class="stack">
      <input type="hidden" name="seed" value={typed.seed} />
      <Card title="Schedule">
        <div class="fields">
          <Field
            name="every"
            label="Crawl every"
            typed={typed}
            placeholder="Never"
            hint="Such as 6h or 7d. It runs while the dashboard does."
          />
          <Field
            name="adaptive"
            label="Let quiet pages rest for up to"
            typed={typed}
            placeholder="No rest"
            hint="Pages that seldom change are visited less often."
          />
        </div>
      </Card>
      <Card title="What to fetch" aside="Applies from the next crawl">
        <FetchingFields typed={typed} />
      </Card>
      {site && <OtherSettings site={site} typed={typed} />}
      <Card title="Scripts and screenshots" aside="Applies from the next crawl">
        <RenderingFields typed={typed} />
      </Card>
      <Card title="What counts as a change" aside="Applies to past versions too">
        <RuleFields typed={typed}>
          <Field
            name="dropParams"
            label="Drop these parameters from links"
            typed={typed}
            rows={3}
            placeholder="ref"
            hint="Besides the usual tracking ones."
          />
        </RuleFields>
      </Card>
      <Card title="Retention" aside="A page's newest version always stays">
        <div class="crawl-form">
          <div class="fields">
            <Field
              name="maxChanges"
              label="Changes of each page"
              typed={typed}
              placeholder="All"
              hint="The last ones stay, and versions that are no change go."
            />
            <Field
              name="maxAge"
              label="Keep the last"
              typed={typed}
              placeholder="Everything"
              hint="Such as 90d or 2y."
            />
            <Field
              name="maxVersions"
              label="Versions of each page"
              typed={typed}
              placeholder="All"
              hint="Ignored noise counts too, and can push out real changes."
            />
          </div>
          <label class="toolbar">
            <input type="checkbox" name="remove" value="yes" /> Remove for good the versions that are past new limits
          </label>
        </div>
      </Card>
      <div class="toolbar">
        <button type="submit" class="primary">
          Save
        </button>
        <Link to="/crawls" class="button">
          Cancel
        </Link>
      </div>
    </form>
  );
}

function HostRulesLink({ host }: { host: string }) {
  return (
    <Link to={href('/rules/host', { host })} class="button">
      Rules for the whole host
    </Link>
  );
}

interface SettingsProps {
  readonly site: ShownSite;
  readonly stored: boolean;
  readonly notes: readonly string[];
  /** The site's host, if that has rules of its own. */
  readonly ruledHost: string | undefined;
  readonly saved: string | undefined;
}

function Settings({ site, stored, notes, ruledHost, saved }: SettingsProps) {
  return (
    <div class="stack">
      <Heading above={<Link to="/crawls">Crawls</Link>} title={shortUrl(site.seed)}>
        <Link to={siteHref(new URL(site.seed).host)} class="button">
          See the site
        </Link>
        <HostRulesLink host={ruledHost ?? new URL(site.seed).host} />
        {stored && (
          <Link to={href('/crawls/forget', { seed: site.seed })} class="button danger">
            Forget it…
          </Link>
        )}
      </Heading>
      {!stored && (
        <Notice>
          This host has pages but is not a stored site yet. Saving makes it one, and fetches nothing unless you give it
          a schedule.
        </Notice>
      )}
      <Notes saved={saved} notes={notes} />
      {ruledHost && (
        <Notice>
          <Link to={href('/rules/host', { host: ruledHost })}>The rules for the whole of {ruledHost}</Link> apply here
          too.
        </Notice>
      )}
      <SettingsForm site={site} typed={typedOf(site)} />
    </div>
  );
}

function Choice({ sites, host }: { sites: readonly ShownSite[]; host: string }) {
  const link = ({ seed }: ShownSite) => <Link to={href('/crawls/site', { seed })}>{shortUrl(seed)}</Link>;
  return (
    <div class="stack">
      <Heading
        above={<Link to="/crawls">Crawls</Link>}
        title={host}
        below={`It has ${plural(sites.length, 'site')}, each with its own settings.`}
      >
        <HostRulesLink host={host} />
      </Heading>
      <Card flush>
        <DataTable
          rows={sites.slice(0, limits.maxListItems)}
          columns={[{ label: 'Seed', class: 'grow', cell: link }]}
        />
      </Card>
    </div>
  );
}

export const settings = screen({
  path: '/crawls/site',
  section: 'Crawls',
  params: { ...SEED, ...SAVED },
  reads: 'any page',
  async load({ history, params }) {
    const sites = await sitesMeant<StoredSettings>(history, params.seed);
    const stored = Boolean(sites[0] && (await history.sites.get(sites[0].seed)));
    const notes = await history.sites.overlaps(sites);
    let ruledHost: string | undefined;
    for (const { seed, areas, rules } of sites.length === 1 ? sites : []) {
      notes.push(...(await unmatchedNotes(history, areas, rules)));
      const { host, hostname } = new URL(seed);
      for (const name of [hostname, host]) if (hasRules(await history.sites.hostRules(name))) ruledHost = name;
    }
    return { sites: sites.map(shownSite), stored, notes, ruledHost };
  },
  title: (_, { seed }) => `Settings of ${shortUrl(seed)}`,
  render: ({ sites, ...rest }, { seed, saved }) =>
    sites.length > 1 ? (
      <Choice sites={sites} host={seed} />
    ) : (
      <Settings site={onlySite(sites, seed)} saved={saved} {...rest} />
    ),
  json: ({ sites, stored, notes }, { seed }) => ({ ...onlySite(sites, seed), stored, notes }),
});

/** A field that is not sent stays as it is, and an empty one is cleared. */
async function editOf(history: History, sent: Typed): Promise<{ edit: SiteEdit; notes: string[] }> {
  const { seed } = readParams(SEED, sent);
  const old = onlySite(await sitesMeant<StoredSettings>(history, seed), seed);
  const typed = { ...typedOf(shownSite(old)), ...sent };
  const read = readParams(FIELDS, typed);
  const { dropParams, maxAge: maxAgeMs, maxVersions, maxChanges } = read;
  const retention = { maxAgeMs, maxVersions, maxChanges };
  const relimited = Object.entries(retention).some(
    ([limit, value]) => value !== old.retention?.[limit as keyof Retention],
  );
  const rules = readRules(sent, old.rules);
  const fetching = readFetching(sent);
  const edit = {
    site: seed,
    rules: { ...rules, ...fetching.rules, dropParams },
    retention: relimited ? retention : undefined,
    schedule: { everyMs: read.every, adaptiveMs: read.adaptive },
    rendering: readRendering(sent, old.settings),
    settings: fetching.settings,
  };
  const edited = editedSite(old, edit);
  const site = { ...edited, ...withSettings(old.seed, old, edited.settings, history.clock.now()) };
  blaming(sent.adaptive ? 'adaptive' : 'every', () => checkSettings(site.settings));
  // Under a new scope, its limits may hold for more pages.
  const rescoped = shownSite(site).scope !== shownSite(old).scope;
  const cost = (relimited || rescoped) && !read.remove ? await history.retain(site, { dryRun: true }) : undefined;
  if (cost && cost.versions > 0)
    throw invalid(
      `These limits would remove ${plural(cost.versions, 'version')} of ${plural(cost.pages, 'page')} for good, with ${plural(cost.changes, 'change')} among them. To go ahead, tick "Remove" and save again.`,
    );
  return { edit, notes: await unmatchedNotes(history, old.areas, rules) };
}

export const saveSettings = action({
  path: '/crawls/site',
  fields: ['seed', ...Object.keys(FIELDS), ...FETCHING_FIELDS, ...RENDERING_FIELDS, ...RULE_FIELDS],
  again: {
    title: 'Settings',
    async load({ seed }, source) {
      const sites = await (await source.history())?.sites.list<StoredSettings>();
      return sites?.find((site) => site.seed === seed);
    },
    form: (typed, site) => <SettingsForm site={site && shownSite(site)} typed={typed} />,
  },
  async run(typed, source) {
    const { edit, notes } = await editOf(await source.requireHistory(), typed);
    await source.runner.accept('editSite', edit);
    return {
      next: href('/crawls/site', { seed: edit.site, saved: 'yes' }),
      notes: notes.length > 0 ? notes : undefined,
    };
  },
});
