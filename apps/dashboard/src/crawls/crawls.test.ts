import fs from 'node:fs';
import { open } from '@webtable/engine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { links, serveWeb } from '../../../../packages/crawler/src/testing/web.ts';
import { serve } from '../serve.ts';
import { newDirectory } from '../testing/dashboards.ts';

const until = (check) => vi.waitFor(check, { timeout: 30_000 });

async function dashboard(routes, options) {
  const web = await serveWeb({});
  const seed = `http://127.0.0.1:${web.port}/`;
  for (const [path, route] of Object.entries(routes)) web.routes[new URL(path, seed).href] = route;
  const db = newDirectory();
  const { url, close } = await serve({ db, port: 0, host: '127.0.0.1', ...options });
  onTestFinished(close);
  const get = async (path) => (await fetch(new URL(path, url))).json();
  const post = (path, fields = {}, headers = {}) =>
    fetch(new URL(path, url), { method: 'POST', body: new URLSearchParams(fields), headers, redirect: 'manual' });
  const idle = () => until(async () => expect((await get('/api/crawls')).busy).toBe(false));
  const crawl = async (path, fields) => {
    expect((await post(path, fields)).status).toBe(303);
    await idle();
  };
  return { web, seed, db, url, get, post, idle, crawl };
}

test('pasted seeds are crawled, and the run shows its errors and skip reasons as text', async () => {
  const { seed, url, get, crawl } = await dashboard({
    '/': links('denied?<b>', 'http://other.test/'),
    '/denied?<b>': { status: 403 },
  });
  await crawl('/crawls/start', { seeds: `Name\tURL\r\nMine\t${seed}` });
  const { sites, runs } = await get('/api/crawls');
  expect([sites, runs]).toMatchObject([[{ seed }], [{ summary: { new: 1, failed: 1 } }]]);
  const html = await (await fetch(`${url}crawls/run?started=now`)).text();
  expect(html).toMatch(/denied\?%3Cb%3E.*answered 403 Forbidden.*Outside the seed/);
});

test('crawls can be watched side by side, and stopped one by one', async () => {
  const { seed, get, post, idle } = await dashboard({ '/': links('hangs'), '/hangs': () => {}, '/b/': () => {} });
  await post('/crawls/start', { seeds: seed });
  await until(async () =>
    expect((await get('/api/crawls')).progress).toMatchObject({ counts: { fetched: 1 }, recent: [{ url: seed }] }),
  );
  expect((await post('/api/crawls/start', { seeds: `${seed}b/` })).status).toBe(202);
  expect((await post('/api/crawls/revisit', { seed })).status).toBe(409);
  const { running } = await get('/api/crawls');
  expect(running.map(({ seeds }) => seeds)).toEqual([[seed], [`${seed}b/`]]);
  await post('/crawls/stop', { id: running[1].id });
  await until(async () =>
    expect((await get('/api/crawls')).running).toMatchObject([{ phase: 'crawling', seeds: [seed] }]),
  );
  expect((await post('/api/crawls/site', { seed, every: '7d' })).status).toBe(202);
  await post('/crawls/stop');
  await idle();
  expect(await get('/api/crawls')).toMatchObject({
    runs: [{ summary: { stopped: true } }, { summary: { stopped: true } }],
    sites: [{ everyMs: 7 * 86_400_000 }, {}],
  });
});

test.each([
  [{ seeds: 'a.test\nhtp://<b>' }, 'line 2'],
  [{ seeds: 'a.test', maxPages: 'many' }, 'aria-invalid="true" autofocus="" id="field-maxPages"'],
  [{ seeds: 'a.test', every: '6' }, 'aria-invalid="true" autofocus="" id="field-every"'],
])('%j is refused by name, keeps what was typed, and creates nothing', async (fields, mention) => {
  const { db, post } = await dashboard({});
  const response = await post('/crawls/start', fields);
  const html = await response.text();
  expect([response.status, html.includes(mention), html.includes('>a.test'), html.includes('<b>')]).toEqual([
    400,
    true,
    true,
    false,
  ]);
  expect(fs.readdirSync(db)).toEqual([]);
});

test('a program may post JSON, a body in chunks or none, and any other body changes nothing', async () => {
  const { seed, url, web, get, idle } = await dashboard({ '/': links('a'), '/a': 'leaf' });
  const send = async (path, body, type = 'application/json') => {
    const init = { method: 'POST', headers: { 'content-type': type }, duplex: 'half' };
    const response = await fetch(`${url}api/crawls/${path}`, { ...init, body: new Blob([body]).stream() });
    return `${response.status} ${await response.text()}`;
  };
  expect(await send('start', JSON.stringify({ seeds: [seed], maxPages: 1, every: null }))).toMatch(/^202/);
  await idle();
  expect((await get('/api/crawls')).runs).toMatchObject([{ summary: { fetched: 1 } }]);
  expect(await send('stop', '')).toMatch(/^202/);

  const before = web.requests.length;
  expect(await send('revisit', '{"seed":')).toMatch(/^400 .*JSON object/);
  expect(await send('revisit', 'seed=other.test', 'text/plain')).toMatch(/^400 .*Content-Type/);
  expect(await send('revisit', '{"seed":{}}')).toMatch(/^400 .*seed/);
  expect(await send('revisit', `"${'x'.repeat(1024 * 1024)}"`)).toMatch(/^413/);
  expect(web.requests).toHaveLength(before);
});

