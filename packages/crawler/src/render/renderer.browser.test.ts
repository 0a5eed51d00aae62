import { expect } from 'vitest';
import { scripted, test } from '../testing/browser.ts';
import { renderedWorld } from '../testing/rendered.ts';
import { HOME, links, prose, redirect, serveWeb, typed } from '../testing/web.ts';

const js = (code) => typed('text/javascript', code);
const text = (body) => typed('text/plain', body);
const SHOW =
  "const show = (url) => fetch(url).then((r) => r.ok ? r.text() : Promise.reject()).then((t) => app.innerHTML = t, () => app.append('Sorry, we could not load this just now'));";
const SHELL = '<div id="app"></div><script src="/app.js"></script>';
const unchanging = (body) => (request) =>
  request.headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body };
const ROUTER = js(`${SHOW} show('/data/' + location.hash.replace(/^#!?\\//, ''))`);

test('routes are pages, drawn from one request for their shell, also when that answers 304', async () => {
  const web = await renderedWorld({
    '/': unchanging(SHELL),
    '/app.js': ROUTER,
    '/data/': text(links('#/fees', '#!/tides', '#top', '#/private')),
    '/data/fees': text('Twelve crowns'),
    '/data/tides': text('High at noon'),
  });
  const settings = { exclude: ['*#/private'] };
  await web.render(settings);
  expect(await web.drawn()).toEqual(['/', '/#!/tides', '/#/fees']);
  expect(await web.stored()).toEqual(expect.arrayContaining(['/app.js', '/data/fees']));
  const [{ loads }] = await web.history.pages.visits(`${HOME}#/fees`).toArray();
  expect(loads).toEqual([`${HOME}app.js`, `${HOME}data/fees`]);
  web.routes['/data/fees'] = text('Twenty crowns');
  expect(await web.render(settings)).toMatchObject({ changed: 1, failed: 0 });
  expect(await web.text('/#/fees')).toBe('Twenty crowns');
  for (const path of ['/', '/app.js', '/data/fees']) expect(web.hits(path)).toHaveLength(2);

  expect(await web.crawl(settings, { rendering: { render: null } })).toMatchObject({ changed: 0, failed: 0, new: 0 });
  expect(await web.text('/#/fees')).toBe('Twenty crowns');
});

test('a seed may name a route, and endless routes stop at the limit on pages', async () => {
  const next =
    "say('<a href=#/' + (Number(location.hash.slice(2)) + 1) + '>next</a>'); app.innerHTML = app.textContent";
  const web = await renderedWorld({ '/': scripted(next) });
  await web.render({ scope: 'page' }, { seeds: [`${HOME}#/7`] });
  expect(await web.drawn()).toEqual(['/', '/#/7']);
  expect((await web.render({ maxPages: 3 })).drawn).toBe(3);
});

test('a script that goes elsewhere is followed as a redirect is, within the scope and robots.txt', async () => {
  const going = (url) => scripted(`location.replace('${url}')`);
  const web = await renderedWorld({
    '/': going('http://www.site.test/en/'),
    'http://www.site.test/en/': links('away', 'hidden', 'old'),
    'http://www.site.test/en/away': going('http://other.test/'),
    'http://www.site.test/en/hidden': going('secret'),
    'http://www.site.test/en/old': going('app#/fees'),
    'http://www.site.test/en/app': scripted('say(location.hash)'),
    'http://www.site.test/robots.txt': text('User-agent: *\nDisallow: /en/secret'),
  });
  expect(await web.render()).toMatchObject({ failedSeeds: [], skipped: { 'out-of-scope': 1, robots: 1 } });
  expect(await web.text('http://www.site.test/en/app#/fees')).toBe('[#/fees]');
  expect(await web.text()).toBe('http://www.site.test/en/');
  expect(web.requests.filter(({ url }) => /other|secret/.test(url))).toEqual([]);
});

