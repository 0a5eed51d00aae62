import { urlOf } from '@webtable/engine/web';
import { expect, test } from 'vitest';
import { HOME, links, redirect, typed, world } from './testing/web.ts';

const OUT = 'http://out.test/';

async function reportOf({ history }) {
  const { broken, unchecked } = (await history.reports.site('site.test')).value;
  return { broken: broken.map(({ key, outcome }) => `${outcome} ${urlOf(key)}`), unchecked: unchecked.outside };
}

test('outside links are tried once each, within robots.txt, and none becomes a page', async () => {
  const outside = ['good', 'bad', 'moved', 'loop', 'private', 'shy', 'excluded'].map((path) => OUT + path);
  const web = await world({
    '/': links(...outside, '/away', '/more'),
    '/more': links(`${OUT}good`),
    '/away': redirect(`${OUT}lost`),
    [`${OUT}robots.txt`]: typed('text/plain', 'User-agent: *\nDisallow: /private\nCrawl-delay: 0.05'),
    [`${OUT}good`]: links('/further'),
    [`${OUT}moved`]: redirect('http://third.test/lost'),
    [`${OUT}loop`]: redirect('/loop'),
    [`${OUT}shy`]: { status: 403 },
  });
  await web.crawl();
  expect(await reportOf(web)).toEqual({ broken: [], unchecked: 8 });

  const summary = await web.crawl({ checkLinks: true, ignoreRobots: true, exclude: ['*/excluded'] });
  expect(await reportOf(web)).toEqual({
    broken: [`404 ${HOME}away`, `404 ${OUT}bad`, `loop ${OUT}loop`, `404 ${OUT}moved`],
    unchecked: 3,
  });
  expect(['good', 'further', 'private', 'excluded'].map((path) => web.hits(OUT + path).length)).toEqual([1, 0, 0, 0]);
  expect([summary.checkedLinks, summary.fetched, await web.stored()]).toEqual([8, 3, ['/', '/more']]);

  web.routes[`${OUT}bad`] = 'Mended';
  await web.crawl({ checkLinks: true });
  expect((await reportOf(web)).broken).not.toContain(`404 ${OUT}bad`);
});

test('a link beyond the scope is not tried with a login', async () => {
  const web = await world({ '/docs/': links('/sign-out') });
  await web.crawl({ checkLinks: true }, { seeds: ['http://user:secret@site.test/docs/'] });
  expect([web.hits('/docs/').length, web.hits('/sign-out')]).toEqual([1, []]);
});

test('noindex in a header is seen to come and go while the server answers 304', async () => {
  let robots = {};
  const web = await world({
    '/': ({ headers }) => ({
      status: headers['if-none-match'] ? 304 : 200,
      headers: { etag: '"1"', ...robots },
      body: 'Kettles',
    }),
  });
  const changed: number[] = [];
  for (robots of [{}, { 'x-robots-tag': 'noindex' }, { 'x-robots-tag': 'noindex' }, {}, {}])
    changed.push((await web.crawl()).changed);
  expect([changed, web.hits('/').length]).toEqual([[0, 1, 0, 1, 0], 7]);
});
