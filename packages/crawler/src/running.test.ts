import { setTimeout as sleep } from 'node:timers/promises';
import v8 from 'node:v8';
import { describe, expect, test, vi } from 'vitest';
import { forget } from './forget.ts';
import { limits } from './limits.ts';
import { RunningCrawls } from './running.ts';
import { listRuns, saveRun } from './runs.ts';
import { editSites } from './sites/edit.ts';
import { HOME, links, prose, redirect, typed, world } from './testing/web.ts';

const [A, B, OTHER] = [`${HOME}a/`, `${HOME}b/`, 'http://other.test/'];
const numbered = (count) => links(...Array.from({ length: count }, (_, n) => `${n}`));
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });
const under = (web, folder) => web.requests.filter(({ url }) => url.startsWith(folder));

/** A route that answers only once it is opened. */
function held(reply = 'leaf') {
  let open: () => void;
  const opened = new Promise((resolve) => {
    open = () => resolve(reply);
  });
  return Object.assign(() => opened, { open });
}

describe.each([
  ['alone', undefined],
  ['with leases', 60_000],
])('crawls of one host, %s', (_, leaseMs) => {
  async function twoFolders(pagesOfA, routes = {}) {
    const page = ({ url }) => sleep(10).then(() => prose(Number(url.slice(3))));
    const web = await world({ '/a/': numbered(pagesOfA), '/b/': numbered(5), '*': page, ...routes });
    const start = (seed, settings, options = {}) => web.crawl(settings, { seeds: [seed], leaseMs, ...options });
    const stopA = new AbortController();
    async function startA(settings) {
      const done = start(A, settings, { signal: stopA.signal });
      await until(() => expect(web.hits('/a/')).not.toEqual([]));
      return () => {
        stopA.abort();
        return done;
      };
    }
    return Object.assign(web, { start, startA });
  }

  test('take turns, within the least number of requests at once', async () => {
    const web = await twoFolders(5000);
    const stop = await web.startA({ perHost: 1 });
    expect(await web.start(B, { perHost: 8 })).toMatchObject({ new: 6 });
    expect(web.peak).toBe(1);
    expect(await stop()).toMatchObject({ stopped: true, failed: 0 });
    const turns = web.requests.map(({ url }) => url[1]).join('');
    expect(turns).toMatch(/ba+b/);
    expect(RunningCrawls.of(web.history).localLeases.size).toBe(0);
  });

  test.each([
    [{ delayMs: 100 }, ''],
    [{}, 'User-agent: *\nCrawl-delay: 0.1'],
  ])("keep to the other's delay of %j or %j", async (settings, robots) => {
    const web = await twoFolders(5000, { '/robots.txt': typed('text/plain', robots) });
    const stop = await web.startA(settings);
    const from = web.requests.length;
    await web.start(B, { ignoreRobots: true });
    const requests = web.requests.slice(from);
    await stop();
    expect(requests.at(-1).timeMs - requests[0].timeMs).toBeGreaterThan(100 * (requests.length - 3));
    expect(requests.length).toBeGreaterThan(8);
  });

  test('go on at their own pace once the strictest has left', async () => {
    const web = await twoFolders(5, { '/robots.txt': typed('text/plain', 'User-agent: *\nCrawl-delay: 2') });
    const stop = await web.startA({ perHost: 1 });
    const second = web.start(B, { ignoreRobots: true });
    await until(() => expect(web.hits('/robots.txt')).toHaveLength(2));
    await stop();
    web.routes['*'] = () => until(() => expect(web.peak).toBeGreaterThan(1)).then(() => 'leaf');
    expect(await second).toMatchObject({ new: 6, stopped: false });
    expect(web.events.filter(({ type }) => type === 'warning')).toEqual([]);
  });

  test('all wait when one is told to back off', async () => {
    const throttled = () => (web.hits('/a/').length > 1 ? 'leaf' : { status: 429, headers: { 'retry-after': '1' } });
    const web = await twoFolders(0, { '/a/': throttled });
    const first = web.start(A);
    await until(() => expect(web.events).toContainEqual(expect.objectContaining({ type: 'retry' })));
    await Promise.all([first, web.start(B)]);
    expect(web.hits('/b/')[0].timeMs - web.hits('/a/')[0].timeMs).toBeGreaterThan(990);
  });

  test('keep their credentials, cookies and given-up hosts to themselves', async () => {
    const web = await twoFolders(0, {
      '/a/': { headers: { 'set-cookie': 'id=1' }, body: links('0') },
      '/a/0': { status: 429, headers: { 'retry-after': '86400' } },
      '/b/': held(numbered(5)),
    });
    const second = web.start(B);
    const first = await web.start(A, {}, { headers: { authorization: 'secret' } });
    web.routes['/b/'].open();
    expect([first.deadHosts, await second]).toMatchObject([['site.test'], { new: 6, deadHosts: [] }]);
    expect(web.hits('/a/0')[0].headers).toMatchObject({ authorization: 'secret', cookie: 'id=1' });
    expect(under(web, '/b/').filter(({ headers }) => headers.authorization ?? headers.cookie)).toEqual([]);
  });

  test('are not held up by one that has no slot free', async () => {
    const web = await twoFolders(5000, { [OTHER]: held() });
    const stop = new AbortController();
    const first = web.start(A, { concurrency: 1 }, { seeds: [A, OTHER], signal: stop.signal });
    await until(() => expect(web.hits(OTHER)).toHaveLength(1));
    expect(await web.start(B)).toMatchObject({ new: 6 });
    stop.abort();
    expect(await first).toMatchObject({ failed: 0 });
  });

  test('leave out a site that is forgotten, and finish the others', async () => {
    const web = await twoFolders(5000, { [OTHER]: numbered(3), [`${OTHER}1`]: held() });
    const crawling = web.start(A, {}, { seeds: [A, OTHER] });
    await until(() => expect([under(web, '/a/').length > 5, web.hits(`${OTHER}1`).length]).toEqual([true, 1]));
    expect((await forget(web.history, A, { purge: true })).purged).toBeGreaterThan(0);
    web.routes[`${OTHER}1`].open();
    expect(await crawling).toMatchObject({ stopped: false, queued: 0 });
    expect(await web.stored()).toEqual(['', 0, 1, 2].map((path) => OTHER + path));
    expect(await web.history.sites.list()).toMatchObject([
      { seed: OTHER, settings: { crawledAt: expect.any(Number) } },
    ]);
    expect(web.events).toContainEqual({ type: 'warning', message: expect.stringContaining(`${A} was forgotten`) });
    expect(web.hits(OTHER)).toHaveLength(1);
  });
});