test("a page's requests keep to the pace, the exclusions, robots.txt, the limit on size and the login's origin", async () => {
  const asked = ['/a', '/b', '/ads/x', '/private/x', '/large', 'http://other.test/a', 'http://other.test/b'];
  const web = await renderedWorld({
    '/': scripted(
      `for (const url of ${JSON.stringify(asked)}) fetch(url).then((r) => r.text()).then(say, () => {}); say('${prose(1).repeat(3)}')`,
    ),
    '/robots.txt': text('User-agent: *\nDisallow: /private/'),
    '/large': text('x'.repeat(5000)),
    '*': ({ url }) => typed('text/plain', `got ${url}`, { 'access-control-allow-origin': '*' }),
  });
  const settings = { exclude: ['*/ads/*'], maxBodyBytes: 2000, concurrency: 1, perHost: 1, delayMs: 150 };
  const summary = await web.render(settings, { headers: { authorization: 'Bearer key' } });
  expect((await web.text()).match(/got \S{2}|xxxxx/g).sort()).toEqual(['got /a', 'got /a', 'got /b', 'got /b']);
  expect(web.requests.filter(({ url }) => /ads|private/.test(url))).toEqual([]);
  for (const { url, headers } of web.requests) expect('authorization' in headers).toBe(url.startsWith('/'));
  expect(web.peak).toBe(1);
  const own = web.requests.filter(({ url }) => url.startsWith('/'));
  expect(own.at(-1).timeMs - own[0].timeMs).toBeGreaterThan(120 * (own.length - 2));
  expect(summary.drawProblems).toMatchObject([{ url: HOME, message: expect.stringContaining('robots.txt forbids') }]);
});

test('pages that wait for the browser hold no slot that the drawn ones need', async () => {
  const pages = ['/1', '/2', '/3', '/4', '/5', '/6'];
  const web = await renderedWorld({
    '/': links(...pages),
    '/data': text('drawn'),
    '*': scripted(`${SHOW} show('/data')`),
  });
  expect(await web.render({ concurrency: 1 })).toMatchObject({ drawn: 6, failed: 0 });
});

test('a redirect takes a page to no private address that the crawl may not reach', async () => {
  const inner = await serveWeb({ '*': text('private') });
  const web = await renderedWorld({
    '/': scripted("say('drawn'); fetch('/hop')"),
    '/hop': redirect(`http://127.0.0.1:${inner.port}/`),
  });
  await web.render({ connectTo: [`site.test:80:127.0.0.1:${web.port}`] });
  expect([await web.text(), web.hits('/hop').length, inner.requests]).toEqual(['[drawn]', 1, []]);
});

test.each([
  ['its data fails', { '/data/': { status: 500 } }, 'answered 500'],
  ['its script is missing', { '/app.js': { status: 404 } }, 'came out empty'],
  ['its script throws', { '/app.js': js('missing()') }, 'missing is not defined'],
  ['its script spins', { '/app.js': js('for (;;);') }, 'not drawn within'],
])('a page keeps its content, and the visit fails, when %s', async (_, fault, message) => {
  const good = { '/app.js': ROUTER, '/data/': text('We never sell') };
  const web = await renderedWorld({ '/': SHELL, ...good });
  await web.render();
  Object.assign(web.routes, fault);
  const summary = await web.render({ timeoutMs: 8000 });
  expect(summary).toMatchObject({ failed: 1, seedErrors: [{ message: expect.stringContaining(message) }] });
  expect(await web.text()).toBe('We never sell');
  Object.assign(web.routes, good);
  await web.render();
  expect(await web.history.pages.change(HOME, {})).toMatchObject({ change: 'new' });
});

test('a tracker that always fails hides no edit, and data that stays gone is believed in the end', async () => {
  const web = await renderedWorld({ '/': scripted(`${SHOW} show('/data'); fetch('/track')`), '/data': text(prose(1)) });
  await web.render();
  web.routes['/data'] = text('Less');
  expect((await web.render()).changed).toBe(1);
  delete web.routes['/data'];
  for (const failed of [1, 1, 0]) expect((await web.render()).failed).toBe(failed);
  expect(await web.text()).toContain('Sorry');
});

test('late content is waited for, and a page on which it never comes is told of and still followed', async () => {
  const late = "setTimeout(() => app.innerHTML = '<b class=price>12 crowns</b>', 1500)";
  const web = await renderedWorld(
    { '/': scripted("app.innerHTML = '<a href=/late>Late</a>'"), '/late': scripted(late) },
    { waitFor: '.price' },
  );
  const { drawProblems } = await web.render({ timeoutMs: 10_000 });
  expect(drawProblems).toEqual([{ url: HOME, message: 'Nothing on the page matched ".price" in time.' }]);
  expect([await web.drawn(), await web.text('/late')]).toEqual([['/late'], '12 crowns']);
  await expect(web.render({}, { rendering: { waitFor: 'p:first' } })).rejects.toThrow(
    'not a selector that a browser knows',
  );
  expect((await web.history.sites.get(HOME)).settings.waitFor).toBe('.price');
});

