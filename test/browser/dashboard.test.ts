import { expect } from 'vitest';
import { day, HOME, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { SCREENS } from '../../apps/dashboard/src/testing/example.ts';
import { faultsOf, test } from './harness.ts';
import { visit } from './visit.ts';

test('two versions are chosen and compared, without script', async () => {
  const { page } = await visit({ javaScriptEnabled: false });
  await page.goto('/');
  await page.getByRole('searchbox').fill('site.test/terms');
  await page.keyboard.press('Enter');
  await page.getByLabel('Compare from 2024-01-01').check();
  await page.getByLabel('Compare to 2024-01-10').check();
  await page.getByRole('button', { name: 'Compare selected' }).click();
  await page.locator('.diff').waitFor();
  expect(await page.locator('.diff del').allTextContents()).toEqual(['never']);
  expect(await page.locator('.diff ins').allTextContents()).toEqual(['may', 'Partners pay us.', 'B']);

  await page.getByRole('link', { name: 'Side by side' }).click();
  const [before, after] = [await page.locator('del').boundingBox(), await page.locator('ins').first().boundingBox()];
  expect(after.y).toBe(before.y);
  expect(after.x).toBeGreaterThan(before.x + 300);

  await page.getByRole('link', { name: 'Rendered' }).click();
  await page.frameLocator('[title=Before]').getByText('We never sell').waitFor();
  await page.frameLocator('[title=After]').getByText('We may sell').waitFor();
});

test('the as-of control moves every screen, by its field, steps, keys and rail', async () => {
  const { page } = await visit();
  const shows = (text: string) => page.locator('main').getByText(text, { exact: true }).waitFor();
  await page.goto('/');
  await page.getByLabel('As of').fill('2024-01-05');
  await page.keyboard.press('Enter');
  await page.waitForURL(/at=2024-01-05/);
  expect(await page.locator('.site-name').allTextContents()).toEqual(['site.test']);

  await page.getByRole('link', { name: 'Pages', exact: true }).click();
  await page.getByRole('link', { name: /^Terms/ }).click();
  await page.getByRole('link', { name: 'Text', exact: true }).click();
  await shows('We never sell your data.');
  await page.getByRole('link', { name: 'Later crawl' }).click();
  await shows('Partners pay us.');
  await page.waitForLoadState();
  await page.keyboard.press('[');
  await shows('We never sell your data.');
  await page.locator('.track a').nth(1).click();
  await shows('Partners pay us.');
  await page.getByRole('link', { name: 'Now', exact: true }).click();
  await shows('Partners pay us well.');
});

test('new pages appear without a reload, and leave alone what is being typed', async () => {
  const { page, history } = await visit();
  await page.goto('/pages');
  const field = page.getByLabel('A domain or the start of a URL');
  await field.fill('half typed');
  await history.record(response('/fresh', day(21), '<title>Just crawled</title>'));
  await page.getByText('Just crawled').waitFor();
  expect(await field.inputValue()).toBe('half typed');
});

test('minor changes are folded, and open without script', async () => {
  const { page, history } = await visit({ javaScriptEnabled: false });
  for (const [n, word] of ['Gulls', 'Seals'].entries())
    await history.record(response('/news', day(21 + n), `<main><p>No news.</p></main><footer>${word}</footer>`));
  await history.updateDerived();
  await page.goto('/changes');
  const edit = page.locator('ins', { hasText: 'Seals' });
  expect(await edit.isVisible()).toBe(false);
  await page.locator('summary', { hasText: 'only the footer' }).click();
  expect(await edit.isVisible()).toBe(true);
});

test('the token is asked for once', async () => {
  const { page } = await visit({}, { token: 'secret' });
  await page.goto('/');
  expect(await faultsOf(page)).toEqual([]);
  await page.getByLabel('Token').fill('secret');
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'Pages', exact: true }).click();
  await page.getByRole('link', { name: /^Terms/ }).waitFor();
  expect(page.url()).not.toContain('secret');
});

const LOOKS = {
  'in light': { colorScheme: 'light' },
  'in dark and in the past': { colorScheme: 'dark', at: '2024-01-20' },
  'on a phone': { viewport: { width: 360, height: 740 } },
};

for (const [look, { at = '', ...options }] of Object.entries(LOOKS))
  test(`every screen fits its window and has no serious fault ${look}`, async () => {
    const { page } = await visit(options);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    for (const screen of [
      ...SCREENS,
      '/crawls?',
      '/crawls/site?seed=site.test',
      '/nowhere?',
      `/web/20240110/${HOME}terms`,
    ]) {
      await page.goto(screen.includes('?') ? `${screen}&at=${at}` : screen);
      await page.locator('.working').waitFor({ state: 'detached' });
      for (const fault of await faultsOf(page)) faults.push(`${screen} ${fault}`);
    }
    expect(faults).toEqual([]);
  }, 240_000);
