import { expect } from 'vitest';
import { day, HOME, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { faultsOf, test } from './harness.ts';
import { visit } from './visit.ts';

test('a wrong time or site keeps the screen and what was typed, and is named by its label', async () => {
  const { page } = await visit();
  await page.goto('/changes?kind=changed');
  for (const [label, typed, cause] of [
    ['As of', '03/04/2025', /3 Apr 2025 or 4 Mar 2025/],
    ['From', 'soonish', /is not a time/],
    ['Site or URL', 'not a site', /is not an http or https URL/],
  ] as const) {
    const field = page.getByLabel(label, { exact: true });
    await field.fill(typed);
    await page.keyboard.press('Enter');
    const alert = page.getByRole('alert').filter({ hasText: `${label}:` });
    expect(await alert.textContent()).toMatch(cause);
    expect([await field.inputValue(), await field.getAttribute('aria-invalid')]).toEqual([typed, 'true']);
    await page.locator('.entry').first().waitFor();
    expect(page.url()).toContain('kind=changed');
  }
  expect(await page.getByRole('alert').count()).toBe(2);
  expect(await faultsOf(page)).toEqual([]);
  expect((await page.request.get('/api/changes?at=soonish')).status()).toBe(400);
});

test('signing in keeps the link’s query, after a wrong token too', async () => {
  const { page } = await visit({}, { token: 'secret' });
  await page.goto(`/page/text?url=${HOME}terms&at=5 Jan 2024`);
  await page.getByLabel('Token').fill('secert');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').textContent()).toMatch(/^Token:/);
  expect(await page.getByLabel('Token').inputValue()).toBe('secert');
  await page.getByLabel('Token').fill('secret');
  await page.keyboard.press('Enter');
  await page.getByText('We never sell your data.').waitFor();
});

test('the box finds a page that is pasted in another spelling', async () => {
  const { page, history } = await visit();
  await history.record(response('/links', day(21), '<a href="https://site.test/terms">Only linked to</a>'));
  for (const pasted of [
    'https://site.test/terms',
    'http://site.test/terms/',
    'site.test/terms?utm_source=mail',
    'https://www.site.test/terms/?utm_source=mail&fbclid=1#top',
  ]) {
    await page.goto('/');
    await page.getByRole('searchbox').fill(pasted);
    await page.keyboard.press('Enter');
    await page.waitForURL(`/page?url=${HOME}terms`);
  }
  await page.goto('/go?q=https://site.test/terms?page=2');
  await page.getByText('Nothing is stored under').waitFor();
});

test('a URL shows its letters, in the order of its parts, and no control', async () => {
  const { page, history } = await visit();
  await history.record(response(new URL('http://bücher.test/אב/גד/é\u202Efdp.exe').href, day(21), '<p>Text'));
  await page.goto('/pages?under=bücher.test');
  const link = page.locator('.page-link');
  expect(await link.textContent()).toBe('bücher.test/אב/גד/é%E2%80%AEfdp.exe');
  const [first, second] = await Promise.all(['אב', 'גד'].map((part) => link.getByText(part).boundingBox()));
  expect(first.x).toBeLessThan(second.x);
  await link.click();
  expect(await page.locator('.crumbs').textContent()).toBe('http://bücher.test/אב/גד/é%E2%80%AEfdp.exe');
});

test('on a narrow phone, all of the navigation and a site’s settings are in reach', async () => {
  const { page, history } = await visit({ viewport: { width: 320, height: 640 } });
  await history.sites.save([
    { seed: HOME, areas: [{ prefix: 'test.site:http/' }], rules: {}, settings: {}, addedAt: 1 },
  ]);
  await page.goto('/crawls');
  for (const link of await page.getByRole('navigation', { name: 'Screens' }).getByRole('link').all()) {
    const { x, width } = await link.boundingBox();
    expect([x >= 0, x + width <= 320]).toEqual([true, true]);
  }
  await page.getByRole('link', { name: 'Settings of' }).click();
  await page.getByLabel('Crawl every').waitFor();
});
