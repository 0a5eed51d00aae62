import { open } from '@webtable/engine';
import { expect, test, vi } from 'vitest';
import { watch } from '../deprecated.ts';
import { forget } from '../forget.ts';
import { HOME, links, scratch, serveWeb, world } from '../testing/web.ts';

test('a crawl with no seeds revisits each stored site with its own settings', async () => {
  const web = await world({ '*': links('/a', '/b') });
  await web.crawl({ exclude: ['*/a'], userAgent: 'One' });
  await web.crawl({ maxPages: 1 }, { seeds: ['http://other.test/'] });
  web.requests.length = 0;
  expect(await web.crawl({}, { seeds: [], settings: {} })).toMatchObject({ seeds: 2, fetched: 3, new: 0 });
  expect([web.hits('/b')[0].headers['user-agent'], web.hits('http://other.test/')[0].headers['user-agent']]).toEqual([
    'One',
    expect.stringMatching(/^Webtable\/\d/),
  ]);
});

test('naming a seed replaces how it is crawled, and keeps its rules, schedule and retention', async () => {
  const web = await world({ '*': 'leaf' });
  await web.crawl({ maxPages: 1 }, { rules: { ignore: ['#clock'] }, schedule: { everyMs: 5000, adaptiveMs: 9000 } });
  await web.history.sites.save([{ ...(await web.history.sites.get(HOME)), retention: { maxVersions: 3 } }]);
  await web.crawl({}, { schedule: { adaptiveMs: null } });
  await web.crawl({ maxPages: 7 }, { seeds: [] });
  const { rules, retention, settings } = await web.history.sites.get(HOME);
  expect([rules, retention, settings.everyMs, settings.adaptiveMs, settings.maxPages]).toEqual([
    { ignore: ['#clock'] },
    { maxVersions: 3 },
    5000,
    undefined,
    undefined,
  ]);
});

test.each([
  [{ seeds: [HOME, 'ftp://site.test/'] }, /"ftp:\/\/site.test\/" is not an http or https URL/],
  [{ settings: { perHost: 0 } }, /"perHost" must be a whole number from 1/],
  [{ settings: { scope: 'site' } }, /is not a scope/],
  [{ rules: { ignore: ['p['] } }, /not a CSS selector/],
  [{ headers: { 'x-key': 'a\r\nb' } }, /character that HTTP does not allow/],
  [{ seeds: [] }, /No site is stored yet/],
])('%j is refused, and nothing is stored or fetched', async (options, message) => {
  const web = await world({});
  await expect(web.crawl({}, options)).rejects.toThrow(message);
  expect([await web.history.sites.list(), web.requests]).toEqual([[], []]);
});

test.each([
  [false, ['/', '/a', 'http://other.test/']],
  [true, ['http://other.test/']],
])('a forgotten site is crawled no more; purging: %s', async (purge, stored) => {
  const web = await world({ '/': links('a'), '*': 'leaf' });
  await web.crawl({}, { seeds: [HOME, 'http://other.test/'] });
  expect(await forget(web.history, 'site.test', { purge })).toEqual({ seed: HOME, purged: purge ? 2 : 0 });
  expect([(await web.crawl({}, { seeds: [] })).fetched, await web.stored()]).toEqual([1, stored]);
});

test('watching crawls again and again, frees the lock between crawls, and waits for another writer', async () => {
  const web = await serveWeb({ '/': 'leaf' });
  const [directory, controller, types] = [scratch(), new AbortController(), []];
  const settings = { connectTo: [`::127.0.0.1:${web.port}`] };
  const watching = watch(directory, 1000, {
    seeds: [HOME],
    settings,
    schedule: { everyMs: 1000 },
    signal: controller.signal,
    onEvent: ({ type }) => types.push(type),
  });
  const until = (check) => vi.waitFor(check, { timeout: 30_000 });
  await until(() => expect(types).toContain('end'));
  const writer = await until(() => open(directory));
  await until(() => expect(types).toContain('warning'));
  const visits = web.hits('/').length;
  await writer.close();
  await until(() => expect(web.hits('/').length).toBeGreaterThan(visits));
  controller.abort();
  await watching;
});

test.each([
  ['/private/*', 'must fit a whole URL'],
  ['site.test/a', 'must fit a whole URL'],
  ['', 'must fit a whole URL'],
  ['*/café menu/*', '"*/caf%C3%A9%20menu/*"'],
])('the glob %j, which no URL could fit, is refused', async (glob, message) => {
  const web = await world({});
  await expect(web.crawl({ include: ['http*', `${HOME}*`], exclude: [glob] })).rejects.toThrow(message);
});

test('a seed in which --only finds no text is warned of', async () => {
  const web = await world({ '/': '<p>Terms</p>' });
  await web.crawl({}, { rules: { only: ['mian'] } });
  expect(web.events).toContainEqual({ type: 'warning', message: expect.stringContaining('no text in mian') });
});
