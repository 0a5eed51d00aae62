import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

test('a drawn page has its source as served and as drawn, and the box finds its route', async () => {
  const { app, history, html, json } = await newDashboard();
  for (const [url, text] of [
    ['/', 'Home'],
    ['/#/fees', 'Fees'],
  ])
    await history.record({
      ...response(url, day(1), '<div id=app></div>'),
      drawn: { html: Buffer.from(`<p>${text}</p>`) },
    });
  const source = `/page/source?url=${encodeURIComponent(`${HOME}#/fees`)}`;
  expect((await json(`/api${source}`)).items).toEqual(['<div id=app></div>']);
  expect((await json(`/api${source}&as=drawn`)).items).toEqual(['<p>Fees</p>']);
  expect(await html(source)).toContain('As drawn');
  const found = await app.request(`/go?q=${encodeURIComponent('https://site.test/?utm_source=a#/fees')}`);
  expect(found.headers.get('location')).toBe(`/page?url=${HOME}%23/fees`);
});

test('backlinks are narrowed to one site, and to those that are still there', async () => {
  const { history, json } = await newDashboard();
  const link = `<a href="${HOME}to">To</a>`;
  for (const from of ['/a', '/b', '/to', 'http://site.test:8080/', 'http://other.test/'])
    await history.record(response(from, day(1), link));
  await history.record(response('/b', day(2), '<p>No link'));
  const from = async (query: string) =>
    (await json(`/api/page/backlinks?url=${HOME}to&${query}`)).items.map((each) => each.from);
  expect(await from('from=site.test')).toEqual([`${HOME}a`, `${HOME}b`]);
  expect(await from('from=site.test&show=present')).toEqual([`${HOME}a`]);
  expect(await from('from=site.test&show=present&at=2024-01-01')).toEqual([`${HOME}a`, `${HOME}b`]);
  expect(await from('from=site.test:8080')).toEqual(['http://site.test:8080/']);
});

test('Pages goes through stored and failed URLs a page at a time', async () => {
  const { history, json } = await newDashboard();
  for (const [index, path] of ['/a', '/b', '/c', '/d', '/e'].entries())
    await history.record(response(path, day(1), 'Text', index % 2 ? 200 : 503));
  const seen = [];
  for (let cursor = ''; cursor !== undefined; ) {
    const page = await json(`/api/pages?failed=true&limit=2&cursor=${encodeURIComponent(cursor)}`);
    seen.push(...page.items.map(({ url, status, outcome }) => `${url.at(-1)} ${status} ${outcome}`));
    cursor = page.cursor;
  }
  expect(seen).toEqual(['a undefined 503', 'b 200 200', 'c undefined 503', 'd 200 200', 'e undefined 503']);
});
