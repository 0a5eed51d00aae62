import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HOME, links, typed, world } from '../testing/web.ts';
import { retryAfterMs } from './requester.ts';

const numbered = (count) => Array.from({ length: count }, (_, n) => `/p${n}`);
const span = (requests) => requests.at(-1).timeMs - requests[0].timeMs;
const slowly = () => sleep(30).then(() => 'leaf');

test.each([
  [{ perHost: 3 }, [HOME], 3],
  [{ concurrency: 2 }, [HOME, 'http://b.test/', 'http://c.test/'], 2],
])('no more requests are open than %j allows', async (settings, seeds, peak) => {
  const web = await world({ '*': ({ url }) => (url === '/' ? links(...numbered(9)) : slowly()) });
  await web.crawl(settings, { seeds });
  expect(web.peak).toBeGreaterThan(1);
  expect(web.peak).toBeLessThanOrEqual(peak);
});

test.each([
  [{ delayMs: 100 }, ''],
  [{}, 'User-agent: *\nCrawl-delay: 0.1'],
])('requests are spaced by %j or by %j', async (settings, robots) => {
  const web = await world({ '/robots.txt': typed('text/plain', robots), '/': links(...numbered(8)), '*': 'leaf' });
  await web.crawl(settings);
  expect(span(web.requests)).toBeGreaterThan(700);
});

test('a host that hangs does not hold up another', async () => {
  const hung = [];
  const quick = (index) => (index < 20 ? links(`/${index + 1}`) : hung.map((release) => release('leaf')).join());
  const web = await world({
    '/': links(...numbered(8)),
    '*': ({ url, headers }) =>
      headers.host === 'quick.test'
        ? quick(Number(url.slice(1)))
        : web.hits('http://quick.test/20').length > 0
          ? 'leaf'
          : new Promise((resolve) => hung.push(resolve)),
  });
  const summary = await web.crawl({ concurrency: 4, perHost: 8, delayMs: 5 }, { seeds: [HOME, 'http://quick.test/'] });
  expect(summary).toMatchObject({ new: 30, failed: 0 });
  expect(web.events.filter(({ type }) => type === 'retry')).toEqual([]);
});

test.each([429, 503])('a %i pauses the whole host for as long as it asks', async (status) => {
  const web = await world({
    '/': links('a', 'b'),
    '/a': () => (web.hits('/a').length === 1 ? { status, headers: { 'retry-after': '1' } } : 'leaf'),
    '/b': 'leaf',
  });
  expect(await web.crawl({ perHost: 2, delayMs: 300 })).toMatchObject({ new: 3, failed: 0 });
  expect(span([web.hits('/a')[0], web.hits('/b')[0]])).toBeGreaterThan(990);
  expect(await web.history.pages.visits(`${HOME}a`).toArray()).toHaveLength(1);
});

test.each([
  [[['retry-after', '120']], 120_000],
  [[['retry-after', 'Thu, 01 Jan 1970 00:01:00 GMT']], 60_000],
  [
    [
      ['retry-after', 'Mon, 01 Jan 2024 00:00:30 GMT'],
      ['date', 'Mon, 01 Jan 2024 00:00:00 GMT'],
    ],
    30_000,
  ],
  [[['retry-after', 'soon']], undefined],
])('%j asks for %s ms', (headers, ms) => expect(retryAfterMs(headers, 0)).toBe(ms));

test.each([
  'Mon, 01 Jan 2024 00:00:30 GMT',
  'Monday, 01-Jan-24 00:00:30 GMT',
  'Mon Jan  1 00:00:30 2024',
  'Mon, 01 Jan 2024 01:00:30 +0100',
  '2024-01-01T00:00:30',
])('%j is the same time in any zone', (date) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => void vi.unstubAllEnvs());
  const asked = ['retry-after', date] as const;
  expect(retryAfterMs([asked], Date.UTC(2024, 0))).toBe(30_000);
  expect(retryAfterMs([asked, ['date', 'Mon Jan  1 00:00:10 2024']])).toBe(20_000);
});

test('a passing fault is retried a bounded number of times, and a refusal is not', async () => {
  const web = await world({
    '/': links('flaky', 'broken', 'denied'),
    '/flaky': ({ socket }) => (web.hits('/flaky').length === 1 ? void socket.destroy() : 'leaf'),
    '/broken': { status: 502 },
    '/denied': { status: 403 },
  });
  expect(await web.crawl()).toMatchObject({ new: 2, failed: 2 });
  expect(['/flaky', '/broken', '/denied'].map((url) => web.hits(url).length)).toEqual([2, 3, 1]);
});

test('a host that dies is given up, and a run of broken pages on a live one is not', async () => {
  let alive = true;
  const reset = ({ socket }) => void socket.destroy();
  const web = await world({
    '/': links(...numbered(16), 'last'),
    '/last': 'leaf',
    'http://dies.test/robots.txt': (request) => (alive ? { status: 404 } : reset(request)),
    'http://dies.test/': () => {
      alive = false;
      return links(...numbered(200));
    },
    '*': reset,
  });
  const summary = await web.crawl({ perHost: 12 }, { seeds: [HOME, 'http://dies.test/'] });
  expect([summary.deadHosts, await web.stored()]).toEqual([['dies.test'], ['/', '/last', 'http://dies.test/']]);
  expect(summary.skipped['dead-host']).toBeGreaterThan(150);
  expect(summary.failed + summary.skipped['dead-host']).toBe(216);
});

test('a host that asks for a long wait is left for the next crawl', async () => {
  const web = await world({ '/': links(...numbered(5)), '*': { status: 429, headers: { 'retry-after': '86400' } } });
  expect(await web.crawl({ perHost: 1 })).toMatchObject({
    failed: 1,
    skipped: { 'dead-host': 4 },
    deadHosts: ['site.test'],
  });
});

test('the stored pages of a host that cannot be reached are in time reported so', async () => {
  const web = await world({ '/': links('a'), '/a': 'leaf' });
  await web.crawl();
  const rude = net.createServer((socket) => socket.end('not HTTP\r\n'));
  await once(rude.listen(0, '127.0.0.1'), 'listening');
  for (const _ of [1, 2, 3])
    expect(await web.crawl({ connectTo: [`::127.0.0.1:${rude.address().port}`] })).toMatchObject({
      failed: 2,
      failedSeeds: [HOME],
    });
  rude.close();
  expect((await web.history.changes({ limit: 2 }).toArray()).map(({ kind }) => kind)).toEqual([
    'unreachable',
    'unreachable',
  ]);
});
