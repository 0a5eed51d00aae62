import { invalid } from '@webtable/content/input';
import { parseSeeds } from '@webtable/crawler';
import { Card } from '../components/index.ts';
import { href } from '../components/links.ts';
import { address, blaming, readParams } from '../shell/params.ts';
import { action } from './action.tsx';
import { keepAttempt } from './attempts.ts';
import { LimitFields, REACH, ScopeField } from './fetching.tsx';
import { age, count, Field, RULE_FIELDS, RuleFields, readRules, type Typed } from './fields.tsx';
import { RENDERING_FIELDS, RenderingFields, readRendering } from './rendering.tsx';

export function StartForm({ typed = {} }: { typed?: Typed }) {
  return (
    <Card title="Start a crawl">
      <form method="post" action="/crawls/start" class="crawl-form">
        <Field
          name="seeds"
          label="Seeds"
          typed={typed}
          rows={3}
          placeholder="https://example.org/"
          hint="A URL or a sitemap on each line, or rows pasted from a spreadsheet."
        />
        <div class="fields">
          <ScopeField typed={typed} mayKeep />
          <Field name="every" label="Crawl again every" typed={typed} placeholder="6h, 1d…" />
          <LimitFields typed={typed} />
        </div>
        <details open={RENDERING_FIELDS.some((name) => typed[name])}>
          <summary>Scripts and screenshots</summary>
          <RenderingFields typed={typed} mayKeep />
        </details>
        <details open={RULE_FIELDS.some((name) => typed[name])}>
          <summary>Rules and fields</summary>
          <RuleFields typed={typed} />
        </details>
        <div class="toolbar">
          <button type="submit" class="primary">
            Start
          </button>
        </div>
      </form>
    </Card>
  );
}

export const start = action({
  path: '/crawls/start',
  fields: ['seeds', 'scope', 'every', 'maxPages', 'maxDepth', ...RENDERING_FIELDS, ...RULE_FIELDS],
  again: { title: 'Crawls', form: (typed) => <StartForm typed={typed} /> },
  async run(typed, { runner }) {
    if (runner.demo)
      throw invalid(
        "The demo's database is thrown away, so it takes no site of yours. Run: webtable crawl URL --serve",
      );
    const { every, ...settings } = readParams({ ...REACH, every: age }, typed);
    const seeds = blaming('seeds', () => parseSeeds(Buffer.from(typed.seeds ?? ''), 'The list of seeds'));
    // An empty limit says "No limit", and means it. Any other empty box leaves what is stored for the seeds as it is.
    const unset = (['maxPages', 'maxDepth'] as const).filter((name) => typed[name] === '');
    const filled = Object.fromEntries(Object.entries(typed).filter(([, value]) => value?.trim()));
    const [rules, rendering] = [readRules(filled), readRendering(filled)];
    await runner.start({ seeds, settings, rules, rendering, keepSettings: true, unset, schedule: { everyMs: every } });
    return { next: href('/crawls', { attempt: keepAttempt(runner, typed, seeds[0] as string) }) };
  },
});

/** Crawls one stored site or, without a seed, all of them. */
export const revisit = action({
  path: '/crawls/revisit',
  fields: ['seed'],
  async run(typed, source) {
    const { seed } = readParams({ seed: address }, typed);
    const { sites } = await source.requireHistory();
    await source.runner.start({ sites: seed === undefined ? undefined : [(await sites.resolve(seed)).seed] });
  },
});

/** Stops one crawl or, without an id, all of them. */
export const stop = action({
  path: '/crawls/stop',
  fields: ['id'],
  run: async (typed, { runner }) => runner.stop(readParams({ id: count(1) }, typed).id),
});
