// Each action is a form's target, which leads back to the Alerts screen, and the same for programs under `/api`.
import { invalid } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { type AlertInfo, alertSettingsFrom, DIGEST_TIME, readBound, TARGET_KINDS } from '@webtable/history';
import { Hono } from 'hono';
import { Heading, Notice } from '../components/index.ts';
import { href } from '../components/links.ts';
import { readFields } from '../crawls/body.ts';
import type { Typed } from '../crawls/fields.tsx';
import type { Env, RequestContext } from '../shell/env.ts';
import { renderPage } from '../shell/layout.tsx';
import { originOf } from '../shell/origin.ts';
import { address, flag, oneOf, optional, readParams, refuseOthers, required, text } from '../shell/params.ts';
import { jsonResponse } from '../shell/responses.ts';
import { AlertForm } from './form.tsx';

const ALERT = {
  target: required(text),
  as: optional(oneOf(...TARGET_KINDS)),
  under: address,
  minor: flag,
  appears: text,
  vanishes: text,
  field: text,
  above: optional(readBound),
  below: optional(readBound),
  digest: optional((value) => (value === 'true' ? DIGEST_TIME : value === 'false' ? undefined : value)),
  dashboard: text,
};

const IMPATIENT = { patient: false };

function add(c: RequestContext, typed: Typed): Promise<AlertInfo> {
  const { runner } = c.var.source;
  if (runner.demo) throw invalid("The demo's database is thrown away, so it takes no alert. Run: webtable serve");
  refuseOthers(Object.keys(ALERT), typed);
  const request = readParams(ALERT, typed);
  // Without a setting, the address by which its author reached the dashboard is the best guess.
  const dashboard = request.dashboard ?? (alertSettingsFrom().dashboard ? undefined : originOf(c));
  return runner.service.run('addAlert', { ...request, dashboard }, IMPATIENT);
}

async function idIn(c: RequestContext): Promise<string | undefined> {
  const typed = await readFields(c.req.raw);
  refuseOthers(['id'], typed);
  return readParams({ id: text }, typed).id;
}

const test = async (c: RequestContext) =>
  c.var.source.runner.service.run('testAlerts', { alert: await idIn(c) }, IMPATIENT);

async function remove(c: RequestContext): Promise<AlertInfo> {
  const { id } = readParams({ id: required(text) }, { id: await idIn(c) });
  return c.var.source.runner.service.run('removeAlert', { alert: id }, IMPATIENT);
}

async function addByForm(c: RequestContext): Promise<Response> {
  const typed = await readFields(c.req.raw);
  try {
    await add(c, typed);
    return c.redirect('/alerts', 303);
  } catch (error) {
    if (!(error instanceof WebtableError) || !['INVALID_ARGUMENT', 'LOCKED'].includes(error.code)) throw error;
    c.status(error.code === 'LOCKED' ? 409 : 400);
    const isSecret = typed.target?.includes('/');
    return renderPage(
      c,
      { title: 'Alerts', section: 'Alerts' },
      <div class="stack">
        <Heading title="Alerts" />
        <div role="alert">
          <Notice tone="bad">
            {error.message} {isSecret && 'Paste the URL again, since it is never sent back.'}
          </Notice>
        </div>
        <AlertForm typed={isSecret ? { ...typed, target: undefined } : typed} />
      </div>,
    );
  }
}

export const alertActions = new Hono<Env>()
  .post('/api/alerts/add', async (c) => jsonResponse(c, await add(c, await readFields(c.req.raw))))
  .post('/api/alerts/test', async (c) => jsonResponse(c, { items: await test(c) }))
  .post('/api/alerts/remove', async (c) => jsonResponse(c, await remove(c)))
  .post('/alerts/add', addByForm)
  .post('/alerts/test', async (c) => c.redirect(href('/alerts', { tested: (await test(c))[0]?.id }), 303))
  .post('/alerts/remove', async (c) => {
    await remove(c);
    return c.redirect('/alerts', 303);
  });
