import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

const MINUTE = 60_000_000;
const page = (time) => response('/', time, '<link rel=stylesheet href=/a.css>');
const sheet = (time) => response('/a.css', time, 'p { background: url(a.png) }', 200, { 'content-type': 'text/css' });
const image = (time, body, status = 200) => response('/a.png', time, body, status, { 'content-type': 'image/png' });

test.each([
  [
    'an earlier one, not a closer one of another day',
    '20240110af_',
    [image(day(1), 'early'), image(day(11), 'late')],
    'early',
  ],
  [
    'an earlier one, not a later 404',
    '20240110if_',
    [image(day(1), 'early'), image(day(10) + MINUTE, '', 404)],
    'early',
  ],
  ['the one from its own crawl', '20240110af_', [image(day(1), 'early'), image(day(10) + MINUTE, 'own')], 'own'],
  ['that too at its own time', '20240110120000000af_', [image(day(1), 'early'), image(day(10) + MINUTE, 'own')], 'own'],
  [
    'none from after the moment',
    '202401101201af_',
    [image(day(1), 'early'), image(day(10) + 5 * MINUTE, 'late')],
    'early',
  ],
  [
    'none from its next crawl',
    '20240110120000if_',
    [image(day(1), 'early'), page(day(10) + MINUTE), image(day(10) + 2 * MINUTE, 'next')],
    'early',
  ],
  ['a later one if there is no other', '20240110af_', [image(day(30), 'only')], 'only'],
])('a page’s stylesheet shows %s', async (_, stamp, captures, shown) => {
  const { history, html } = await newDashboard();
  for (const capture of [page(day(10)), sheet(day(1)), ...captures]) await history.record(capture);
  const follow = async (from) => html(/"(\/web\/[^"]*)"/.exec(await from)[1]);
  expect(await follow(follow(html(`/web/${stamp}/${HOME}`)))).toBe(shown);
});

test('a replay of now stays at now, in its bar and in its links', async () => {
  const { app, history, html } = await newDashboard();
  await history.record(response('/', day(1), '<a href=/next>Next</a>'));
  const location = (await app.request('/web?url=site.test')).headers.get('location');
  const screen = await html(location);
  expect(screen).toContain('name="at" value=""');
  expect(screen).not.toMatch(/[?;]at=|version=|No capture/);
  expect(await html(/<iframe src="([^"]*)"/.exec(screen)[1])).toContain(`href="${location}next"`);
});

test('a wrong time keeps the bar and what was typed, and is named by its label', async () => {
  const screen = await (await newDashboard()).html('/web?url=site.test/a&at=<soon>');
  expect(screen).toMatch(/value="site.test\/a".*value="&lt;soon&gt;" aria-invalid="true".*<b>As of:/);
});