test('a call for the same seeds waits and then runs, unless it is stopped first', async () => {
  const web = await world({ '/': held() });
  const first = web.crawl();
  await until(() => expect(web.hits('/')).toHaveLength(1));
  const [stop, types] = [new AbortController(), []];
  const second = web.crawl({}, { seeds: undefined, sites: [HOME], onEvent: ({ type }) => types.push(type) });
  const third = web.crawl({ maxPages: 7 }, { signal: stop.signal, onEvent: () => setTimeout(() => stop.abort()) });
  expect(await third).toMatchObject({ stopped: true, fetched: 0 });
  expect([types, (await web.history.sites.get(HOME)).settings.maxPages]).toEqual([['warning'], undefined]);
  web.routes['/'].open();
  expect([await first, await second]).toMatchObject([{ new: 1 }, { unchanged: 1, resumed: false }]);
  expect(types).toEqual(['warning', 'start', 'visit', 'end']);
});

test('a crawl whose only site is forgotten ends, and leaves nothing', async () => {
  const web = await world({ '/': links('a'), '/a': held() });
  const crawling = web.crawl();
  await until(() => expect(web.hits('/a')).toHaveLength(1));
  await forget(web.history, HOME, { purge: true });
  await crawling;
  const frontier = await web.history.db.table('webtable.frontier');
  expect([await web.history.sites.list(), await web.stored(), await frontier.keys().toArray()]).toEqual([[], [], []]);
});

test('edits of a site and the ends of its crawls do not undo each other', async () => {
  const web = await world({ '/': redirect('http://www.site.test/'), '*': 'leaf' });
  const { history } = web;
  await web.crawl({}, { signal: AbortSignal.abort() });
  let [edits, ended] = [0, false];
  const crawling = web.crawl().finally(() => {
    ended = true;
  });
  while (!ended)
    await editSites(history, async () => {
      const site = await history.sites.get(HOME);
      await sleep(2);
      await history.sites.save([{ ...site, rules: { dropParams: [...(site.rules.dropParams ?? []), `p${edits++}`] } }]);
    });
  await crawling;
  const { rules, areas, settings } = await history.sites.get(HOME);
  expect([rules.dropParams.length, areas.length, settings.crawledAt]).toEqual([edits, 4, expect.any(Number)]);
});

test("a webhook lists its own site's changes, wherever its seed has moved, and no other crawl's", async () => {
  const posts = [];
  const web = await world({ '/': redirect('http://www.site.test/'), 'http://www.site.test/': held(), [OTHER]: 'leaf' });
  const webhook = `http://127.0.0.1:${web.port}/hook`;
  web.routes[webhook] = async (request) => String(posts.push(JSON.parse(Buffer.concat(await request.toArray()))));
  const first = web.crawl({}, { schedule: { webhook } });
  await until(() => expect(web.hits('http://www.site.test/')).toHaveLength(1));
  await web.crawl({}, { seeds: [OTHER] });
  web.routes['http://www.site.test/'].open();
  await first;
  expect(posts.map(({ changes }) => changes.map(({ url }) => url))).toEqual([
    expect.arrayContaining(['http://www.site.test/']),
  ]);
  expect(JSON.stringify(posts)).not.toContain(OTHER);
});

test('many crawls at once each keep a record, and their events can be sent to another process', async () => {
  const web = await world({ '*': links('http://elsewhere.test/', '/denied'), '/denied': { status: 403 } });
  const seeds = [HOME, ...Array.from({ length: 19 }, (_, n) => `http://h${n}.test/`)];
  await Promise.all(seeds.map((seed) => web.crawl({ index: true }, { seeds: [seed] })));
  expect((await listRuns(web.history.db)).items.flatMap((run) => run.summary && run.seeds).sort()).toEqual(
    seeds.sort(),
  );
  expect(v8.deserialize(v8.serialize(web.events))).toEqual(web.events);
});

test('only the latest runs are kept', async () => {
  const { history, crawl } = await world({ '/': 'leaf' });
  const summary = await crawl();
  for (let startedAt = 1; startedAt <= limits.runsKept + 2; startedAt++)
    await saveRun(history.db, { startedAt, seeds: [], summary });
  const { items } = await listRuns(history.db, { limit: 2 * limits.runsKept });
  expect([items.length, items.at(-1).startedAt]).toEqual([limits.runsKept, 4]);
});
