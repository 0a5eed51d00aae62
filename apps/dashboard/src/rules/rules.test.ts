import { load } from 'cheerio/slim';
import { expect, test, vi } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

async function shop() {
  const dashboard = await newDashboard();
  const { app, history, json } = dashboard;
  for (const [index, price] of ['£10', '£10', '=£8', 'Sold out'].entries())
    await history.record(
      response(
        '/',
        day(index),
        `<p>Kettle <b class=price>${price}</b><p>Try our <i id=tip>${'tea cups jugs pots'.split(' ')[index]}</i>`,
      ),
    );
  await history.updateDerived();
  await history.db.close();
  const post = async (path, fields) => {
    const isForm = !path.startsWith('/api/');
    const body = isForm ? new URLSearchParams(fields) : JSON.stringify(fields);
    const answer = await app.request(path, {
      method: 'POST',
      body,
      headers: isForm ? {} : { 'content-type': 'application/json' },
    });
    await vi.waitFor(async () => expect((await json('/api/crawls')).busy).toBe(false), { timeout: 30_000 });
    return answer;
  };
  const changes = async () => (await json('/api/page?url=site.test&show=changes')).items.length - 1;
  return { ...dashboard, post, changes };
}

const formOf = ($) =>
  Object.fromEntries(
    $('form.crawl-form')
      .serializeArray()
      .map(({ name, value }) => [name, value]),
  );
const IGNORE = `/rules/ignore?url=${HOME}&to=2024-01-01&old=Try+our+tea&text=Try+our+cups`;

test('a rule is proposed for a changed line, shown, and added to the others', async () => {
  const { html, json, post, changes } = await shop();
  await post('/api/rules/host', { host: 'site.test', ignore: ['.advert'] });
  const $ = load(await html(IGNORE));
  expect(formOf($)).toMatchObject({ rule: '#tip', kind: 'ignore', scope: 'host' });
  expect($('h2').text()).toContain('hide 1 of 3 past changes');
  expect((await post('/rules/ignore', formOf($))).headers.get('location')).toContain('/rules/host');
  expect((await json('/api/rules/host?host=site.test')).rules.ignore).toEqual(['.advert', '#tip']);
  expect(await changes()).toBe(2);
});

test('an edited rule is shown before it is saved, and a wrong one keeps the form', async () => {
  const { html, post, changes } = await shop();
  const form = formOf(load(await html(IGNORE)));
  const wide = load(await html((await post('/rules/ignore', { ...form, rule: 'p' })).headers.get('location')));
  expect(wide('.notice').text()).toMatch(/not saved yet.*major change/s);
  const refused = await post('/rules/ignore', { ...form, rule: 'p[' });
  expect([refused.status, formOf(load(await refused.text()))]).toEqual([400, { ...form, rule: 'p[' }]);
  expect(formOf(load(await html(`${IGNORE}&kind=ignoreText&rule=(`)))).toMatchObject({ kind: 'ignoreText', rule: '(' });
  expect(await changes()).toBe(3);
});

test('a field is charted, listed and downloaded, and other rules leave it alone', async () => {
  const { html, json, post } = await shop();
  await post('/api/crawls/site', { seed: 'site.test', fields: { price: '.price' } });
  await post('/api/crawls/site', { seed: 'site.test', ignoreText: 'Try .*' });
  expect((await json('/api/values?under=site.test')).items.map(({ number }) => number)).toEqual([null, 8, 10]);
  expect(await html(`/values.csv?url=${HOME}`)).toContain(",price,'=£8,8\r\n");
  const $ = load(await html(`/page?url=${HOME}`));
  expect([$('.chart circle').length, $('figcaption strong').text()]).toEqual([2, 'Sold out']);
});

test('rules that match nothing are named when they are saved, and on the page', async () => {
  const { html, post } = await shop();
  const rules = { seed: 'site.test', only: 'main', ignore: ['#tip', '$.id'], ignoreText: ['Kettle', 'Toaster'] };
  const { notes } = await (await post('/api/crawls/site', rules)).json();
  expect(notes).toEqual(['$.id', 'main', 'Toaster'].map((rule) => expect.stringContaining(rule)));
  const next = (await post('/crawls/site', { seed: 'site.test', only: 'main' })).headers.get('location');
  expect(load(await html(next))('.notice.warn').text()).toContain('"main" matches nothing');
  expect(load(await html(`/page?url=${HOME}`))('.notice.warn code').text()).toBe('main');
});
