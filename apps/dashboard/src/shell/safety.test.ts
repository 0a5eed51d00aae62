import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

test('only loopback names are answered without a token', async () => {
  const { app } = await newDashboard();
  const status = async (host: string) => (await app.request('/', { headers: { host } })).status;
  for (const host of ['localhost:80', '127.0.0.1:4000', '[::1]:4000']) expect(await status(host)).toBe(200);
  for (const host of ['rebound.test', 'localhost.rebound.test', '127.0.0.1.rebound.test'])
    expect(await status(host)).toBe(421);
});

test('a token is taken from a header, the query or the cookie that a first visit sets', async () => {
  const { app } = await newDashboard('secret');
  const status = async (url: string, headers = {}) => (await app.request(url, { headers })).status;
  expect(await status('/api/overview')).toBe(401);
  expect(await status('/api/overview?token=wrong')).toBe(401);
  expect(await status('/api/overview?token=secret')).toBe(200);
  expect(await status('/api/overview', { authorization: 'Bearer secret', host: 'archive.test' })).toBe(200);
  const first = await app.request('/?at=2024&token=secret', { headers: { accept: 'text/html' } });
  expect(first.headers.get('location')).toBe('/?at=2024');
  expect(await status('/', { cookie: first.headers.get('set-cookie')?.split(';')[0] })).toBe(200);
});

test('a request that changes something is refused from another origin, another port too', async () => {
  const { app } = await newDashboard();
  const status = async (headers: Record<string, string>) =>
    (await app.request('/nowhere', { method: 'POST', headers })).status;
  expect(await status({ 'sec-fetch-site': 'cross-site' })).toBe(403);
  expect(await status({ 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await status({ origin: 'http://localhost:81' })).toBe(403);
  expect(await status({ origin: 'null' })).toBe(403);
  expect(await status({ origin: 'http://localhost' })).toBe(404);
  expect(await status({ 'sec-fetch-site': 'same-origin' })).toBe(404);
  expect(await status({})).toBe(404);
});

test('pages and errors allow nothing from another host', async () => {
  const { app } = await newDashboard();
  for (const url of ['/', '/nowhere', '/?at=never'])
    expect((await app.request(url)).headers.get('content-security-policy')).toContain("default-src 'none'");
});

test('a reader gets no settings or rules, from the list of sites or from a table', async () => {
  const { app, history } = await newDashboard('owner', 'reader');
  await history.record(response('/', day(1), 'Text'));
  const settings = { userAgent: 'Quillwort', connectTo: ['::quillwort.test:80'], exclude: ['*quillwort*'] };
  await history.sites.save([
    { seed: HOME, areas: [], addedAt: day(1), rules: { ignore: ['#quillwort'] }, retention: {}, settings },
  ]);
  const listed = async (token: string) => (await app.request(`/api/crawls?token=${token}`)).text();
  expect(await listed('owner')).toMatch(/quillwort/);
  expect(await listed('reader')).toContain(HOME);
  expect(await listed('reader')).not.toMatch(/quillwort/i);
  for (const name of ['rules', 'erased', 'runs'])
    expect((await app.request(`/api/table/rows?table=webtable.${name}&token=reader`)).status).toBe(403);
});
