import { expect, test } from 'vitest';
import { HOME, links, redirect, typed, world } from '../testing/web.ts';

const setting = (location: string, cookie = 'seen=1', status = 302) => ({
  status,
  headers: { location, 'set-cookie': cookie },
});
const behind =
  (gate, cookie = 'seen') =>
  ({ headers }) =>
    headers.cookie?.includes(cookie) ? 'inside' : gate;

test.each([
  ['that sends straight back', { '/docs/a': behind(setting('/docs/a', 'seen=1', 301)) }],
  ['of two redirects', { '/docs/a': behind(redirect('set')), '/docs/set': setting('a') }],
  ['out of scope', { '/docs/a': behind(redirect('/set?next=a', 307)), '/set?next=a': setting('/docs/a') }],
  ['that sets its cookie first', { '/docs/a': behind(setting('/check')), '/check': redirect('/docs/a') }],
  ['that ends at the front page', { '/docs/a': behind(redirect('set')), '/docs/set': setting('/docs/') }],
  [
    'that sets two cookies in turn',
    { '/docs/a': behind(redirect('one')), '/docs/one': setting('two', 'first=1'), '/docs/two': setting('a') },
  ],
  [
    'on another host',
    {
      '/docs/a': behind(redirect('http://sso.test/?to=site.test', 303)),
      'http://sso.test/?to=site.test': setting(`${HOME}claim?id=1`, 'sso=1'),
      '/claim?id=1': setting('/docs/a', 'seen=1; Path=/'),
    },
  ],
])('a gate %s leads to the page, and is never a version or a change', async (_, routes) => {
  const web = await world({ '/docs/': links('a'), ...routes });
  const crawl = () => web.crawl({}, { seeds: [`${HOME}docs/`] });
  expect([await crawl(), await crawl()]).toMatchObject([
    { new: 2, fetched: 2, failed: 0 },
    { unchanged: 2, fetched: 2, failed: 0 },
  ]);
  expect(await web.history.pages.visits(`${HOME}docs/a`).toArray()).toMatchObject([{ status: 200 }, { status: 200 }]);
});

test('pages that meet one gate at the same time all pass it', async () => {
  const web = await world({ '/': links(...'abcdef'), '/set': setting('/a'), '*': behind(redirect('/set')) });
  expect(await web.crawl()).toMatchObject({ new: 7, fetched: 7 });
  expect(await web.stored()).toHaveLength(7);
});

test('a loop that sets a new cookie each time is still a loop', async () => {
  let count = 0;
  const web = await world({ '/': redirect('/set'), '/set': () => setting('/', `n=${count++}`) });
  expect((await web.crawl()).seedErrors).toEqual([{ url: HOME, message: expect.stringMatching(/never reach a page/) }]);
  expect(count).toBeLessThan(10);
});

test('a redirect that is no gate costs no further request, and its target is still asked whether it changed', async () => {
  const web = await world({
    '/': links('a', 'b'),
    '/a': redirect('c'),
    '/b': redirect('c'),
    '/c': redirect('d'),
    '/d': ({ headers }) => (headers['if-none-match'] ? { status: 304 } : typed('text/html', 'leaf', { etag: '"1"' })),
  });
  expect(await web.crawl({ perHost: 1, delayMs: 1 })).toMatchObject({ new: 5 });
  expect(web.requests.map(({ url }) => url).sort()).toEqual(['/', '/a', '/b', '/c', '/d', '/robots.txt']);
  expect(await web.crawl()).toMatchObject({ unchanged: 5 });
  expect((await web.history.pages.visits(`${HOME}d`).toArray()).map(({ status }) => status)).toEqual([304, 200]);
});

test('a large body behind a redirect is stored whole', async () => {
  const web = await world({ '/': redirect('/file'), '/file': typed('application/zip', Buffer.alloc(3_000_000)) });
  await web.crawl();
  expect((await web.history.pages.version(`${HOME}file`)).size).toBe(3_000_000);
});

test('looking for a gate keeps to robots.txt and the exclusions, and stays in scope without a sign of one', async () => {
  const targets = ['/docs/forbidden', '/docs/logout?next=a', '/blog/', 'http://other.test/?id=1'];
  const web = await world({
    '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /docs/forbidden'),
    '/docs/': links(...targets.map((_, n) => `${n}`)),
    ...Object.fromEntries(targets.map((target, n) => [`/docs/${n}`, redirect(target)])),
  });
  await web.crawl({ exclude: ['*logout*'] }, { seeds: [`${HOME}docs/`] });
  expect(targets.flatMap(web.hits)).toEqual([]);
});
