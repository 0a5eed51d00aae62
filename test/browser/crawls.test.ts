import { once } from 'node:events';
import net from 'node:net';
import { serve } from '@webtable/dashboard';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished } from 'vitest';
import { newDirectory } from '../../apps/dashboard/src/testing/dashboards.ts';
import { openWorkerRegistry } from '../../packages/crawler/src/cluster/worker-registry.ts';
import { links, serveWeb } from '../../packages/crawler/src/testing/web.ts';
import { faultsOf, newPage, test } from './harness.ts';

const PHONE = { viewport: { width: 360, height: 740 } };

async function visit(routes, options = {}) {
  const web = await serveWeb({});
  const seed = `http://127.0.0.1:${web.port}/`;
  for (const [path, route] of Object.entries(routes)) web.routes[seed + path] = route;
  const db = newDirectory();
  const server = await serve({ db, port: 0, host: '127.0.0.1' });
  onTestFinished(server.close);
  return { seed, db, page: await newPage({ baseURL: server.url, ...options }) };
}

test('a first crawl is started and watched, and the next one finds what changed', async () => {
  let promise = 'never';
  let release: (body: string) => void;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const { seed, page } = await visit({
    '': links('terms', 'slow', 'denied'),
    terms: () => `<title>Terms</title><p>We ${promise} sell your data.`,
    slow: () => held,
    denied: { status: 403 },
  });
  await page.goto('/');
  await page.getByRole('link', { name: 'Start a crawl' }).click();
  await page.getByLabel('Seeds').fill(seed);
  await page.getByRole('button', { name: 'Start' }).click();
  await page.locator('#crawl-now').getByText('answered 403').waitFor();
  expect(await faultsOf(page)).toEqual([]);

  release('<title>Slow</title>');
  await page.locator('#crawl-now').waitFor({ state: 'hidden' });
  await page.locator('#crawl-runs .page-link').click();
  await page.getByText('answered 403').waitFor();
  expect(await faultsOf(page)).toEqual([]);

  promise = 'may';
  await page.goBack();
  await page.getByRole('button', { name: /^Crawl now/ }).click();
  await page.locator('#crawl-runs').getByText('done').nth(1).waitFor();
  await page.locator('#crawl-now').waitFor({ state: 'hidden' });
  await page.locator('#crawl-runs .page-link').first().click();
  await page.getByRole('link', { name: 'See what changed' }).click();
  await page.locator('.feed').waitFor();
  expect(await page.locator('.feed :is(del, ins)').allTextContents()).toEqual(['never', 'may']);
});

test('on a phone, a missing page leads to a crawl, which is stopped and then scheduled', async () => {
  const { seed, page } = await visit({ '': links('hangs'), hangs: () => {} }, { ...PHONE, colorScheme: 'dark' });
  await page.goto(`/crawls?seeds=${seed}`);
  await page.getByRole('button', { name: 'Start' }).click();
  await page.getByText('Latest visits').waitFor();
  expect(await faultsOf(page)).toEqual([]);
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByText('stopped', { exact: true }).waitFor();
  await page.locator('#crawl-now').waitFor({ state: 'hidden' });

  await page.locator('#crawl-sites .page-link').click();
  await page.getByLabel('Crawl every').fill('soon');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('alert').getByText('"soon"').waitFor();
  expect(await faultsOf(page)).toEqual([]);
  await page.getByLabel('Crawl every').fill('7d');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Saved.').waitFor();
  await page.goto('/crawls');
  await page.getByText('Every 7d').waitFor();

  await page.goto(`/web/2024/${seed}missing`);
  await page.getByRole('link', { name: 'Crawl the page' }).click();
  expect(await page.getByLabel('Seeds').inputValue()).toBe(`${seed}missing`);
});

