import { expect } from 'vitest';
import { HOME } from '../../apps/dashboard/src/testing/dashboards.ts';
import { SCREENS } from '../../apps/dashboard/src/testing/example.ts';
import { test } from './harness.ts';
import { visit } from './visit.ts';

test('a reader sees every screen, is offered no change, and is shown no secret', async () => {
  const { page, history } = await visit({}, { token: 'owner', readToken: 'reader' });
  const settings = { webhook: 'http://hidden.test/hook', headers: { 'x-team': 'hidden' } };
  await history.sites.save([{ seed: HOME, areas: [{ prefix: 'test.site:http/' }], rules: {}, settings, addedAt: 1 }]);
  await history.alerts.add({ target: 'mailto:hidden@site.test' });
  await page.goto('/?token=reader');
  await page.getByText('Read-only').waitFor();
  for (const screen of [...SCREENS, '/crawls?']) {
    expect((await page.goto(screen)).status(), screen).toBe(200);
    const offered = page.locator(
      '[method=post], [formmethod=post], a[href^="/crawls/site"], a[href^="/rules"], a[href^="/alerts"]',
    );
    expect(await offered.count(), screen).toBe(0);
    const api = await page.request.get(`/api${screen.replace(/^\/\?/, '/overview?')}`);
    expect(await api.text(), screen).not.toMatch(/hidden(\.test|@|")/);
  }

  const closed = [
    '/alerts',
    `/crawls/forget?seed=${HOME}`,
    `/crawls/site?seed=${HOME}`,
    '/table/rows?table=webtable.sites',
    '/table/rows?table=webtable.alerts',
  ];
  for (const path of closed.flatMap((each) => [each, `/api${each}`])) {
    expect((await page.request.get(path)).status(), path).toBe(403);
    expect((await page.request.get(path, { headers: { authorization: 'Bearer owner' } })).status(), path).toBe(200);
  }
  for (const path of ['/crawls/forget', '/api/crawls/forget', '/api/crawls/start', '/alerts/remove'])
    expect((await page.request.post(path, { form: { seed: HOME } })).status(), path).toBe(403);
  expect(await history.sites.list()).toHaveLength(1);

  await page.goto('/crawls?token=owner');
  await page.getByRole('button', { name: 'Start', exact: true }).waitFor();
}, 180_000);
