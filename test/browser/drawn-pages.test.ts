import { serve } from '@webtable/dashboard';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { day, HOME, newDashboard, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { faultsOf, newPage, test } from './harness.ts';

async function dashboardOf(...captures): Promise<string> {
  const { directory, history } = await newDashboard();
  for (const capture of captures) await history.record(capture);
  const server = await serve({ db: directory, port: 0, host: '127.0.0.1' });
  onTestFinished(server.close);
  return server.url;
}

const drawn = (url, n, html, screenshot?) => ({
  ...response(url, day(n), '<p>Loading</p><script>document.title = "ran"</script>'),
  drawn: { html: Buffer.from(html), screenshot },
});
const file = (url, type, body) => ({ ...response(url, day(1), body, 200, { 'content-type': type }), loaded: true });
const svg = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`;

test('a drawn page replays with its shadow roots, styles and pictures, and says that it is drawn', async () => {
  const html = `<!doctype html><x-card><template shadowrootmode="open"><link rel="stylesheet" href="/card.css">
      <style>b { background: url(/a.svg) }</style><b>Shadow</b><img src="/a.svg"><script>document.title = 'ran'</script></template></x-card>
    <img src="data:image/svg+xml;base64,${btoa(svg(5))}"><p style="height: 9000px"></p><img loading="lazy" src="/b.svg">`;
  const url = await dashboardOf(
    file('/card.css', 'text/css', 'b { color: rgb(1, 2, 3) }'),
    file('/a.svg', 'image/svg+xml', svg(3)),
    file('/b.svg', 'image/svg+xml', svg(7)),
    drawn('/', 1, html),
  );
  const page = await newPage();
  await page.goto(`${url}web/2024/${HOME}`);
  const frame = page.frameLocator('iframe');
  expect(await frame.locator('img').evaluateAll((all) => all.map((each) => each.naturalWidth).sort())).toEqual([
    3, 5, 7,
  ]);
  const looks = (element) => [
    getComputedStyle(element).color,
    getComputedStyle(element).backgroundImage,
    document.title,
  ];
  expect(await frame.getByText('Shadow').evaluate(looks)).toEqual([
    'rgb(1, 2, 3)',
    expect.stringContaining(`im_/${HOME}a.svg`),
    '',
  ]);
  expect(await faultsOf(page)).toEqual([]);

  await page.getByRole('link', { name: 'Show it as served' }).click();
  await frame.getByText('Loading').waitFor();
  await page.getByRole('link', { name: 'Show it as drawn' }).click();
  await frame.getByText('Shadow').waitFor();
});

test('links between routes lead to the right page, and so does a route pasted after the address', async () => {
  const nav = '<a href="#/">Start</a> <a href="#/fees?year=2024">Fees</a>';
  const url = await dashboardOf(
    drawn('/', 1, `${nav}<h1>Home</h1>`),
    drawn('/#/fees?year=2024', 1, `${nav}<h1>Twelve</h1>`),
  );
  const page = await newPage();
  const frame = page.frameLocator('iframe');
  await page.goto(`${url}web/2024/${HOME}`);
  await frame.getByText('Fees').click();
  await frame.getByText('Twelve').waitFor();
  expect(await page.getByLabel('Archived URL').inputValue()).toBe(`${HOME}#/fees?year=2024`);
  await frame.getByText('Start').click();
  await frame.getByText('Home').waitFor();
  await page.goto(`${url}web/2025/${HOME}#/fees?year=2024`, { waitUntil: 'commit' });
  await frame.getByText('Twelve').waitFor();
});

/** Two versions of a long page with a sidebar. The later has one more paragraph, whose box is given. */
async function insertion(page: Page) {
  const clauses = Array.from(
    { length: 60 },
    (_, n) => `<p>Clause ${n}: the ferry leaves quay ${n * 7} at dawn, and is back by noon.</p>`,
  );
  const captures = [];
  for (const added of ['', '<p id="added">Dogs now pay the full fare.</p>']) {
    const html = `<body style="display: flex; gap: 90px"><nav style="background: #dde">Home<br>Fares<br>Contact</nav><main>${clauses.toSpliced(3, 0, added).join('')}</main>`;
    await page.setContent(html);
    captures.push(drawn('/', captures.length + 1, html, await page.screenshot({ fullPage: true })));
  }
  return { url: await dashboardOf(...captures), box: await page.locator('#added').boundingBox() };
}

const divider = (page: Page) => page.locator('.screenshot-after').evaluate((layer) => getComputedStyle(layer).clipPath);

test('the slider divides two screenshots, and only an inserted paragraph is marked', async () => {
  const page = await newPage();
  const { url, box } = await insertion(page);
  const { before, after } = (await (await fetch(`${url}api/diff?url=${HOME}&mode=screenshots`)).json()).screenshots;
  expect(after.regions.length).toBeGreaterThan(0);
  for (const { y, height } of [...before.regions, ...after.regions])
    expect([y > box.y - 50, y + height < box.y + 70]).toEqual([true, true]);

  await page.goto(`${url}diff?url=${HOME}`);
  await page.getByRole('link', { name: 'Screenshots' }).click();
  await page.getByRole('slider').fill('20');
  expect(await divider(page)).toContain('20%');
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 360, height: 640 });
    expect(await faultsOf(page)).toEqual([]);
  }
});

test('without script the sides can still be switched, on the screen and in the downloaded file', async () => {
  const page = await newPage({ javaScriptEnabled: false });
  const { url } = await insertion(page);
  await page.goto(`${url}diff?url=${HOME}&mode=screenshots`);
  await page.getByRole('radio', { name: 'Before' }).check();
  expect(await divider(page)).toContain('100%');

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download' }).click(),
  ]);
  const saved = `${await download.path()}.html`;
  await download.saveAs(saved);
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(`file://${saved}`);
  await page.getByRole('radio', { name: 'Before' }).check();
  expect(await divider(page)).toContain('100%');
  expect(await page.locator('img').evaluateAll((all) => all.map((each) => each.naturalWidth))).toEqual([1280, 1280]);
  expect(requests.filter((each) => !each.startsWith('data:'))).toEqual([`file://${saved}`]);
});
