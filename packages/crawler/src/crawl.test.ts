import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { listRuns } from './runs.ts';
import { HOME, links, prose, redirect, typed, world } from './testing/web.ts';

const png = typed('image/png', 'png');

describe('scope', () => {
  const all = ['/docs/', '/docs/a', '/blog', 'https://site.test/docs/s', 'http://www.site.test/', 'http://other.test/'];

  test.each([
    ['page', ['/docs/']],
    ['prefix', ['/docs/', '/docs/a']],
    ['host', ['/docs/', '/docs/a', '/blog']],
    ['domain', ['/docs/', '/docs/a', '/blog', 'http://www.site.test/']],
    ['any', ['/docs/', '/docs/a', '/blog', 'http://www.site.test/', 'http://other.test/']],
  ])('%s holds %j', async (scope, expected) => {
    const web = await world({ '/docs/': links(...all.filter((url) => !url.startsWith('https'))), '*': 'leaf' });
    const { skipped } = await web.crawl({ scope }, { seeds: [`${HOME}docs/`] });
    expect(await web.stored()).toEqual(expected.sort());
    expect(skipped['out-of-scope'] ?? 0).toBe(5 - expected.length);
  });

  test("it follows the seed's own redirects, and no other page's", async () => {
    const web = await world({
      '/': redirect('http://www.site.test/en/'),
      'http://www.site.test/en/': links('a', '/fr/', 'out'),
      'http://www.site.test/en/out': redirect('http://other.test/'),
      '*': 'leaf',
    });
    await web.crawl();
    expect(await web.stored()).toEqual(['http://www.site.test/en/', 'http://www.site.test/en/a']);
    expect((await web.history.sites.ownerOf('test.site.www:http/en/a')).seed).toBe(HOME);
  });

  test('include narrows pages, and exclude covers assets too', async () => {
    const web = await world({
      '/': `${links('a.html', 'b.html', 'c.txt')}<img src=i.png><img src=b.png>`,
      '/i.png': png,
      '*': 'leaf',
    });
    const { skipped } = await web.crawl({ include: ['*.html'], exclude: ['*/b.*'] });
    expect([await web.stored(), skipped]).toEqual([['/', '/a.html', '/i.png'], { excluded: 3 }]);
  });

  test.each([
    [
      {},
      [
        '/',
        'http://cdn.test/bg.png',
        'http://cdn.test/s.css',
        'http://files.test/a.PDF?v=1',
        'http://files.test/page.pdf',
      ],
    ],
    [{ assets: false }, ['/']],
  ])('assets and documents are fetched from anywhere, and lead to no pages: %j', async (settings, expected) => {
    const web = await world({
      '/': `<link rel=stylesheet href="http://cdn.test/s.css">${links('http://files.test/a.PDF?v=1', 'http://files.test/page.pdf')}`,
      'http://cdn.test/s.css': typed('text/css', 'a{background:url(bg.png)}'),
      'http://cdn.test/bg.png': png,
      '*': `${links('more.pdf', `${HOME}unlinked`)}<img src=no.png>`,
    });
    await web.crawl(settings);
    expect(await web.stored()).toEqual(expected);
  });

  test('a page is as deep as its shortest way from the seed, even if that is found last', async () => {
    const web = await world({
      '/': links('slow', 'a'),
      '/slow': () => sleep(300).then(() => links('c')),
      '/a': links('b'),
      '/b': links('c'),
      '/c': links('d'),
      '/d': links('e'),
    });
    const { skipped } = await web.crawl({ maxDepth: 3 });
    expect([await web.stored(), skipped]).toEqual([['/', '/a', '/b', '/c', '/d', '/slow'], { 'max-depth': 1 }]);
    expect(web.hits('/c')).toHaveLength(1);
  });

  test('the page limit is shared by the seeds, and spares the assets of the pages within it', async () => {
    const web = await world({ '/i.png': png, '*': `${links('1', '2', '3')}<img src="${HOME}i.png">` });
    const summary = await web.crawl({ maxPages: 3 }, { seeds: [HOME, 'http://other.test/'] });
    expect(summary).toMatchObject({ fetched: 4, skipped: { 'max-pages': 5 }, queued: 0 });
  });
});

describe('a second crawl', () => {
  test('asks whether each page changed, and goes on past a 304', async () => {
    const date = 'Mon, 01 Jan 2024 00:00:00 GMT';
    const web = await world({
      '/': ({ headers }) =>
        headers['if-none-match'] === '"1"' && headers['if-modified-since'] === date
          ? { status: 304 }
          : { headers: { etag: '"1"', 'last-modified': date }, body: links('a') },
      '/a': 'one',
    });
    await web.crawl();
    web.routes['/a'] = 'two';
    expect(await web.crawl()).toMatchObject({ fetched: 2, new: 0, changed: 1, unchanged: 1, resumed: false });
    expect((await web.history.pages.visits(HOME).toArray()).map(({ status }) => status)).toEqual([304, 200]);
  });

  test.each([{}, { maxDepth: 1 }])('finds a page gone that nothing links to any more: %j', async (settings) => {
    const web = await world({ '/': links('a'), '/a': 'one' });
    await web.crawl(settings);
    Object.assign(web.routes, { '/': 'empty', '/a': { status: 410 } });
    expect(await web.crawl(settings)).toMatchObject({ changed: 1, gone: 1 });
  });

  test('keeps to a new limit on depth', async () => {
    const web = await world({ '/': links('a'), '/a': links('b'), '/b': links('c'), '/c': 'end' });
    await web.crawl();
    expect((await web.crawl({ maxDepth: 1 })).fetched).toBe(2);
  });

  test('lets pages that seldom change rest, but never past the limit', async () => {
    const HOUR = 3_600_000;
    let round = 0;
    const web = await world({ '/': links('still'), '/still': links('news'), '/news': () => prose(round) });
    const visited = [];
    for (; round < 30; round++) {
      const before = web.hits('/still').length;
      await web.crawl({}, { schedule: { everyMs: HOUR, adaptiveMs: 4 * HOUR } });
      if (web.hits('/still').length > before) visited.push(round);
      web.wait(HOUR);
    }
    expect(web.hits('/news')).toHaveLength(30);
    expect(visited.length).toBeLessThan(16);
    expect(Math.max(...visited.map((each, index) => (visited[index + 1] ?? 30) - each))).toBeLessThanOrEqual(4);
  });
});

