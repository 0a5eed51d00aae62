import { invalid } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import { formatTime, type History, type Rules } from '@webtable/history';
import { areasOfHost, checkRules } from '@webtable/history/sites';
import { unmatchedNotes } from '@webtable/service/views';
import {
  Card,
  DataTable,
  formatCount,
  Heading,
  Link,
  Notice,
  PageLink,
  plural,
  shortUrl,
  Time,
  WeightBadge,
} from '../components/index.ts';
import { diffHref, href } from '../components/links.ts';
import { useHere } from '../components/view.ts';
import { action } from '../crawls/action.tsx';
import { Field, type Typed } from '../crawls/fields.tsx';
import { address, blaming, oneOf, optional, readParams, required, text, time } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { limits } from './limits.ts';
import { effectOn, type Preview, previewRule } from './preview.ts';
import { proposeRules, RULE_KINDS, type Rule } from './propose.ts';

const PATH = '/rules/ignore';
/** `text` and `old` are the start of the line as it is in `to` and as it was in `from`. */
const CHANGE = { url: required(address), from: time('end'), to: time('end'), text, old: text };
/** `shown` names the rule whose effect the user has seen, and `site` is for the form's labels. */
const PARAMS = {
  ...CHANGE,
  kind: optional(oneOf(...RULE_KINDS)),
  rule: text,
  scope: oneOf('site', 'host'),
  shown: text,
  site: text,
};

const rulesOf = ({ kind, rule }: Rule): Rules => ({ [kind]: [kind === 'ignore' ? rule.trim() : rule] });
const nameOf = ({ kind, rule, scope }: Typed): string => `${scope} ${kind} ${rule}`;

function problemWith(rule: Rule): string | undefined {
  try {
    checkRules(rulesOf(rule));
    return undefined;
  } catch (error) {
    if (error instanceof WebtableError) return error.message;
    throw error;
  }
}

/** A page that belongs to no site can only get a rule for its host. */
async function reachOf(history: History, url: string, scope: 'site' | 'host') {
  const owner = await history.sites.ownerOf(pageKey(url));
  const { host } = new URL(url);
  const site = scope === 'site' ? owner : undefined;
  return { host, owner: owner?.seed, seed: site?.seed, areas: site?.areas ?? areasOfHost(host) };
}

function Choice(props: { name: string; value: string; typed: Typed; children: string }) {
  return (
    <label>
      <input type="radio" name={props.name} value={props.value} checked={props.typed[props.name] === props.value} />
      <span>{props.children}</span>
    </label>
  );
}

function IgnoreForm({ typed }: { typed: Typed }) {
  return (
    <form action={PATH} class="crawl-form">
      {[...Object.keys(CHANGE), 'shown', 'site'].map(
        (name) => typed[name] && <input type="hidden" name={name} value={typed[name]} />,
      )}
      <Field name="rule" label="Rule" typed={typed} placeholder="#clock" />
      <div class="fields">
        <fieldset class="choices">
          <legend>It names</legend>
          <Choice name="kind" value="ignore" typed={typed}>
            A part of the page, by a CSS selector or a JSONPath
          </Choice>
          <Choice name="kind" value="ignoreText" typed={typed}>
            Some text, by a regular expression
          </Choice>
        </fieldset>
        <fieldset class="choices">
          <legend>It applies to</legend>
          {typed.site && (
            <Choice name="scope" value="site" typed={typed}>
              {`The site ${shortUrl(typed.site)}`}
            </Choice>
          )}
          <Choice name="scope" value="host" typed={typed}>
            {`Every page of ${URL.parse(typed.url ?? '')?.host ?? 'the host'}`}
          </Choice>
        </fieldset>
      </div>
      <div class="toolbar">
        <button type="submit">Show what it would hide</button>
        <button type="submit" class="primary" formmethod="post">
          Save the rule
        </button>
      </div>
    </form>
  );
}

function ChangeList({ title, changes }: { title: string; changes: Preview['hidden'] }) {
  const listed = changes.slice(0, limits.listedChanges);
  return (
    <Card title={title} aside={changes.length > listed.length && `The first ${listed.length} are listed`} flush>
      {listed.length > 0 && (
        <DataTable
          stacked
          rows={listed}
          columns={[
            { label: 'Page', class: 'grow', cell: ({ url }) => <PageLink url={url} /> },
            { label: 'Weight', cell: ({ weight, reason }) => <WeightBadge weight={weight} reason={reason} /> },
            {
              label: 'Change',
              cell: ({ url, time: at }) => (
                <Link to={diffHref(url, undefined, at)}>
                  <Time value={at} />
                </Link>
              ),
            },
          ]}
        />
      )}
    </Card>
  );
}

function Effect({ preview, hidesThis }: { preview: Preview; hidesThis?: boolean }) {
  const { hidden, shortened, tried, partial } = preview;
  const major = hidden.filter(({ weight }) => weight === 'major');
  const losses = [
    major.length > 0 && plural(major.length, 'major change'),
    shortened.length > 0 && `part of ${plural(shortened.length, 'major change')}`,
  ].filter(Boolean);
  return (
    <>
      {losses.length > 0 && (
        <Notice tone="warn">
          It would hide {losses.join(', and ')}. Check that you can do without edits like these, since they will send no
          alert.
        </Notice>
      )}
      {hidesThis === false && (
        <Notice>This change would stay, because the page also changed where the rule does not reach.</Notice>
      )}
      <ChangeList
        title={`It would hide ${formatCount(hidden.length)} of ${partial ? 'the latest ' : ''}${plural(tried, 'past change')}`}
        changes={[...major, ...hidden.filter(({ weight }) => weight !== 'major')]}
      />
      {shortened.length > 0 && (
        <ChangeList title={`${plural(shortened.length, 'change')} would lose a major passage`} changes={shortened} />
      )}
    </>
  );
}