test('the workers of a shared crawl are listed, and one that has not reported is called silent', async () => {
  const { seed, db: directory, page } = await visit({}, PHONE);
  const db = await open(directory);
  onTestFinished(() => db.close());
  await History.open(db);
  const { workers } = await openWorkerRegistry(db);
  for (const [startedAt, leaseMs] of [600_000, 1].entries()) {
    const counts = { fetched: 123_456, queued: 7, failed: 0 };
    const name = `worker-${startedAt}`;
    const report = { name, seed, startedAt, reportedAt: Date.now() * 1000, leaseMs, hosts: 12, counts };
    await workers.put(name, { report: { '': report } });
  }
  await page.goto('/crawls');
  expect(await page.locator('#crawl-now .badge').allTextContents()).toEqual(['working', 'silent']);
  expect(await faultsOf(page)).toEqual([]);
});

test('a dead port and a 404 keep the form, say why, and are not listed as crawled', async () => {
  const closed = net.createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const dead = `http://127.0.0.1:${closed.address().port}/`;
  await once(closed.close(), 'close');
  const { seed, page } = await visit({ '': 'Home' }, PHONE);
  await page.goto('/crawls');
  await page.getByLabel('Most pages').fill('7');
  for (const [url, why] of [
    [dead, 'refused the connection'],
    [`${seed}missing`, 'It answered 404'],
  ]) {
    await page.getByLabel('Seeds').fill(url);
    await page.getByRole('button', { name: 'Start' }).click();
    await page.locator('#crawl-problems').getByText(why).waitFor();
    await page.locator('#crawl-sites').getByText(why).waitFor();
    await page.locator('#crawl-now').waitFor({ state: 'hidden' });
    expect([await page.getByLabel('Seeds').inputValue(), await page.getByLabel('Most pages').inputValue()]).toEqual([
      url,
      '7',
    ]);
  }
  expect(await page.locator(':is(#crawl-sites, #crawl-runs) .badge').allTextContents()).toEqual(
    Array(4).fill('failed'),
  );
  expect(await faultsOf(page)).toEqual([]);

  await page.getByLabel('Seeds').fill(seed);
  await page.getByRole('button', { name: 'Start' }).click();
  await page.locator('#crawl-runs').getByText('done').waitFor();
  expect([await page.getByLabel('Seeds').inputValue(), await page.locator('#crawl-problems').isVisible()]).toEqual([
    '',
    false,
  ]);
});

test('a limit is shown and can be cleared, a wrong field is marked, and Forget asks first', async () => {
  const { seed, page } = await visit({ '': links('a', 'b'), a: 'One', b: 'Two' });
  await page.goto(`/crawls?seeds=${seed}`);
  await page.getByLabel('Most pages').fill('1');
  await page.getByLabel('Crawl again every').fill('7d');
  await page.getByRole('button', { name: 'Start' }).dblclick();
  await page.locator('#crawl-sites').getByText('at most 1 page').waitFor();
  await page.getByRole('link', { name: /^Settings of/ }).click();
  expect(await page.getByLabel('Most pages').inputValue()).toBe('1');
  await page.getByLabel('Most pages').fill('');
  await page.getByLabel('Fetch none of these').fill('private');
  await page.getByRole('button', { name: 'Save' }).click();
  expect(await page.locator('[aria-invalid]:focus').inputValue()).toBe('private');
  expect(await faultsOf(page)).toEqual([]);
  await page.getByLabel('Fetch none of these').fill('*/b');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Saved.').waitFor();
  expect(await page.getByLabel('Most pages').inputValue()).toBe('');

  await page.getByRole('link', { name: 'Forget it' }).click();
  await page.getByText('a crawl every 7d').waitFor();
  expect(await faultsOf(page)).toEqual([]);
  await page.getByRole('link', { name: 'Cancel' }).click();
  await page.getByRole('link', { name: 'Forget it' }).click();
  await page.getByRole('button', { name: 'Forget it' }).dblclick();
  await page.getByText('Its pages stay.').waitFor();
  await page.getByText('No site is stored yet').waitFor();
});