test('a crawl that is stopped while it draws stores nothing of that page, and goes on from there', async () => {
  const controller = new AbortController();
  const web = await renderedWorld({ '/': SHELL, '/app.js': ROUTER, '/data/': () => controller.abort() });
  expect(await web.render({}, { signal: controller.signal })).toMatchObject({ stopped: true, failed: 0 });
  web.routes['/data/'] = text('Drawn');
  expect(await web.render()).toMatchObject({ resumed: true, drawn: 1 });
  expect(await web.text()).toBe('Drawn');
});

const TERMS = `${prose(1)} ${prose(2)}`;
const POSTS =
  "const ask = (body) => fetch('/data', { method: 'POST', body }).then((r) => r.ok ? r.text() : 'Oh dear'); ask('terms').then(say).then(() => ask('menu')).then(say)";
const byBody = (terms) => async (request) => (String(await request.toArray()) === 'terms' ? terms : text(TERMS));

test.each([
  ['one of two posts to a URL fails', POSTS, byBody(text('Never')), byBody({ status: 500 }), 'answered 500'],
  [
    'its script goes to an error page',
    "fetch('/data').then((r) => r.ok ? r.text().then(say) : location.replace('/error'))",
    text('Never'),
    { status: 401 },
    'answered 401',
  ],
  [
    'its script goes to a login',
    "fetch('/data').then((r) => r.text()).then((t) => t ? say(t) : location.replace('/login'))",
    text(TERMS),
    text(''),
    'Most of',
  ],
  [
    'it apologises, though no request failed',
    "fetch('/data').then((r) => r.json()).then(say, () => say('Could not load'))",
    text('"Never"'),
    'Maintenance',
    'Could not load',
  ],
  [
    'it stays at "Loading"',
    "app.append('Loading…'); fetch('/data').then((r) => r.text()).then((t) => { if (t) app.textContent = t })",
    text('Never'),
    text(''),
    'still said',
  ],
])('good content stays when %s', async (_, script, good, bad, message) => {
  const web = await renderedWorld({ '/': scripted(script), '/data': good });
  await web.render();
  const before = await web.text();
  web.routes['/data'] = bad;
  expect((await web.render({ timeoutMs: 12_000 })).seedErrors).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
  expect(await web.text()).toBe(before);
});

test.each([
  ['says that it is loading', "app.append('Loading…'); setTimeout(() => app.textContent = '5000', 2000)"],
  ['is marked as busy', "app.append('…'); app.ariaBusy = true; setTimeout(() => app.replaceWith('5000'), 2000)"],
  [
    'counts up',
    'const from = Date.now(); setInterval(() => app.textContent = Math.min(5000, (Date.now() - from) * 3), 30)',
  ],
])('a page is waited for while it %s', async (_, script) => {
  const web = await renderedWorld({ '/': scripted(script) });
  await web.render();
  expect(await web.text()).toBe('5000');
});

test('a page keeps its headers through any number of 304s, and its data keeps one URL', async () => {
  const headers = { etag: '"1"', 'content-security-policy': "script-src 'self'" };
  const web = await renderedWorld({
    '/': (request) =>
      request.headers['if-none-match']
        ? { status: 304 }
        : { headers, body: `${SHELL}<script>app.after('blocked')</script>` },
    '/app.js': js(`${SHOW} show('/data?_=' + Date.now())`),
  });
  for (const fee of ['10', '20', '30']) {
    web.routes['*'] = text(fee);
    await web.render();
    expect(await web.text()).toBe(fee);
  }
  expect(await web.stored()).toEqual(['/', '/app.js', '/data']);
});

test('a route that gives way to another is stored as a way to it', async () => {
  const script =
    "if (location.hash === '#/old') location.hash = '#/fees'; app.innerHTML = location.hash ? 'Twelve' : '<a href=#/old>Old</a>'";
  const web = await renderedWorld({ '/': scripted(script) });
  await web.render();
  expect([await web.text('/#/old'), await web.text('/#/fees')]).toEqual([`${HOME}#/fees`, 'Twelve']);
});
