import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { HOME, links, prose, redirect, world } from '../testing/web.ts';
import { Heartbeat, LeaseLost } from './heartbeat.ts';
import { Leases } from './leases.ts';
import { listWorkers, openWorkerRegistry } from './worker-registry.ts';

const leaseMs = 60_000;
const HOSTS = Array.from({ length: 6 }, (_, n) => `http://h${n}.test/`);

/** Hosts of 20 pages that link to one another. It notes the most requests that each had open at once. */
async function hosts() {
  const [open, peaks] = [new Map(), new Map()];
  const web = await world({
    '*': async ({ url, headers: { host } }) => {
      open.set(host, (open.get(host) ?? 0) + 1);
      peaks.set(host, Math.max(peaks.get(host) ?? 0, open.get(host)));
      await sleep(100);
      open.set(host, open.get(host) - 1);
      const n = Number(url.slice(1));
      return `${prose(n)} ${links(...[2 * n + 1, 2 * n + 2].filter((child) => child < 20).map((child) => `/${child}`), `${HOSTS[n % HOSTS.length]}${n || ''}`)}`;
    },
  });
  const three = (settings, options) =>
    Promise.all([0, 1, 2].map(() => web.crawl({ perHost: 2, ...settings }, { seeds: HOSTS, leaseMs, ...options })));
  return Object.assign(web, { peaks, three });
}

const pagesRequested = ({ requests }) => requests.map(({ url }) => url).filter((url) => !url.endsWith('robots.txt'));

test('three workers share one crawl, fetch each page once, and keep to the limit of each host', async () => {
  const web = await hosts();
  const summaries = await web.three();
  expect([pagesRequested(web).length, (await web.stored()).length]).toEqual([120, 120]);
  expect(Math.min(...summaries.map(({ fetched }) => fetched))).toBeGreaterThan(0);
  expect(Math.max(...web.peaks.values())).toBe(2);
  for (const name of ['frontier', 'workers', 'leases'])
    expect(await (await web.history.db.table(`webtable.${name}`)).keys().toArray()).toEqual([]);
});

test('a worker with nothing to fetch helps with the index while another ends the crawl', async () => {
  const web = await world({ '/': prose(1) });
  const helpIndex = vi.spyOn(web.history, 'helpIndex');
  async function updateDerived() {
    helpIndex.mockClear();
    await vi.waitFor(() => expect(helpIndex).toHaveBeenCalled(), 20_000);
  }
  await Promise.all([0, 1].map(() => web.crawl({}, { leaseMs, updateDerived })));
  expect(helpIndex).toHaveBeenCalled();
});

test('they share the limit on pages', async () => {
  const web = await hosts();
  await web.three({ maxPages: 25 });
  expect(await web.stored()).toHaveLength(25);
});

test('stopping uses up none of the limit on pages, and a higher limit gives exactly that many more', async () => {
  const leaves = Array.from({ length: 60 }, (_, n) => `/${n}`);
  for (const maxPages of [20, 30]) {
    const web = await world({ '/': links(...leaves), '*': () => controller.abort() });
    let controller: AbortController;
    for (const _ of [1, 2]) {
      controller = new AbortController();
      // With so few under way, the limit is not reached before the stop, and no URL is skipped for it.
      expect(await web.crawl({ maxPages: 20, perHost: 1 }, { leaseMs, signal: controller.signal })).toMatchObject({
        stopped: true,
      });
    }
    web.routes['*'] = ({ url }) => prose(Number(url.slice(1)));
    await web.crawl({ maxPages }, { leaseMs });
    expect(await web.stored()).toHaveLength(maxPages);
  }
});

test('a worker that comes late is given hosts, and carries on when the first is stopped', async () => {
  const web = await hosts();
  const controller = new AbortController();
  const settings = { perHost: 1, concurrency: 3 };
  const first = web.crawl(settings, { seeds: HOSTS, leaseMs, signal: controller.signal });
  await vi.waitFor(() => expect(pagesRequested(web).length).toBeGreaterThan(6), { timeout: 30_000 });
  expect(await listWorkers(web.history.db)).toMatchObject([{ seed: HOSTS[0] }]);
  const onEvent = ({ type }) => type === 'visit' && controller.abort();
  expect(await web.crawl(settings, { seeds: HOSTS, leaseMs, onEvent })).toMatchObject({
    resumed: true,
    stopped: false,
  });
  expect([(await first).stopped, (await web.stored()).length]).toEqual([true, 120]);
});

test("all learn of a seed's redirect, and one of them revisits the pages that nothing links to", async () => {
  const web = await world({ '/': redirect('http://www.site.test/'), 'http://www.site.test/': links('a'), '*': 'leaf' });
  const two = () => Promise.all([0, 1].map(() => web.crawl({}, { leaseMs })));
  await two();
  web.routes['http://www.site.test/'] = 'no links';
  await two();
  expect(web.hits('http://www.site.test/a')).toHaveLength(2);
});

test('two different crawls take turns on a host', async () => {
  const web = await hosts();
  await Promise.all(
    [HOSTS.slice(0, 1), HOSTS.slice(0, 2)].map((seeds) => web.crawl({ perHost: 1 }, { seeds, leaseMs })),
  );
  expect([web.hits(`${HOSTS[0]}19`).length, web.peaks.get('h0.test')]).toEqual([2, 1]);
});

test("a silent worker's hosts are taken over after its lease, and it can then neither report nor release them", async () => {
  const { history, crawl } = await world({ '/': 'leaf' });
  const registry = await openWorkerRegistry(history.db);
  let wake: () => void;
  const asleep = new Promise((resolve) => {
    wake = resolve;
  });
  let reports = 0;
  const workers = {
    checkAndMutate: async (...args) =>
      registry.workers.checkAndMutate(...(reports++ > 0 ? await asleep.then(() => args) : args)),
    delete: () => {},
  };
  const controller = new AbortController();
  const sleeper = new Heartbeat({ workers }, 1000, controller);
  await sleeper.join(() => ({ crawl: 'another' }));
  const leases = new Leases(registry, sleeper.id);
  expect(await leases.take('site.test', undefined)).toBe(true);

  let holder: Promise<unknown>;
  const onEvent = ({ type }) => {
    if (type !== 'visit') return;
    expect(controller.signal.reason).toBeInstanceOf(LeaseLost);
    expect(sleeper.checkLease).toThrow(LeaseLost);
    wake();
    holder = leases.release('site.test').then(() => leases.holders());
  };
  expect(await crawl({}, { seeds: [HOME], leaseMs, onEvent })).toMatchObject({ new: 1 });
  await sleeper.leave();
  expect([(await holder).has('site.test'), await listWorkers(history.db)]).toEqual([true, []]);
});

test('a worker that stalls past its lease stores nothing from before, and joins again', async () => {
  const stall = () => {
    if (web.hits('/').length === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3100);
    return `Answer ${web.hits('/').length}`;
  };
  const web = await world({ '/': stall });
  expect(await web.crawl({}, { leaseMs: 4000 })).toMatchObject({ new: 1, stopped: false });
  expect(web.events).toContainEqual({ type: 'warning', message: expect.stringMatching(/joins the crawl again/) });
  expect(await web.history.pages.visits(HOME).toArray()).toHaveLength(1);
  expect((await web.history.pages.read(HOME, await web.history.pages.version(HOME))).lines).toEqual(['Answer 2']);
});
