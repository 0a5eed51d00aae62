import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { codesOf, drawnWeb, scripted, test } from '../../testing/browser.ts';
import { HOME, prose, redirect, short, typed } from '../../testing/web.ts';

const js = (source, headers = {}) => typed('text/javascript', source, headers);
const show = (request) => `${request}.then((response) => response.text()).then(say, () => say('failed'));`;
const echo = async (request) => typed('text/plain', `${request.method} ${Buffer.concat(await request.toArray())}`);

test('a page is drawn from its scripts and data, and its requests are listed', async () => {
  const { draw, hits } = await drawnWeb({
    '/': scripted('', '<link rel="stylesheet" href="/a.css"><p>café</p><script defer src="/moved.js"></script>'),
    '/a.css': typed('text/css', 'p { color: red }'),
    '/moved.js': redirect('/a.js'),
    '/a.js': js(
      gzipSync(
        `say(location.hash); say(navigator.userAgent); ${show("fetch('/data', { method: 'POST', body: 'query' })")}`,
      ),
      {
        'content-encoding': 'gzip',
      },
    ),
    '/data': echo,
  });
  const { html, url, requests, problems } = await draw('/#/fees', { userAgent: 'Heron/1' });
  expect(html).toContain('[#/fees][Heron/1][POST query]</div>');
  expect(html).toContain('café');
  expect([url, problems, hits('/').length]).toEqual([`${HOME}#/fees`, [], 1]);
  expect(requests.map(({ type, url, result }) => `${type} ${short(url)} ${result.status}`).sort()).toEqual([
    'data /data 200',
    'script /a.js 200',
    'script /moved.js 302',
    'style /a.css 200',
  ]);
});

test('the drawing follows a script to another route or page, unless that is refused', async () => {
  const { draw } = await drawnWeb({
    '/route': scripted("history.pushState(0, '', '/deep/er#/x')"),
    '/away': scripted("say('left'); setTimeout(() => location.assign('/hop'), 50)"),
    '/hop': redirect('http://other.test/there'),
    'http://other.test/there': scripted("say('arrived')"),
  });
  const routed = await draw('/route');
  expect(routed.url).toBe(`${HOME}deep/er#/x`);
  expect(routed.html).toContain(`<base href="${HOME}deep/er">`);
  expect(await draw('/away')).toMatchObject({
    url: 'http://other.test/there',
    html: expect.stringContaining('[arrived]'),
  });
  const refused = await draw('/away', { answer: async () => undefined });
  expect([refused.url, codesOf(refused)]).toEqual([`${HOME}away`, ['navigation-failed']]);
  expect(refused.html).toContain('[left]');
});

test('a script or data that fails is reported, and so is an error', async () => {
  const { draw } = await drawnWeb({
    '/': scripted("fetch('/data'); missing()", '<script src="/gone.js"></script>'),
    '/data': { status: 599 },
  });
  expect((await draw()).problems).toMatchObject([
    { code: 'script-failed', url: `${HOME}gone.js`, message: `${HOME}gone.js did not load. The server answered 404.` },
    { code: 'data-failed', url: `${HOME}data`, message: `${HOME}data did not load. The server answered 599.` },
    { code: 'script-error', message: 'A script failed with "ReferenceError: missing is not defined".' },
  ]);
});

test('a selector is waited for, and one that never matches or is not valid is reported', async () => {
  const { draw } = await drawnWeb({ '/': scripted("setTimeout(() => (app.innerHTML = '<b>late</b>'), 1500)") });
  expect((await draw('/', { waitFor: '#app b' })).html).toContain('<b>late</b>');
  expect(codesOf(await draw('/', { waitFor: 'i', timeoutMs: 8000 }))).toEqual(['wait-for']);
  await expect(draw('/', { waitFor: 'b[' })).rejects.toThrow('"b[" is not a CSS selector');
});

test('a clock, a poll and a long poll do not keep a page from settling, and the long poll is dropped', async () => {
  let isDropped = false;
  const { draw } = await drawnWeb({
    '/': scripted(
      "fetch('/long'); setInterval(() => { app.textContent = Date.now(); fetch('/poll?_=' + Date.now()) }, 100)",
      prose(1) + prose(2) + prose(3),
    ),
    '/long': (_, response) => void response.on('close', () => (isDropped = true)),
    '*': typed('text/plain', ''),
  });
  expect(codesOf(await draw())).toEqual(['data-unanswered']);
  await expect.poll(() => isDropped).toBe(true);
});

test('an empty page waits for slow data', async () => {
  const { draw } = await drawnWeb({ '/': scripted(show("fetch('/slow')")), '/slow': () => sleep(4000, 'at last') });
  expect((await draw()).html).toContain('[at last]');
});

test('the time that a request waits for its turn is not counted against the page', async () => {
  const { draw } = await drawnWeb({ '/': scripted(show("fetch('/data')"), prose(1) + prose(2) + prose(3)) });
  const answer = async ({ onSend }) => {
    await sleep(6000);
    onSend();
    return { status: 200, headers: [], body: Buffer.from('in turn') };
  };
  expect((await draw('/', { answer, timeoutMs: 5000 })).html).toContain('[in turn]');
});

