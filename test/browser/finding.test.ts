import { serve } from '@webtable/dashboard';
import { expect, onTestFinished } from 'vitest';
import { day, newDashboard, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { faultsOf, newPage, test } from './harness.ts';

async function visit(bodies: string[], options = {}) {
  const { directory, history } = await newDashboard();
  for (const [index, body] of bodies.entries()) await history.record(response('/', day(index + 1), body));
  await history.updateDerived();
  const server = await serve({ db: directory, port: 0, host: '127.0.0.1' });
  onTestFinished(server.close);
  return { history, page: await newPage({ baseURL: server.url, ...options }) };
}

const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: 'dark' };

test('a diff is chosen from the changes, turned the right way round, and moved by the as-of time', async () => {
  const bodies = Array.from({ length: 60 }, (_, n) => `<!-- ${n} --><p>The fee is ${Math.floor(n / 20)} pounds`);
  const { page } = await visit(bodies);
  const shows = (fee: string) => page.locator('.diff ins').getByText(fee, { exact: true }).waitFor();
  await page.goto('/diff?url=site.test');
  await shows('2');
  await page.getByLabel('Compare to').selectOption('2024-01-01T12:00:00.000Z');
  await page.getByRole('button', { name: 'Compare', exact: true }).click();
  await shows('0');
  await page.getByRole('link', { name: 'Swap them' }).click();
  await shows('1');
  expect(await page.locator('.notice').count()).toBe(0);

  await page.getByLabel('As of').fill('2024-02-20');
  await page.keyboard.press('Enter');
  await shows('2');
});

test('on a phone, a major passage leads to a rule against it', async () => {
  const body = (menu: string, word: string) =>
    `<nav><a href="/">${menu}</a></nav><main><p>We ${word} sell data.</main>`;
  const { page } = await visit([body('Home', 'never'), body('Start', 'may')], PHONE);
  await page.goto('/diff?url=site.test');
  expect(await faultsOf(page)).toEqual([]);
  await page.locator('.weighing').getByRole('link', { name: 'Ignore changes like this' }).click();
  await page.locator('del').getByText('We never sell data.').first().waitFor();
});

test('on a phone, every period of a hit can be opened, and a wrong site keeps the search', async () => {
  const bodies = Array.from({ length: 11 }, (_, n) => (n % 2 ? 'We teach C' : 'We teach C++'));
  const { page } = await visit(bodies, PHONE);
  await page.goto('/search?q=C%2B%2B');
  await page.getByText('3 more periods').click();
  expect(await page.locator('.hit-times time:visible').count()).toBe(11);
  expect(await faultsOf(page)).toEqual([]);

  await page.getByLabel('Site or URL').fill('http://');
  await page.keyboard.press('Enter');
  await page.locator('[name=under][aria-invalid]').waitFor();
  expect(await page.getByLabel('Words', { exact: true }).inputValue()).toBe('C++');
});

test('the Table leads from a prefix to an http page, and on to its body in its own charset', async () => {
  const { history, page } = await visit(['Home'], PHONE);
  const type = { 'content-type': 'text/html; charset=euc-kr' };
  await history.record(response('ko', day(2), Buffer.from('c7d1b1db', 'hex'), 200, type));
  await page.goto('/table/rows?table=webtable&prefix=test.site/k');
  expect(await faultsOf(page)).toEqual([]);
  await page.getByRole('link', { name: 'test.site:http/k', exact: true }).click();
  await page.getByRole('link', { name: 'test.site:http/ko' }).click();
  await page.getByRole('link', { name: 'contents:' }).click();
  await page.locator('pre').getByText('한글').waitFor();
});
