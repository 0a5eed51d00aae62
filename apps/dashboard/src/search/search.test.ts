import { load } from 'cheerio/slim';
import { expect, test } from 'vitest';
import { day, newDashboard, response } from '../testing/dashboards.ts';

async function dashboard() {
  const made = await newDashboard();
  await made.history.record(response('terms', day(1), '<title>&lt;img&gt;</title>We never sell &lt;img&gt;.'));
  await made.history.record(response('terms', day(9), 'We share.'));
  await made.history.updateDerived();
  return made;
}

test('a result marks the phrase in text that stays text, and says when it appeared and vanished', async () => {
  const $ = load(await (await dashboard()).html('/search?q="never sell"&at=2024-01-05'));
  expect([$('mark').text(), $('img').length]).toEqual(['never sell', 0]);
  expect($('.hit').text()).toMatch(/Appeared 1 Jan 2024.*Vanished 9 Jan 2024/);
});

test('a search that finds nothing now offers the text that has vanished', async () => {
  const { html } = await dashboard();
  const offer = load(await html('/search?q=never'))('.empty a').attr('href');
  expect(load(await html(offer as string))('.hit')).toHaveLength(1);
});

test('the screen says when pages wait to be indexed', async () => {
  const { html, history } = await dashboard();
  expect(await html('/search?q=share')).not.toContain('not indexed yet');
  await history.record(response('more', day(10), 'share'));
  expect(await html('/search?q=share')).toContain('not indexed yet');
});

test('the API and the CSV give times in ISO 8601', async () => {
  const { json, html } = await dashboard();
  const times = { appearedAt: '2024-01-01T12:00:00.000Z', vanishedAt: '2024-01-09T12:00:00.000Z' };
  expect(await json('/api/search?q=never&ever=true')).toMatchObject({ total: 1, items: [{ presence: [times] }] });
  expect(await html('/search.csv?q=never&ever=true')).toContain(`${times.appearedAt},${times.vanishedAt}`);
});

test('a search without words is explained beside the form, and refused by the API', async () => {
  const { json, html } = await dashboard();
  expect(load(await html('/search?q=!!'))('.notice').text()).toContain('no word to look for');
  expect((await json('/api/search?q=!!')).error).toContain('"q"');
  expect((await json('/api/search?q=a&cursor=x')).error).toContain('"cursor"');
});

test('a search is narrowed by "site" as it is by "under"', async () => {
  const { json } = await dashboard();
  const total = async (filter: string) => (await json(`/api/search?q=share&${filter}`)).total;
  expect([await total('site=site.test'), await total('site=other.test'), await total('under=other.test')]).toEqual([
    1, 0, 0,
  ]);
});

test('words that went and came back show every period', async () => {
  const { history, html } = await newDashboard();
  for (let n = 1; n <= 11; n++) await history.record(response('/', day(n), n % 2 ? 'In stock' : 'Sold out'));
  await history.updateDerived();
  const dates = load(await html('/search?q=stock'))('.hit-times a:has(time)').toArray();
  const label = (n: number) => `${n === 0 ? 'Appeared' : n % 2 ? 'Vanished' : 'Back'} ${n + 1} Jan 2024`;
  expect(dates.map((date) => load(date).text())).toEqual(Array.from({ length: 11 }, (_, n) => label(n)));
});

test('a hit is replayed as of the moment, unless its words had vanished by then', async () => {
  const { html } = await dashboard();
  const replay = async (query: string) => load(await html(`/search?q=never&${query}`))('.hit-replay');
  expect((await replay('at=2024-01-05')).attr('href')).toMatch(/^\/web\/20240105\d+at_\//);
  const vanished = await replay('ever=true');
  expect([vanished.text(), vanished.attr('href')]).toEqual([
    'Replay as it was',
    expect.stringMatching(/^\/web\/20240101/),
  ]);
});