test('workers and frames from other sites have their requests answered', async () => {
  const { draw } = await drawnWeb({
    '/': scripted(
      "onmessage = new Worker('/worker.js').onmessage = ({ data }) => { say(data); if (app.childNodes.length > 1) app.className = 'done' }",
      '<iframe src="http://other.test/frame"></iframe>',
    ),
    '/worker.js': js("fetch('/one').then((response) => response.text()).then(postMessage)"),
    'http://other.test/frame': scripted(
      "fetch('/two').then(async (response) => parent.postMessage(await response.text(), '*'))",
    ),
    '/one': 'from the worker',
    'http://other.test/two': 'from the frame',
  });
  const { html } = await draw('/', { waitFor: '.done' });
  expect(html).toContain('[from the worker]');
  expect(html).toContain('[from the frame]');
});

test('a page reads from another origin only what CORS allows', async () => {
  const allowed = { 'access-control-allow-origin': 'http://site.test', 'access-control-allow-headers': 'x-key' };
  const withKey = "{ method: 'POST', headers: { 'x-key': 'k' } }";
  const { draw, hits } = await drawnWeb({
    '/closed': scripted(show("fetch('http://other.test/closed')")),
    '/hidden': scripted(show("fetch('/hop')")),
    '/unasked': scripted(show(`fetch('http://other.test/strict', ${withKey})`)),
    '/open': scripted(show(`fetch('http://other.test/open', ${withKey})`)),
    '/hop': redirect('http://other.test/closed'),
    'http://other.test/closed': 'secret',
    'http://other.test/strict': 'secret',
    'http://other.test/open': ({ method, headers }) => typed('text/plain', `${method} ${headers['x-key']}`, allowed),
  });
  for (const path of ['/closed', '/hidden', '/unasked']) expect((await draw(path)).html).toContain('[failed]');
  expect(hits('http://other.test/strict').map(({ headers }) => headers['access-control-request-method'])).toEqual([
    'POST',
  ]);
  expect((await draw('/open')).html).toContain('[POST k]');
});

test("a login goes only to the seed's origin, and only from that origin's own pages", async () => {
  const { draw, requests } = await drawnWeb(
    {
      '/': scripted(
        "document.cookie = 'theme=dark'; fetch('/own'); fetch('http://other.test/out')",
        '<meta name="referrer" content="no-referrer"><iframe src="http://other.test/frame"></iframe>',
      ),
      'http://other.test/frame': scripted(
        `fetch('${HOME}forged', { method: 'POST' })`,
        `<script src="${HOME}included"></script><iframe src="${HOME}framed"></iframe>`,
      ),
      '*': typed('text/plain', ''),
    },
    { login: { headers: { authorization: 'Bearer key', cookie: 'session=1' } } },
  );
  await draw();
  const withLogin = requests.filter(({ headers }) => headers.authorization || headers.cookie?.includes('session'));
  expect(requests).toHaveLength(7);
  expect(withLogin.map(({ url, headers }) => `${url} ${headers.cookie}`)).toEqual([
    '/ session=1',
    '/own session=1; theme=dark',
  ]);
});

test('a page cannot change or delete by PUT, PATCH or DELETE', async () => {
  const { draw, hits } = await drawnWeb({
    '/': scripted("for (const method of ['PUT', 'PATCH', 'DELETE']) fetch('/thing', { method })"),
  });
  expect((await draw()).requests.map(({ result }) => result)).toEqual(['refused', 'refused', 'refused']);
  expect(hits('/thing')).toEqual([]);
});

test("nothing that one page stores is there for the next, nor are a third party's cookies", async () => {
  const { draw, hits } = await drawnWeb({
    '/': scripted(
      "say(localStorage.seen + ' ' + document.cookie); localStorage.seen = 1; document.cookie = 'seen=1'",
      '<img src="http://other.test/pixel">',
    ),
    'http://other.test/pixel': typed('image/gif', '', { 'set-cookie': 'tracked=1' }),
  });
  for (const _ of [1, 2]) expect((await draw()).html).toContain('[undefined ]');
  expect(hits('http://other.test/pixel').map(({ headers }) => headers.cookie)).toEqual([undefined, undefined]);
});

test('a screenshot is a PNG of the whole page, up to a limit', async () => {
  const tall = (height) => `<!doctype html><body style="margin: 0; height: ${height}px"><input autofocus>`;
  const { draw } = await drawnWeb({ '/': tall(2000), '/endless': tall(1_000_000) });
  const sizeOf = (png) => [png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)];
  const { screenshot } = await draw('/', { screenshot: true });
  expect(sizeOf(screenshot)).toEqual(['PNG', 1280, 2000]);
  expect((await draw('/', { screenshot: true })).screenshot.equals(screenshot)).toBe(true);
  const cut = await draw('/endless', { screenshot: true });
  expect(sizeOf(cut.screenshot)).toEqual(['PNG', 1280, 16_000]);
  expect(codesOf(cut)).toContain('screenshot-cut');
});