test('another origin, another writer and the demo each keep a crawl from starting', async () => {
  const { seed, db, web, post } = await dashboard({});
  expect((await post('/crawls/start', { seeds: seed }, { origin: 'http://other.test' })).status).toBe(403);
  const writer = await open(db);
  expect((await post('/crawls/start', { seeds: seed })).status).toBe(409);
  await writer.close();
  expect((await (await dashboard({}, { demo: true })).post('/crawls/start', { seeds: seed })).status).toBe(400);
  expect(web.requests).toEqual([]);
});

test('a stored schedule is run, and the lock is free between crawls', async () => {
  const { seed, db, web, post } = await dashboard({ '/': 'leaf' });
  await post('/crawls/start', { seeds: seed, every: '1s' });
  await until(() => expect(web.hits(seed).length).toBeGreaterThanOrEqual(3));
  await (await until(() => open(db))).close();
});

test('ignore rules apply to past versions, and retention removes nothing until it is confirmed', async () => {
  let visits = 0;
  const { seed, get, post, crawl } = await dashboard({ '/': () => `<p>Terms</p><p id=clock>${visits++}</p>` });
  await crawl('/crawls/start', { seeds: seed });
  await crawl('/crawls/revisit', { seed });
  const page = async () => (await get('/api/pages')).items[0];
  expect(await page()).toMatchObject({ versions: 2, change: 'changed' });
  await crawl('/crawls/site', { seed, ignore: '#clock\r\n' });
  expect((await page()).change).toBeUndefined();

  expect(await (await post('/crawls/site', { seed, maxVersions: '1' })).text()).toContain(
    'would remove 1 version of 1 page',
  );
  expect((await page()).versions).toBe(2);
  await crawl('/crawls/site', { seed, maxVersions: '1', remove: 'yes' });
  expect([(await page()).versions, (await get(`/api/crawls/site?seed=${seed}`)).rules.ignore]).toEqual([1, ['#clock']]);

  await crawl('/crawls/forget', { seed });
  expect([(await get('/api/crawls')).sites, (await page()).url]).toEqual([[], seed]);
});

test('the health route needs no token, and fails while a schedule cannot be run', async () => {
  const { seed, db, url, post } = await dashboard({ '/': 'leaf' }, { token: 'secret' });
  const health = async () => {
    const response = await fetch(`${url}health`);
    return [response.status, (await response.json()).status];
  };
  expect(await health()).toEqual([200, 'ok']);
  await post('/api/crawls/start', { seeds: seed, every: '1s' }, { authorization: 'Bearer secret' });
  const writer = await until(() => open(db));
  await until(async () => expect(await health()).toEqual([503, 'failing']));
  await writer.close();
  await until(async () => expect(await health()).toEqual([200, 'ok']));
});

test('an empty limit on the form lifts the stored one, and a program that sends none keeps it', async () => {
  const { seed, get, crawl } = await dashboard({ '/': links('a'), '/a': 'leaf' });
  const fetched = async (fields) => {
    await crawl('/crawls/start', { seeds: seed, ...fields });
    return (await get('/api/crawls')).runs[0].summary.fetched;
  };
  expect([await fetched({ maxPages: '1' }), await fetched({}), await fetched({ maxPages: '' })]).toEqual([1, 1, 2]);
});

test('a form that is sent twice leads to one place, and another form for the same seed is refused', async () => {
  const { seed, get, post, idle } = await dashboard({ '/': () => {} });
  const twice = async (path, fields) => {
    const answers = [...(await Promise.all([post(path, fields), post(path, fields)])), await post(path, fields)];
    expect(answers.map(({ status }) => status)).toEqual([303, 303, 303]);
    expect(new Set(answers.map(({ headers }) => headers.get('location'))).size).toBe(1);
  };
  await twice('/crawls/start', { seeds: seed });
  expect((await post('/crawls/start', { seeds: seed, maxPages: '3' })).status).toBe(409);
  await twice('/crawls/stop', {});
  await idle();
  await twice('/crawls/revisit', { seed });
  await twice('/crawls/forget', { seed });
  expect((await get('/api/crawls')).runs).toHaveLength(2);
});

test('a scheduled crawl that has outlasted its interval rests for a whole one after Stop', async () => {
  const { seed, get, post } = await dashboard({ '/': () => {} });
  await post('/crawls/start', { seeds: seed, every: '2s' });
  await new Promise((resolve) => setTimeout(resolve, 2100));
  const stoppedMs = Date.now();
  await post('/crawls/stop');
  await until(async () => expect((await get('/api/crawls')).runs).toHaveLength(2));
  expect(Date.parse((await get('/api/crawls')).runs[0].startedAt)).toBeGreaterThanOrEqual(stoppedMs + 2000);
});
