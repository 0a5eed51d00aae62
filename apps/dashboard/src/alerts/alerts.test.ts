import { expect, onTestFinished, test } from 'vitest';
import { serveWeb } from '../../../../packages/crawler/src/testing/web.ts';
import { createApp } from '../app.ts';
import { Source } from '../shell/source.ts';
import { newDirectory } from '../testing/dashboards.ts';

async function dashboard() {
  const source = new Source(newDirectory());
  onTestFinished(() => source.close());
  const app = createApp({ source });
  const web = await serveWeb({ '*': { status: 404 } });
  return {
    web,
    target: `http://127.0.0.1:${web.port}/hunter2`,
    get: async (url: string) => (await app.request(url)).text(),
    post: (url: string, fields = {}) => app.request(url, { method: 'POST', body: new URLSearchParams(fields) }),
  };
}

test('an alert is added, tested and removed, and its failure shows on every screen without its secret', async () => {
  const { web, target, get, post } = await dashboard();
  expect(await get('/alerts')).toContain('Nobody is told yet');
  expect((await post('/alerts/add', { target, as: 'slack', field: 'price', below: '£1,200' })).status).toBe(303);
  const [alert] = JSON.parse(await get('/api/alerts')).items;
  expect(alert).toMatchObject({ as: 'slack', below: 1200, dashboard: 'http://localhost/' });

  await post('/alerts/test', { id: alert.id });
  expect(await get('/alerts')).toContain('answered 404');
  expect(await get('/changes')).toContain('Alerts are not reaching');
  const table = 'table=webtable.alerts&key=*&family=secret';
  for (const url of ['/alerts', '/api/alerts', `/table/cells?${table}`, `/table/row?${table}`, `/table/rows?${table}`])
    expect(await get(url)).toMatch(/^(?!.*hunter2).*(?:127\.0\.0\.1|\(hidden\))/s);

  web.routes['*'] = 'ok';
  expect(await (await post('/api/alerts/test')).json()).toMatchObject({ items: [{ ok: true }] });
  expect(await get('/changes')).not.toContain('Alerts are not reaching');
  await post('/alerts/remove', { id: alert.id });
  expect((await post('/api/alerts/remove', { id: alert.id })).status).toBe(404);
});

test('a form that is refused comes back with all but the secret', async () => {
  const { target, post } = await dashboard();
  const response = await post('/alerts/add', { target, appears: 'In stock', digest: 'noon' });
  expect(response.status).toBe(400);
  expect(await response.text()).toMatch(/^(?!.*hunter2).*not a time of day.*value="In stock"/s);
});
