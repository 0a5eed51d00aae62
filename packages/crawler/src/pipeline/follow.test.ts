import { rowKey } from '@webtable/engine/web';
import { expect, test } from 'vitest';
import { HOME, typed, world } from '../testing/web.ts';

/** Answers 304 with no other header to a request that has its tag. */
const tagged =
  (body: string, more = {}) =>
  ({ headers }) =>
    headers['if-none-match'] ? { status: 304 } : typed('text/html', body, { etag: '"1"', ...more });

test.each([
  ['0; url=/next?utm_source=a', ['/', '/next']],
  ["5,'next'", ['/', '/next']],
  ['0;url=/caf\xe9?\xe9', ['/', '/caf%C3%A9?%C3%A9']],
  ['30', ['/']],
])('the header Refresh: %s leads to %j, at the same depth', async (refresh, stored) => {
  const web = await world({ '/': typed('text/plain; charset=windows-1251', 'Wait', { refresh }), '*': 'leaf' });
  await web.crawl({ maxDepth: 0 });
  expect(await web.stored()).toEqual(stored);
});

test('a Refresh header still holds after a 304 that leaves it out', async () => {
  const web = await world({ '/': tagged('Wait', { refresh: '0; url=next' }), '/next': { status: 403 } });
  await web.crawl();
  web.routes['/next'] = 'leaf';
  await web.crawl();
  expect(await web.stored()).toEqual(['/', '/next']);
});

test('an unchanged page that the first analyser read leads to what that one missed, and is no change', async () => {
  const home = tagged('Text<img data-src="photo.png">', { refresh: '0; url=next' });
  const web = await world({ '/': home, '*': { status: 403 } });
  await web.crawl();
  const [pages, key] = [await web.history.db.table('webtable'), rowKey(HOME)];
  const { time: timestamp, ...version } = await web.history.pages.version(HOME);
  const summary = await web.history.pages.summary(HOME);
  const old = {
    version: { '': { ...version, analyser: '1', fingerprint: 'another' } },
    outlinks: { '': { links: [], resources: [] } },
    summary: { '': { ...summary, headers: [['etag', '"1"']] } },
  };
  await pages.put(key, old, { timestamp });
  expect(await web.history.links.outlinks(HOME)).toEqual({ links: [], resources: [] });

  web.routes['*'] = typed('image/png', 'picture');
  expect(await web.crawl()).toMatchObject({ unchanged: 1, changed: 0 });
  expect(await web.stored()).toEqual(['/', '/next', '/photo.png']);

  web.routes['/'] = 'Text<img data-src="photo.png"><!-- other bytes -->';
  expect(await web.crawl()).toMatchObject({ unchanged: 3, changed: 0 });
});
