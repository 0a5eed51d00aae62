import { WebtableError } from '@webtable/engine';
import { Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { Heading, Notice } from '../components/index.ts';
import type { Env, Routes } from '../shell/env.ts';
import { renderPage } from '../shell/layout.tsx';
import { BadParameter, refuseOthers } from '../shell/params.ts';
import type { Source } from '../shell/source.ts';
import { readFields } from './body.ts';
import { Refused, type Typed } from './fields.tsx';
import { Repeats } from './repeats.ts';

export interface Outcome {
  /** Where a form leads, if not to the Crawls screen. */
  readonly next?: string;
  /** Warnings for a program. The screen at `next` shows them to a person. */
  readonly notes?: readonly string[];
}

export interface Action<Loaded = never> {
  readonly path: string;
  /** The names of those that it takes. A program that sends another is refused. */
  readonly fields: readonly string[];
  readonly run: (typed: Typed, source: Source) => Promise<Outcome | undefined> | Promise<void>;
  /** Shows the form again with what was typed, so that a refusal loses none of it. */
  readonly again?: {
    readonly title: string;
    readonly load?: (typed: Typed, source: Source) => Promise<Loaded>;
    readonly form: (typed: Typed, loaded: Loaded | undefined) => Child;
  };
}

/** The errors after which a form is shown again. A browser that is missing or does not start gives the last two. */
const REFUSALS: Readonly<Record<string, 400 | 404 | 409 | 503>> = {
  INVALID_ARGUMENT: 400,
  LOCKED: 409,
  NOT_FOUND: 404,
  UNAVAILABLE: 503,
};

/** A form's target at `path`, which leads back to the Crawls screen, and the same for programs at `/api<path>`. */
export function action<Loaded>({ path, fields, run, again }: Action<Loaded>): Routes {
  const repeats = new WeakMap<Source, Repeats<Awaited<ReturnType<Action['run']>>>>();
  return new Hono<Env>()
    .post(`/api${path}`, async (c) => {
      const typed = await readFields(c.req.raw);
      refuseOthers(fields, typed);
      const outcome = await run(typed, c.var.source);
      return c.json({ accepted: true, notes: outcome?.notes }, 202);
    })
    .post(path, async (c) => {
      const typed = await readFields(c.req.raw);
      const { source } = c.var;
      const recent = repeats.get(source) ?? new Repeats();
      repeats.set(source, recent);
      try {
        const outcome = await recent.run(JSON.stringify(typed), async () => run(typed, source));
        return c.redirect(outcome?.next ?? '/crawls', 303);
      } catch (error) {
        if (!again || !(error instanceof WebtableError) || !REFUSALS[error.code]) throw error;
        c.status(REFUSALS[error.code] ?? 400);
        const refused = error instanceof BadParameter ? error : undefined;
        const loaded = await again.load?.(typed, source);
        const Form = () => <>{again.form(typed, loaded)}</>;
        return renderPage(
          c,
          { title: again.title, section: 'Crawls' },
          <div class="stack">
            <Heading title={again.title} />
            <div role="alert">
              <Notice tone="bad">Nothing was changed. {refused?.reason ?? error.message}</Notice>
            </div>
            <Refused.Provider value={refused}>
              <Form />
            </Refused.Provider>
          </div>,
        );
      }
    });
}
