import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from './testing/dashboards.ts';
import { recordExample, SCREENS, TRICK } from './testing/example.ts';

async function example() {
  const dashboard = await newDashboard();
  await recordExample(dashboard.history);
  return dashboard;
}

const api = (screen: string) => `/api${screen.replace(/^\/\?/, '/overview?')}`;

test('every screen answers as JSON and as a page in which crawled text stays text', async () => {
  const { app } = await example();
  for (const screen of SCREENS) {
    expect((await app.request(api(screen))).status, screen).toBe(200);
    const page = await app.request(screen);
    expect(page.status, screen).toBe(200);
    expect(await page.text(), screen).not.toMatch(/<img|href="javascript/);
  }
});

test('every link and form keeps the as-of time', async () => {
  const { html } = await example();
  for (const screen of SCREENS) {
    // The control itself is there to change it.
    const page = (await html(`${screen}&at=2024-01-15`)).replace(/<div class="as-of">.*?<\/header>/s, '');
    const links = Array.from(page.matchAll(/<a [^>]*?href="(\/[^"]*)"/g), ([, link]) => link);
    expect(links.length).toBeGreaterThan(6);
    expect(
      links.filter((link) => !/^\/web\/|^\/changes\.atom|[?;]at=/.test(link)),
      screen,
    ).toEqual([]);
    for (const [form] of page.matchAll(/<form.*?<\/form>/gs))
      expect(form, screen).toContain('name="at" value="2024-01-15"');
  }
});

test('every screen answers for a time before anything was recorded', async () => {
  const { app } = await example();
  for (const screen of SCREENS)
    expect((await app.request(`${screen}&at=2020`)).status, screen).toBe(screen.startsWith('/diff') ? 404 : 200);
});

test.each([
  ['/pages?limit=lots', 'limit'],
  ['/pages?limit=0', 'limit'],
  ['/pages?cursor=nonsense', 'cursor'],
  ['/pages?under=javascript:alert(1)', 'under'],
  ['/pages?at=soon', 'at'],
  ['/page', 'url'],
  ['/page/text?url=site.test&cursor=-1', 'cursor'],
  ['/diff?url=site.test&mode=poem', 'mode'],
  ['/site/ranks?host=a b', 'host'],
  ['/site/statuses?host=site.test&status=abc', 'status'],
  ['/search?q=a&site=a.test&under=b.test', 'site'],
  ['/table/cells?table=webtable&family=nothing', 'family'],
  ['/table/cells?table=webtable.changes&family=change&from=[1]', 'from'],
])('%s gets a 400 that names %s', async (url, name) => {
  const { app, json } = await example();
  // JSON comes first, since it waits for the site's report that a status is checked against.
  expect((await json(`/api${url}`)).error).toContain(`"${name}"`);
  expect((await app.request(url)).status).toBe(400);
});

test('JSON and CSV refuse a parameter that they do not take, and a page passes over it', async () => {
  const { app } = await example();
  for (const url of [...SCREENS.map(api), '/changes/all.csv?', '/changes.atom?']) {
    const answer = await app.request(`${url}&colour=red`);
    expect([answer.status, await answer.text()], url).toEqual([400, expect.stringContaining('colour')]);
  }
  expect((await app.request('/changes?colour=red')).status).toBe(200);
});

test('a status that no URL has gives an empty list', async () => {
  const { json } = await example();
  for (const status of ['418', 'timeout'])
    expect((await json(`/api/site/statuses?host=site.test&status=${status}`)).items).toEqual([]);
});

test('the overview counts each site as it stood', async () => {
  const { json } = await example();
  expect((await json('/api/overview?at=2024-01-10T11:00')).items).toEqual([
    { host: 'site.test', pages: 5, versions: 5, changes: 0, visits: 5, lastVisit: '2024-01-01T12:00:00.000Z' },
  ]);
  expect((await json('/api/overview')).totals).toEqual({ pages: 8, versions: 13, changes: 5, visits: 14 });
});

test('the overview lists the largest site first, and pages through more hosts than it sorts at once', async () => {
  const { history, json } = await example();
  const small = Array.from({ length: 1005 }, (_, n) => `cdn-${n}.test`);
  await Promise.all(small.map((host) => history.record(response(`http://${host}/`, day(1), 'x'))));
  await history.record(response('http://cdn-5.test/more', day(1), 'x'));
  const hosts = [];
  for (let cursor = ''; cursor !== undefined; ) {
    const page = await json(`/api/overview?limit=600&cursor=${cursor}`);
    hosts.push(...page.items.map(({ host }) => host));
    cursor = page.cursor;
  }
  expect([hosts[0], hosts[1000]]).toEqual(['cdn-5.test', 'site.test']);
  expect(hosts.sort()).toEqual([...small, 'other.test', 'site.test'].sort());
});

test('a few changes among many versions that are none are listed, drawn and stepped between', async () => {
  const { history, html, json } = await newDashboard();
  const changes = [0, 101, 502];
  const edition = (n: number) => changes.findLast((change) => change <= n);
  for (let n = 0; n < 800; n++) await history.record(response('/', day(n), `<!-- ${n} --><p>Edition ${edition(n)}`));
  const iso = (n: number) => new Date(day(n) / 1000).toISOString();

  const first = await json(`/api/page?url=${HOME}&show=changes&limit=2`);
  const second = await json(`/api/page?url=${HOME}&show=changes&limit=2&cursor=${first.cursor}`);
  expect([...first.items, ...second.items].map(({ time, lastSeen }) => [time, lastSeen])).toEqual([
    [iso(502), iso(799)],
    [iso(101), iso(501)],
    [iso(0), iso(100)],
  ]);
  expect(second.cursor).toBeUndefined();
  expect((await html(`/page?url=${HOME}`)).match(/class="mark change \w+" style/g)).toHaveLength(3);
  expect(await html(`/diff?url=${HOME}`)).toContain('Earlier change');
  expect(await html(`/diff?url=${HOME}&to=${iso(101)}`)).toContain('Later change');
});

test.each([
  '/overview?',
  '/pages?',
  '/site/ranks?host=site.test',
  '/site/tree?host=site.test',
  '/page?url=site.test',
  '/table/rows?table=webtable',
])('the cursors of %s lead through the whole list', async (list) => {
  const { json } = await example();
  const items = [];
  for (let cursor = ''; cursor !== undefined; ) {
    const page = await json(`/api${list}&limit=1&cursor=${encodeURIComponent(cursor)}`);
    items.push(...page.items);
    cursor = page.cursor;
  }
  expect(items.length).toBeGreaterThan(1);
  expect(items).toEqual((await json(`/api${list}`)).items);
});

test('CSV holds the whole list, and a formula in it is text', async () => {
  const { app, history } = await example();
  for (let n = 0; n < 1100; n++) await history.record(response(`/many/${n}`, day(1), '<a href="/old">x</a>'));
  const lines = async (url: string) => (await (await app.request(url)).text()).trimEnd().split('\r\n');
  const pages = await lines('/pages.csv');
  expect(pages).toHaveLength(1 + 8 + 1100);
  expect(pages.find((line) => line.startsWith(`${HOME},`))).toContain(`,'${TRICK},`);
  expect(new Set(await lines('/site/broken.csv?host=site.test')).size).toBe(1 + 1101 + 2);
});

test.each([
  ['site.test/terms', `/page?url=${HOME}terms`],
  ['site.test', '/pages?under=site.test'],
  ['site.test/docs/', '/pages?under=site.test/docs/'],
  ['never.test/', '/page?url=http://never.test/'],
  ['os.path', '/search?q=os.path'],
  ['sell your data', '/search?q=sell+your+data'],
  ['test', '/search?q=test'],
])('the box takes %s to %s', async (typed, target) => {
  const { app } = await example();
  const answer = await app.request(`/go?q=${encodeURIComponent(typed)}&at=2024`);
  expect(answer.headers.get('location')).toBe(`${target}&at=2024`);
});

test('a page that is only linked to has backlinks and says that it was never fetched', async () => {
  const { html, json } = await example();
  expect(await html('/page?url=http://never.test/')).toContain('never been fetched');
  expect((await json('/api/page/backlinks?url=http://never.test/')).items).toMatchObject([{ text: 'Never' }]);
});

test('each version says when it was last seen', async () => {
  const { json, history } = await example();
  await history.record(response('/old', day(5), '<title>Old</title><p>Soon gone.'));
  expect((await json('/api/page?url=site.test/old')).items).toMatchObject([
    { change: 'gone', lastSeen: '2024-01-20T12:00:00.000Z' },
    { change: 'new', lastSeen: '2024-01-05T12:00:00.000Z' },
  ]);
});