describe('stopping', () => {
  const numbered = (count) => Array.from({ length: count }, (_, n) => `p${n}`);

  async function stopAfter(web, visits, settings) {
    const controller = new AbortController();
    const onEvent = (event) => event.type === 'visit' && event.counts.fetched === visits && controller.abort();
    return web.crawl(settings, { signal: controller.signal, onEvent });
  }

  test('the same crawl goes on, and fetches again only what was in flight', async () => {
    const web = await world({ '/': links(...numbered(200)), '*': 'leaf' });
    expect(await stopAfter(web, 100, { perHost: 4 })).toMatchObject({ stopped: true, failed: 0 });
    expect(await web.crawl({ perHost: 4 })).toMatchObject({ resumed: true, stopped: false, queued: 0 });
    expect(await web.stored()).toHaveLength(201);
    expect(web.requests.filter(({ url }) => url !== '/robots.txt').length).toBeLessThanOrEqual(201 + 4);
    expect(await (await web.history.db.table('webtable.frontier')).keys().toArray()).toEqual([]);
  });

  test('the page limit counts the pages from before the stop', async () => {
    const web = await world({ '/': links(...numbered(50)), '*': 'leaf' });
    await stopAfter(web, 10, { perHost: 1, maxPages: 20 });
    await web.crawl({ maxPages: 20 });
    expect(await web.stored()).toHaveLength(20);
  });

  test('a server that never answers does not hold it up, and gets no failed visit', async () => {
    const controller = new AbortController();
    const web = await world({ '/': () => controller.abort() });
    expect(await web.crawl({}, { signal: controller.signal })).toMatchObject({ stopped: true, failed: 0, queued: 1 });
  });

  test('one that was cut off long ago starts afresh', async () => {
    const web = await world({ '/': links(...numbered(50)), '*': 'leaf' });
    await stopAfter(web, 10, { perHost: 1 });
    web.wait(31 * 86_400_000);
    expect(await web.crawl()).toMatchObject({ resumed: false, fetched: 51 });
  });

  test('an error in a listener ends the crawl with that error', async () => {
    const web = await world({ '/': 'leaf' });
    const onEvent = ({ type }) => {
      if (type === 'visit') throw new Error('no');
    };
    await expect(web.crawl({}, { onEvent })).rejects.toThrow('no');
  });
});

test('events and the stored run tell what happened', async () => {
  const web = await world({ '/': links('denied', 'http://other.test/'), '/denied': { status: 403 } });
  const summary = await web.crawl({ index: true });
  expect(
    web.events.map(({ type, url, outcome, reason }) => [type, url, outcome ?? reason].filter(Boolean).join(' ')),
  ).toEqual([
    'start',
    `visit ${HOME} new`,
    'skip http://other.test/ out-of-scope',
    `visit ${HOME}denied failed`,
    'indexing',
    'end',
  ]);
  expect((await listRuns(web.history.db)).items).toMatchObject([
    { seeds: [HOME], summary, errors: [{ url: `${HOME}denied`, message: 'The server answered 403 Forbidden.' }] },
  ]);
});

test('the changes of a crawl are posted to its webhook', async () => {
  const posts = [];
  const web = await world({ '/': 'Tea costs four' });
  const webhook = `http://127.0.0.1:${web.port}/hook`;
  web.routes[webhook] = async (request) => String(posts.push(Buffer.concat(await request.toArray()).toString()));
  await web.crawl({}, { schedule: { webhook } });
  posts.length = 0;
  await web.crawl();
  expect(posts).toEqual([]);
  web.routes['/'] = 'Tea costs nine';
  await web.crawl();
  expect(posts).toEqual([expect.stringContaining('Tea costs nine')]);
});

test.each([
  [{ '/': redirect('/') }, /never reach a page/],
  [{ '/': redirect('/a'), '/a': redirect('/b'), '/b': redirect('/a') }, /never reach a page/],
  [{ '/': redirect('/a'), '/a': { status: 401 } }, /redirects to http:\/\/site.test\/a. The server answered 401/],
  [{ '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /') }, /robots.txt forbids/],
])('a seed that leads to no page is named: %j', async (routes, message) => {
  const web = await world({ ...routes, 'http://fine.test/': 'fine' });
  const summary = await web.crawl({}, { seeds: [HOME, 'http://fine.test/'] });
  expect(summary).toMatchObject({ failedSeeds: [HOME], seedErrors: [{ message: expect.stringMatching(message) }] });
});

test('a page whose body is lost is asked for whole, though its server would answer 304', async () => {
  const web = await world({
    '/': ({ headers }) => ({ status: headers['if-none-match'] ? 304 : 200, headers: { etag: '"1"' }, body: 'terms' }),
  });
  const { db, pages } = web.history;
  await web.crawl();
  await (await db.table('webtable')).delete('test.site:http/', { family: 'contents' });
  expect(await web.crawl()).toMatchObject({ fetched: 1, unchanged: 1 });
  expect(String(await pages.body(HOME, await pages.requireVersion(HOME)))).toBe('terms');
  expect(web.events).toContainEqual({ type: 'warning', message: expect.stringContaining('is stored again') });
});
