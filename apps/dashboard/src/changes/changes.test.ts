import { load } from 'cheerio/slim';
import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

const HOSTILE = '&lt;img src=x&gt; ]]&gt; \x01';

async function dashboard() {
  const made = await newDashboard();
  for (const n of [1, 2])
    for (let page = 0; page < 8; page++)
      await made.history.record(response(`p${page}`, day(n) + page, `<title>=Page ${page}</title>Copyright 202${n}`));
  await made.history.record(response('p0', day(3), `<title>${HOSTILE}</title>${HOSTILE}`));
  await made.history.updateDerived();
  return made;
}

test('the screen shows a first crawl and a shared edit once each, and leads to all of their pages', async () => {
  const { html } = await dashboard();
  const $ = load(await html('/changes'));
  expect(
    $('.headline')
      .map((_, link) => $(link).text())
      .get(),
  ).toEqual(['One edit on 8 pages of site.test', 'First crawl of site.test: 8 pages']);
  expect($('.entry').eq(1).text()).toMatch(/Copyright 20212022.*Old text last seen 1 Jan 2024/);
  expect($('img')).toHaveLength(0);
  expect(load(await html($('.rest').attr('href') as string))('tbody tr')).toHaveLength(8);
});

test('the as-of time ends the feed, and the API pages it', async () => {
  const { json } = await dashboard();
  const first = await json('/api/changes?at=2024-01-02&limit=1');
  expect(first.items).toMatchObject([{ kind: 'changed', count: 8, time: '2024-01-02T12:00:00.000Z' }]);
  expect((await json(`/api/changes?at=2024-01-02&cursor=${first.cursor}`)).items).toMatchObject([{ firstCrawl: true }]);
});

test('the CSV has a row for each page, in which no title is a formula', async () => {
  const { html } = await dashboard();
  const lines = (await html('/changes/all.csv?kind=new')).trim().split('\r\n');
  expect(lines).toHaveLength(1 + 8);
  expect(lines[1]).toContain(`${HOME}p7,'=Page 7`);
});

test('Atom carries the diff, with crawled text as text', async () => {
  const xml = await (await dashboard()).html('/changes.atom');
  const $ = load(xml, { xml: true });
  const content = load($('entry content').first().text());
  expect($('entry')).toHaveLength(3);
  expect([content('del').text(), content('img').length]).toEqual(['Copyright 2022', 0]);
  expect(content('ins').text()).toContain('<img src=x> ]]>');
  expect(xml).not.toMatch(/\x01|]]>/);
  expect(new Set($('id').map((_, id) => $(id).text())).size).toBe(4);
});

test.each([
  ['/api/changes?kind=odd', 'kind'],
  ['/changes.atom?weight=odd', 'weight'],
  ['/api/changes?cursor=odd', 'cursor'],
  ['/api/changes?since=2025&until=2024', 'since'],
  ['/api/changes/pages', 'entry'],
  ['/changes.atom?under=javascript:1x', 'under'],
])('%s is refused with the name of its parameter', async (url, name) => {
  const answer = await (await dashboard()).app.request(url);
  expect([answer.status, await answer.text()]).toEqual([400, expect.stringContaining(name)]);
});

/** One rewording, and then a new footer on each of eight days. */
async function noisy() {
  const made = await newDashboard();
  for (let n = 1; n <= 10; n++) {
    const body = `<main><p>We ${n > 1 ? 'may' : 'never'} sell data.</p></main><footer>Harbour ${'x'.repeat(Math.max(n, 2))}</footer>`;
    await made.history.record(response('terms', day(n), body));
  }
  await made.history.updateDerived();
  return made;
}

test.each(['/changes?limit=1', '/'])('%s shows the major change, and folds the newer minor ones', async (url) => {
  const { html } = await noisy();
  const $ = load(await html(url));
  expect($('.fold summary').text()).toBe('8 minor changes, 3 Jan 2024 to 10 Jan 2024: only the footer');
  const all = load(await html($('.fold-rest').attr('href') as string));
  expect([all('.entry').length, all('.fold').length]).toEqual([8, 0]);
  $('.fold').remove();
  expect($('ins').text()).toBe('may');
});

test('the API, CSV and Atom list all changes, unless asked for one weight', async () => {
  const { html, json } = await noisy();
  const counts = async (query: string) => [
    (await json(`/api/changes?${query}`)).items.length,
    (await json(`/api/changes/all?${query}`)).items.length,
    (await html(`/changes/all.csv?${query}`)).trim().split('\n').length - 1,
    load(await html(`/changes.atom?${query}`), { xml: true })('entry').length,
  ];
  expect(await counts('')).toEqual([10, 10, 10, 10]);
  expect(await counts('weight=major')).toEqual([2, 2, 2, 2]);
  expect((await json('/api/changes')).items[0]).toMatchObject({ weight: 'minor', reason: 'only the footer' });
  expect(await html('/changes/all.csv')).toContain(',minor,only the footer');
});

test('a change that has no weight yet says how to get one', async () => {
  const { history, html } = await noisy();
  expect(await html('/changes/all')).not.toContain('weighs them');
  await history.record(response('terms', day(11), 'Closed'));
  for (const url of ['/changes/all', '/diff?url=site.test/terms']) expect(await html(url)).toContain('weighs them');
});
