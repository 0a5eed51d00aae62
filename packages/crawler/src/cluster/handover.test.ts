import { History } from '@webtable/history';
import { expect, test, vi } from 'vitest';
import { crawl } from '../crawl.ts';
import { HOME, links, typed, world } from '../testing/web.ts';
import { openWorkerRegistry } from './worker-registry.ts';

const leaseMs = 60_000;
const WAIT_MS = 1500;
const throttle = (seconds) => ({ status: 429, headers: { 'retry-after': `${seconds}` } });

test('a host that was given up is sent nothing when it is taken up again, until the next crawl', async () => {
  const web = await world({
    '/': throttle(3600),
    // It links to the host only once that has been given up and let go of.
    'http://other.test/': async () => {
      await vi.waitFor(
        async () => expect([web.hits('/').length > 0, await leases.get('site.test')]).toEqual([true, undefined]),
        30_000,
      );
      return links(`${HOME}late`);
    },
    '/late': 'leaf',
  });
  const { leases } = await openWorkerRegistry(web.history.db);
  const options = { seeds: [HOME, 'http://other.test/'], leaseMs };
  expect(await web.crawl({ scope: 'any' }, options)).toMatchObject({ skipped: { 'dead-host': 1 } });
  expect(web.hits('/late')).toEqual([]);
  web.routes['/'] = 'better';
  await web.crawl({ scope: 'any' }, options);
  expect(web.hits('/late')).toHaveLength(1);
});

const WAITS = {
  'the delay': { settings: { delayMs: WAIT_MS } },
  'Crawl-delay': { routes: { '/robots.txt': typed('text/plain', `User-agent: *\nCrawl-delay: ${WAIT_MS / 1000}`) } },
  'Retry-After': { routes: { '/': throttle(WAIT_MS / 1000) } },
};

test.each(Object.keys(WAITS).flatMap((wait) => ['stopped', 'killed'].map((end) => [wait, end])))(
  '%s holds when a host passes from a worker that was %s',
  async (wait, end) => {
    const { settings, routes } = WAITS[wait];
    const web = await world({ '/': links('a'), '/a': 'leaf', ...routes });
    const { leases } = await openWorkerRegistry(web.history.db);
    const controller = new AbortController();
    let stored: Promise<unknown>;
    const onEvent = ({ type }) => {
      if (type !== 'visit' && type !== 'retry') return;
      stored ??= vi
        .waitFor(async () => {
          const row = await leases.get('site.test');
          expect(row.value('pace', '')).toBeDefined();
          return { holder: { '': row.value('holder', '') }, pace: { '': row.value('pace', '') } };
        }, 30_000)
        .finally(() => controller.abort());
    };
    web.routes['/a'] = () => {};
    await web.crawl(settings, { leaseMs, signal: controller.signal, onEvent });
    // A worker that is killed leaves its lease as it was.
    if (end === 'killed') await leases.mutate('site.test', { delete: 'row', put: await stored });

    const before = web.requests.length;
    Object.assign(web.routes, { '/': links('a'), '/a': 'leaf' });
    // Like another process, another History knows only what is stored.
    const options = { seeds: [HOME], settings: { ...settings, connectTo: web.connectTo }, leaseMs };
    await crawl(await History.open(web.history.db), options);
    // A delay has passed twice since robots.txt was asked for, and a Retry-After once since the page was.
    const since = web.requests[wait === 'Retry-After' ? 1 : 0].timeMs;
    const waits = wait === 'Retry-After' ? 1 : 2;
    expect(web.requests[before].timeMs - since).toBeGreaterThan((waits - 0.5) * WAIT_MS);
    expect(await web.stored()).toEqual(['/', '/a']);
  },
);
