import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

test.each([
  ['http://localhost', {}],
  ['https://localhost', { 'x-forwarded-proto': 'https' }],
  ['https://localhost', { 'x-forwarded-proto': 'HTTPS, http' }],
  ['https://watch.test', { 'x-forwarded-proto': 'https', 'x-forwarded-host': 'watch.test:443, inner.test' }],
  ['http://localhost', { 'x-forwarded-proto': 'javascript', 'x-forwarded-host': 'a">b' }],
])('Atom and Memento name %s behind a proxy that sends %j', async (origin, headers) => {
  const { app, history } = await newDashboard();
  await history.record(response('/', day(1), 'one'));
  await history.updateDerived();
  const atom = await (await app.request('/changes.atom', { headers })).text();
  const links = Array.from(atom.matchAll(/href=(?:"|&#34;)(\w+:\/\/[^/]*)/g), ([, each]) => each);
  expect(links).toEqual([origin, origin, origin, origin]);
  const gate = await app.request(`/timegate/${HOME}`, { headers });
  expect(gate.headers.get('location')).toBe(`${origin}/web/20240101120000/${HOME}`);
});

test('behind a proxy that adds TLS, the cookie of the token is for TLS alone', async () => {
  const { app } = await newDashboard('secret');
  const cookie = async (more: object) =>
    (await app.request('/?token=secret', { headers: { accept: 'text/html', ...more } })).headers.get('set-cookie');
  expect(await cookie({ 'x-forwarded-proto': 'https' })).toContain('Secure');
  expect(await cookie({})).not.toContain('Secure');
});
