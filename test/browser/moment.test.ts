import { serve } from '@webtable/dashboard';
import { expect, onTestFinished } from 'vitest';
import { day, HOME, newDirectory, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { links, serveWeb } from '../../packages/crawler/src/testing/web.ts';
import { faultsOf, newPage, test } from './harness.ts';
import { visit } from './visit.ts';

test('a search hit, its thumbnail and its replay stay at the as-of time', async () => {
  const { page, history } = await visit();
  const css = (colour: string) => [`p { color: ${colour} }`, 200, { 'content-type': 'text/css' }] as const;
  const gazette = '<title>Gazette</title><link rel=stylesheet href=/s.css><p>Gulls';
  for (const [n, colour] of [
    [2, 'red'],
    [12, 'blue'],
    [22, 'green'],
  ] as const) {
    await history.record(response('/gazette', day(n), gazette));
    await history.record(response('/s.css', day(n), ...css(colour)));
  }
  await history.updateDerived();
  await page.goto('/search?q=gulls&at=2024-01-15');
  await page.getByRole('link', { name: /^Gazette/ }).click();
  const text = page.frameLocator('iframe').getByText('Gulls');
  await expect.poll(() => text.evaluate((p) => getComputedStyle(p).color), { timeout: 20_000 }).toBe('rgb(0, 0, 255)');
  await page.getByRole('link', { name: 'Replay' }).click();
  await page.getByRole('link', { name: 'History' }).click();
  expect(await page.getByLabel('As of', { exact: true }).inputValue()).toMatch(/^2024-01-15/);
});

test('another version shows its own backlinks, says so, and leads back', async () => {
  const { page } = await visit();
  await page.goto(`/page/backlinks?url=${HOME}terms`);
  expect(await page.locator('s q').allTextContents()).toEqual(['Our terms']);
  await page.getByRole('link', { name: 'Older version' }).click();
  await page.getByRole('link', { name: 'Older version' }).click();
  await page.getByText('as of 1 Jan 2024, 23:59').waitFor();
  expect(await page.locator('td q').allTextContents()).toEqual(['Terms']);
  expect(await page.locator('s q').count()).toBe(0);
  expect(await page.getByRole('link', { name: /^Backlinks/ }).textContent()).toBe('Backlinks1');
  expect(await faultsOf(page)).toEqual([]);
  await page.getByRole('link', { name: 'move every screen to that time' }).click();
  await page.locator('.past').waitFor();
  expect(await page.locator('td q').allTextContents()).toEqual(['Terms']);
  expect(await page.locator('.notice').count()).toBe(0);
});

test('Pages has the latest outcome as of the time, and the URLs that only ever failed', async () => {
  const { page, history } = await visit();
  await history.record(response('/docs/down', day(15), 'Busy', 503));
  const outcomes = async (at: string) => {
    await page.goto(`/pages?under=site.test/docs/&at=${at}`);
    return page.locator('td .badge').allTextContents();
  };
  expect(await outcomes('2024-01-10')).toEqual(['200', '200']);
  expect(await outcomes('2024-01-15')).toEqual(['200', '200', '503']);
  expect(await outcomes('2024-01-20')).toEqual(['200', '503', '503']);
  const csv = await page.request.get(await page.getByRole('link', { name: 'CSV' }).getAttribute('href'));
  expect(await csv.text()).toMatch(/docs\/down,.*503/);
  const { items } = await (await page.request.get('/api/pages?under=site.test/docs/')).json();
  expect(items.map(({ status, outcome }) => `${status} ${outcome}`)).toEqual(['200 200', '200 503']);
});

test('each port of a host is a site of its own', async () => {
  const { page, history } = await visit();
  await history.record(response('http://other.test:8080/', day(10), '<p>One'));
  await history.record(response('http://other.test:8080/', day(20), '<p>Two'));
  await history.record(response('http://other.test:8080/b', day(20), '<p>B'));
  await history.record(response('https://other.test:8443/', day(20), '<p>Secure'));
  const rows = async (at: string) => {
    await page.goto(`/?at=${at}`);
    const found = await page.locator('tr', { hasText: 'other.test' }).all();
    return Promise.all(found.map(async (row) => (await row.locator('td').allTextContents()).slice(0, 4).join(' ')));
  };
  expect(await rows('')).toEqual(['other.test 1 1 0', 'other.test:8080 2 3 1', 'other.test:8443 1 1 0']);
  expect(await rows('2024-01-15')).toEqual(['other.test 1 1 0', 'other.test:8080 1 1 0']);
});

test('a live update brings all of the Page screen up to date', async () => {
  const { page, history } = await visit();
  await page.goto(`/page?url=${HOME}terms`);
  await history.record(response('/terms', day(25), '<title>New terms</title><p>We give it away.'));
  await page.getByRole('heading', { name: 'New terms' }).waitFor();
  expect(await page.title()).toMatch(/^New terms/);
  expect(await page.locator('.stepper time').textContent()).toMatch(/^25 Jan/);
  expect(await page.locator('.card h2').first().textContent()).toBe('4 versions, 3 changes');
});

test('Changes and Overview follow a job that ends long after the last capture', async () => {
  const { page, history } = await visit();
  for (const [index, path] of ['/changes', '/'].entries()) {
    await history.record(
      response('/terms', day(25 + index), `<title>Terms</title><p>Promise${'!'.repeat(index)} number${index}`),
    );
    await page.goto(path);
    await page.getByText('not here yet').waitFor();
    await history.updateDerived();
    await page.locator('ins', { hasText: `number${index}` }).waitFor();
    expect(await page.getByText('not here yet').count()).toBe(0);
  }
});

test('what a stopped crawl found appears on its open page, and in the feed', async () => {
  const web = await serveWeb({});
  const seed = `http://127.0.0.1:${web.port}/`;
  Object.assign(web.routes, { [seed]: links('hangs'), [`${seed}hangs`]: () => {} });
  const server = await serve({ db: newDirectory(), port: 0, host: '127.0.0.1' });
  onTestFinished(server.close);
  const page = await newPage({ baseURL: server.url });
  await page.request.post('/api/crawls/start', { form: { seeds: seed } });
  await page.goto('/pages');
  await page.locator('.page-link').waitFor();
  await page.goto('/crawls/run?started=now');
  await page.getByText('not ended', { exact: true }).waitFor();
  await page.request.post('/api/crawls/stop', { form: {} });
  await page.getByText('stopped', { exact: true }).waitFor();
  await page.locator('.feed .entry').waitFor();
});

test('the real changes of a page whose bytes always differ are counted and compared', async () => {
  const { page, history } = await visit();
  for (let n = 1; n <= 8; n++)
    await history.record(response('/noisy', day(n), `<!-- ${n} --><p>The fee is ${n < 4 ? 'low' : 'high'}</p>`));
  await page.goto(`/page?url=${HOME}noisy`);
  await page.getByRole('heading', { name: '8 versions, 1 change' }).waitFor();
  await page.getByRole('link', { name: 'Compare with previous' }).click();
  await page.locator('ins', { hasText: 'high' }).waitFor();
});