function Alternatives({ rules }: { rules: readonly Rule[] }) {
  const here = useHere();
  return (
    <p class="muted alternatives">
      Or try:
      {rules.map((each) => (
        <a href={here({ ...each, shown: undefined })}>
          <code>{each.rule}</code>
        </a>
      ))}
    </p>
  );
}

export const ignore = screen({
  path: PATH,
  section: 'Changes',
  params: PARAMS,
  reads: 'any page',
  async load({ history, params }) {
    const url = await history.pages.resolve(params.url);
    const to = await history.pages.requireVersion(url, params.to);
    const from = await history.pages.version(url, params.from ?? to.time - 1);
    const [before, after] = from ? await history.pages.comparable(url, from, to) : [from, to];
    const proposals = await proposeRules(history, url, [
      { version: before, start: params.old },
      { version: after, start: params.text },
    ]);
    const isTyped = params.kind !== undefined || params.rule !== undefined;
    const rule = isTyped ? { kind: params.kind ?? 'ignore', rule: params.rule ?? '' } : proposals[0];
    const { owner, seed, areas } = await reachOf(history, url, params.scope);
    const problem = rule && problemWith(rule);
    const rules = rule && !problem ? rulesOf(rule) : undefined;
    const isOneChange = to.change === 'changed' && from?.time === (await history.pages.version(url, to.time - 1))?.time;
    const limited = (await history.sites.ownersOf(pageKey(url))).some(({ retention }) => retention?.maxChanges);
    return {
      url,
      site: owner,
      scope: seed ? 'site' : 'host',
      proposals,
      ...rule,
      problem,
      preview: rules && (await previewRule(history, areas, rules, seed)),
      hidesThis: rules && isOneChange ? (await effectOn(history, url, to.time, rules)) === 'hidden' : undefined,
      notes: rules ? await unmatchedNotes(history, areas, rules) : [],
      limited,
    };
  },
  title: () => 'Ignore changes like this',
  render(data, params) {
    const { url, site, scope, kind = 'ignore', rule, problem, preview } = data;
    const [from, to] = [params.from, params.to].map((at) => (at === undefined ? undefined : formatTime(at)));
    const chosen = { url, from, to, text: params.text, old: params.old, site, scope, kind, rule };
    const others = data.proposals.filter((each) => each.rule !== rule);
    return (
      <div class="stack">
        <Heading
          above={<Link to={diffHref(url, params.from, params.to)}>Changes to {shortUrl(url)}</Link>}
          title="Ignore changes like this"
          below={
            data.limited
              ? 'This site keeps only its changes, so a new version that differs just where the rule hides it is removed for good.'
              : 'Every version is still stored, and removing the rule brings its changes back.'
          }
        />
        {problem && (
          <div role="alert">
            <Notice tone="bad">{problem}</Notice>
          </div>
        )}
        {preview && params.shown === 'unsaved' && (
          <Notice tone="info">
            You edited the rule, so it is not saved yet. See what it would hide, and then save it.
          </Notice>
        )}
        {rule === undefined && (
          <Notice>No rule can be proposed for this line, or a rule hides it already. You can write one below.</Notice>
        )}
        <Card>
          {(params.old || params.text) && (
            <div class="changed-line">
              {params.old && <del dir="auto">{params.old}</del>}
              {params.text && <ins dir="auto">{params.text}</ins>}
            </div>
          )}
          <IgnoreForm typed={{ ...chosen, shown: preview ? nameOf(chosen) : 'none' }} />
          {others.length > 0 && <Alternatives rules={others} />}
        </Card>
        {data.notes.map((note) => (
          <Notice tone="warn">{note}</Notice>
        ))}
        {preview && <Effect preview={preview} hidesThis={data.hidesThis} />}
      </div>
    );
  },
});

/** A form's rule is saved only once its effect has been shown. A program sends no `shown`, and saves at once. */
export const saveIgnore = action({
  path: PATH,
  fields: Object.keys(PARAMS),
  again: {
    title: 'Ignore changes like this',
    form: (typed) => (
      <Card>
        <IgnoreForm typed={typed} />
      </Card>
    ),
  },
  async run(typed, source) {
    const { kind = 'ignore', rule, scope, shown, ...change } = readParams(PARAMS, typed);
    if (!rule) throw invalid('The rule is empty. Write a selector or a pattern.');
    const moreRules = rulesOf({ kind, rule });
    blaming('rule', () => checkRules(moreRules));
    if (shown && shown !== nameOf(typed)) return { next: href(PATH, { ...typed, shown: 'unsaved' }) };
    const history = await source.requireHistory();
    const url = await history.pages.resolve(change.url);
    const { host, seed, areas } = await reachOf(history, url, scope);
    const notes = shown ? [] : await unmatchedNotes(history, areas, moreRules);
    await source.runner.accept('editSite', { site: seed ?? host, wholeHost: !seed, moreRules });
    return {
      next: seed ? href('/crawls/site', { seed, saved: 'yes' }) : href('/rules/host', { host, saved: 'yes' }),
      notes,
    };
  },
});
