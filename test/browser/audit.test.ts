import { serve } from '@webtable/dashboard';
import { expect, onTestFinished } from 'vitest';
import { day, newDashboard, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { faultsOf, newPage, test } from './harness.ts';

const PAGES = Array.from({ length: 7 }, (_, n) => `/p${n}`);

async function visit(options = {}) {
  const { directory, history } = await newDashboard();
  const links = [...PAGES, '/offer', '/busy', '/p0#lost', 'https://out.test/'].map((to) => `<a href="${to}">a</a>`);
  for (const capture of [
    response('/', day(1), `<title>Home</title>${links.join('')}`),
    ...PAGES.map((path) => response(path, day(1), '<title>Same</title><img src="/lost.png"><p>The fee is 3')),
    response('/offer', day(1), '', 301, { location: '/offer/' }),
    ...['/offer/', '/lost.png'].map((path) => response(path, day(1), '', 404)),
    response('/busy', day(1), '', 503),
    response('/hidden', day(1), '<link rel=canonical href="http://site.test:8080/hidden">'),
    response(
      '/hidden',
      day(2),
      '<meta name=robots content=noindex><link rel=canonical href="http://site.test:8080/hidden">',
    ),
    response('http://site.test:8080/p0', day(1), '<title>Same</title><img src="/lost.png"><p>The fee is 5'),
    response('http://site.test:8080/p1', day(1), '<title>Same</title><img src="/lost.png"> <p>The fee is 3'),
  ])
    await history.record(capture);
  await history.updateDerived();
  const server = await serve({ db: directory, port: 0, host: '127.0.0.1' });
  onTestFinished(server.close);
  return newPage({ baseURL: server.url, ...options });
}

test('a site’s counts agree, its ports are apart, and each finding leads to its pages', async () => {
  const page = await visit();
  const tab = (name: RegExp) => page.getByLabel('Reports on this site').getByRole('link', { name }).click();
  await page.goto('/site?host=site.test');
  await page.getByText('among 13 URLs').waitFor();
  expect(await page.locator('.heading .below').textContent()).toMatch(/^13 URLs, /);

  await tab(/^Broken links/);
  await page.getByText('1 outside link was not checked').waitFor();
  expect(await page.locator('.broken-target > a').allTextContents()).toEqual(
    ['/lost.png', '/busy', '/offer', '/p0#lost'].map((path) => `site.test${path}`),
  );
  await page.getByRole('link', { name: /and \d more/ }).click();
  await page.getByText('Used by 7 pages').waitFor();
  expect(await page.locator('tbody .page-link').allTextContents()).toEqual(PAGES.map((path) => `site.test${path}`));

  for (const [name, text] of [
    [/^Indexing/, 'Indexable: no (robots meta tag)'],
    [/^Titles/, 'duplicate'],
    [/^Orphans/, 'site.test/hidden'],
  ] as const) {
    await tab(name);
    await page.locator('tbody').getByText(text).first().waitFor();
  }
  await page.getByLabel('Ports of this host').getByText('site.test:8080').click();
  await page
    .locator('.heading .below')
    .getByText(/^2 URLs, /)
    .waitFor();
});

test('on a phone, a broken URL stands apart from the pages that have it', async () => {
  const page = await visit({ viewport: { width: 375, height: 700 } });
  await page.goto('/site/broken?host=site.test');
  const row = page.locator('tbody tr').first();
  await row.getByText('Used by').waitFor();
  const [target, source] = [
    await row.locator('.broken-target').boundingBox(),
    await row.locator('.page-link').first().boundingBox(),
  ];
  expect(source.x).toBeGreaterThan(target.x + 8);
  expect(await faultsOf(page)).toEqual([]);
});

test('two sites are compared path by path, and a mistake keeps the form', async () => {
  const page = await visit();
  await page.goto('/site?host=site.test');
  await page.getByRole('link', { name: 'Compare' }).click();
  await page.getByLabel('Second site').fill('typo.test');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('Nothing is stored of typo.test').waitFor();
  expect(await page.getByLabel('First site').inputValue()).toBe('site.test');
  await page.getByLabel('Second site').fill('site.test:8080');
  await page.keyboard.press('Enter');
  await page.getByText('The same at 1 path').waitFor();
  await page.getByRole('link', { name: /^Different/ }).click();
  await page.getByRole('link', { name: '/p0' }).click();
  await page.locator('.diff').waitFor();
  expect([await page.locator('del').allTextContents(), await page.locator('ins').allTextContents()]).toEqual([
    ['3'],
    ['5'],
  ]);
});

test('a page shows what it tells search engines, and its diff shows the change', async () => {
  const page = await visit();
  await page.goto('/page?url=site.test/hidden');
  await page.getByText('What it tells search engines').click();
  await page.locator('.page-metadata').getByText('http://site.test:8080/hidden').waitFor();
  await page.getByRole('link', { name: 'Compare with previous' }).click();
  await page.getByText('it can no longer be indexed').first().waitFor();
  expect(await page.locator('.metadata-changes ins').allTextContents()).toEqual(['no (robots meta tag)']);
});
