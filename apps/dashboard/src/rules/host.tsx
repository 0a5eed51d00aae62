import { areasOfHost } from '@webtable/history/sites';
import { sitesOnHost, storedHost, unmatchedNotes } from '@webtable/service/views';
import { Card, Heading, Link, shortUrl } from '../components/index.ts';
import { href } from '../components/links.ts';
import { action } from '../crawls/action.tsx';
import { Notes, RULE_FIELDS, RuleFields, readRules, SAVED, type Typed, typedRules } from '../crawls/fields.tsx';
import { address, readParams, required } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';

const PATH = '/rules/host';
const HOST = { host: required(address) };

function HostForm({ typed }: { typed: Typed }) {
  return (
    <form method="post" action={PATH} class="stack">
      <input type="hidden" name="host" value={typed.host} />
      <Card title="What counts as a change" aside="Applies to past versions too">
        <RuleFields typed={typed} />
      </Card>
      <div class="toolbar">
        <button type="submit" class="primary">
          Save
        </button>
      </div>
    </form>
  );
}

export const hostRules = screen({
  path: PATH,
  section: 'Crawls',
  params: { ...HOST, ...SAVED },
  reads: 'any page',
  async load({ history, params }) {
    const host = await storedHost(history, params.host);
    const rules = await history.sites.hostRules(host);
    const sites = (await sitesOnHost(history, host)).map(({ seed }) => seed);
    return { host, rules, sites, notes: await unmatchedNotes(history, areasOfHost(host), rules) };
  },
  title: ({ host }) => `Rules for ${host}`,
  render: ({ host, rules, sites: [seed, other], notes }, { saved }) => (
    <div class="stack">
      <Heading
        above={<Link to="/crawls">Crawls</Link>}
        title={`Rules for the whole of ${host}`}
        below="They apply to each of its pages, together with the rules of the page's own site."
      >
        {seed && (
          <Link to={href('/crawls/site', { seed: other ? host : seed })} class="button">
            Settings of {other ? 'its sites' : shortUrl(seed)}
          </Link>
        )}
      </Heading>
      <Notes saved={saved} notes={notes} />
      <HostForm typed={{ host, ...typedRules(rules) }} />
    </div>
  ),
});

/** A field that is not sent stays as it is, and an empty one is cleared. */
export const saveHostRules = action({
  path: PATH,
  fields: ['host', ...RULE_FIELDS],
  again: { title: 'Rules for a whole host', form: (typed) => <HostForm typed={typed} /> },
  async run(typed, source) {
    const history = await source.requireHistory();
    const host = await storedHost(history, readParams(HOST, typed).host);
    const rules = readRules(typed, await history.sites.hostRules(host));
    const notes = await unmatchedNotes(history, areasOfHost(host), rules);
    await source.runner.accept('editSite', { site: host, wholeHost: true, rules });
    return { next: href(PATH, { host, saved: 'yes' }), notes };
  },
});
