import { expect, test } from 'vitest';
import { HOME, links, redirect, world } from '../testing/web.ts';
import { parseCookies } from './cookie-file.ts';

async function everything({ db }) {
  const rows = [];
  for (const { name } of await db.tables()) rows.push(await (await db.table(name)).scan({ versions: 'all' }).toArray());
  return JSON.stringify(rows);
}

test.each([
  ['a header', { headers: { 'X-Api-Key': 'sesame' } }, 'x-api-key', 'sesame'],
  [
    'user info',
    { seeds: ['http://ali:open%20sesame@site.test/'] },
    'authorization',
    `Basic ${btoa('ali:open sesame')}`,
  ],
  [
    'a cookie file',
    { cookies: parseCookies(Buffer.from('#HttpOnly_.site.test\tTRUE\t/\tFALSE\t0\tid\tsesame\r\n'), 'c.txt') },
    'cookie',
    'id=sesame',
  ],
])("%s goes to the seed's origin alone, and is not stored", async (_, options, name, value) => {
  const web = await world({
    '/': `${links('out', 'http://site.test:81/')}<img src="http://cdn.site.test/i">`,
    '/out': redirect('http://other.test/'),
    '*': 'leaf',
  });
  await web.crawl({ scope: 'any' }, options);
  expect(await web.stored()).toHaveLength(4);
  expect(web.requests.filter(({ headers }) => headers[name] === value).map(({ url }) => url)).toEqual([
    '/robots.txt',
    '/',
    '/out',
  ]);
  expect(await everything(web.history)).not.toMatch(new RegExp(`sesame|${value}`));
});

test('cookies that a site sets come back to it alone, and are not stored', async () => {
  const web = await world({
    '/': ({ headers }) =>
      headers.cookie
        ? links('a', 'http://www.site.test/')
        : { status: 302, headers: { location: '/', 'set-cookie': 'id=sesame; Domain=site.test' } },
    '*': 'leaf',
  });
  await web.crawl({ scope: 'domain' });
  expect([web.hits('/a')[0].headers.cookie, web.hits('http://www.site.test/')[0].headers.cookie]).toEqual([
    'id=sesame',
    undefined,
  ]);
  expect(await web.history.pages.versions(HOME).toArray()).toMatchObject([{ status: 200 }]);
  expect(await everything(web.history)).not.toContain('sesame');
});

test('a site that was crawled with credentials is skipped without them, by a wider site too', async () => {
  const web = await world({ '/': links('sites/a'), '/sites/': links('a'), '*': 'leaf' });
  const sites = `${HOME}sites/`;
  const headers = { authorization: 'Bearer sesame' };
  await web.crawl({}, { seeds: [sites], headers });
  web.requests.length = 0;
  expect(await web.crawl()).toMatchObject({ fetched: 1, skipped: { 'needs-credentials': 2 } });
  for (const seeds of [[], [sites]]) {
    expect((await web.crawl({}, { seeds })).seedErrors).toEqual([
      { url: sites, message: expect.stringMatching(/crawled with credentials/) },
    ]);
  }
  expect(web.requests.filter(({ url }) => url.includes('sites'))).toEqual([]);
  expect(await web.crawl({}, { seeds: [], headers })).toMatchObject({ fetched: 3, failedSeeds: [] });
});

test('credentials without a URL are refused when two stored origins could want them', async () => {
  const web = await world({ '*': 'leaf' });
  const headers = { authorization: 'Bearer sesame' };
  await web.crawl({}, { seeds: [HOME, 'http://other.test/'], headers });
  await expect(web.crawl({}, { seeds: [], headers })).rejects.toThrow(/not clear which stored site/);
});

test('a harmless header is a setting: stored, and sent everywhere', async () => {
  const web = await world({ '/': '<img src="http://cdn.test/i">', '*': 'leaf' });
  await web.crawl({}, { headers: { 'Accept-Language': 'de' } });
  await web.crawl({}, { seeds: [] });
  expect(web.hits('http://cdn.test/i').map(({ headers }) => headers['accept-language'])).toEqual(['de', 'de']);
});

test('a cookie file loses its expired cookies, and a bad line is named without being shown', () => {
  expect(
    parseCookies(
      Buffer.from('# Netscape\na.test\tFALSE\t/\tTRUE\t1\told\tx\na.test\tFALSE\t/\tTRUE\t0\tempty\t\n'),
      'c.txt',
    ),
  ).toMatchObject([{ name: 'empty', value: '' }]);
  expect(() => parseCookies(Buffer.from('\nid=sesame'), 'c.txt')).toThrow(/^c.txt, line 2: (?!.*sesame)/);
});

test.each([
  ['wget, with a port', 'site.test:8080\tFALSE\t/\tFALSE\t0\tid\tsesame', 'id=sesame'],
  ['Python, with no expiry', 'site.test\tFALSE\t/\tFALSE\t\tid\tsesame', 'id=sesame'],
  ['a browser, with an expiry of -1', '.site.test\tTRUE\t/\tFALSE\t-1\tid\tsesame', 'id=sesame'],
  ['a browser, with no name', 'site.test\tFALSE\t/\tFALSE\t0\t\tsesame', 'sesame'],
  ['a browser, beyond ASCII', 'site.test\tFALSE\t/\tFALSE\t0\tcity\tKöln', 'city=KÃ¶ln'],
  ['a terminal, with spaces', 'site.test  FALSE  /  FALSE  0  id  open sesame', 'id=open sesame'],
  ['an editor, with spaces around it', 'site.test\tFALSE\t/\tFALSE\t0\t id \t sesame', 'id=sesame'],
])('a cookie from %s is sent', async (_, line, sent) => {
  const web = await world({ '/': 'home' });
  await web.crawl({}, { cookies: parseCookies(Buffer.from(line), 'c.txt') });
  expect(web.hits('/')[0].headers.cookie).toBe(sent);
});

test('cookies of which none is for the seed are refused', async () => {
  const web = await world({});
  const cookies = parseCookies(Buffer.from('www.site.test\tFALSE\t/\tFALSE\t0\tid\tsesame'), 'c.txt');
  await expect(web.crawl({}, { cookies })).rejects.toThrow('None of the cookies is for site.test');
});
