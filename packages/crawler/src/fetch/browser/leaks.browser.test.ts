import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { drawnWeb, executable, scripted, test, wrappedBrowser } from '../../testing/browser.ts';
import { listen, redirect, scratch, serveWeb, typed } from '../../testing/web.ts';

const isShell = executable.includes('headless-shell');

const ice = (server) =>
  `const peer = (window[${JSON.stringify(server)}] = new RTCPeerConnection({ iceServers: [{ urls: '${server}', username: 'u', credential: 'c' }] }));
  peer.createDataChannel(''); peer.setLocalDescription()`;
const add = (name, properties) =>
  `document.body.append(Object.assign(document.createElement('${name}'), ${JSON.stringify(properties)}))`;

/** Scripts that each try one way to the listener at `to`. */
const WAYS = {
  fetch: (to) => `fetch('http://${to}/')`,
  redirect: (to) => `fetch('/hop?${to}')`,
  image: (to) => `new Image().src = 'http://${to}/'`,
  frame: (to) => add('iframe', { src: `http://${to}/` }),
  beacon: (to) => `navigator.sendBeacon('http://${to}/')`,
  'beacon at unload': (to) => `onpagehide = () => navigator.sendBeacon('http://${to}/')`,
  'event source': (to) => `new EventSource('http://${to}/')`,
  WebSocket: (to) => `new WebSocket('ws://${to}/')`,
  WebTransport: (to) => `new WebTransport('https://${to}/')`,
  STUN: (to) => ice(`stun:${to}`),
  TURN: (to) => ice(`turn:${to}?transport=tcp`),
  worker: (to) => `new Worker('/worker.js?${to}')`,
  'shared worker': (to) => `new SharedWorker('/worker.js?${to}')`,
  'service worker': (to) => `navigator.serviceWorker.register('/worker.js?${to}')`,
  prefetch: (to) => add('link', { rel: 'prefetch', href: `http://${to}/` }),
  preconnect: (to) => add('link', { rel: 'preconnect', href: `http://${to}/` }),
  'speculation rules': (to) =>
    add('script', { type: 'speculationrules', text: JSON.stringify({ prefetch: [{ urls: [`http://${to}/`] }] }) }),
  // A download that is redirected becomes a navigation, which would end the page's other attempts.
  download: (to) => `const frame = document.body.appendChild(document.createElement('iframe')).contentDocument;
    Object.assign(frame.createElement('a'), { href: origin + '/hop?${to}', download: 'x' }).click()`,
  popup: (to) => `open('http://${to}/')`,
};

/** A page that tries every way, each to a TCP and a UDP listener of its own. */
async function leakyPage() {
  const heard = new Set();
  let script = '';
  for (const [way, attempt] of Object.entries(WAYS)) {
    const port = await listen(net.createServer((socket) => heard.add(way) && socket.destroy()));
    const udp = dgram.createSocket('udp4', () => heard.add(way)).bind(port, '127.0.0.1');
    await once(udp, 'listening');
    onTestFinished(() => void udp.close());
    script += `try { ${attempt(`127.0.0.1:${port}`)} } catch {}\n`;
  }
  const other = ({ url }) => {
    const [name, to] = url.split('?');
    if (name === '/hop') return redirect(`http://${to}/`);
    return name === '/worker.js'
      ? typed('text/javascript', `fetch('http://${to}/'); new WebSocket('ws://${to}/')`)
      : scripted(`${script} setTimeout(() => (app.className = 'done'), 2000)`);
  };
  return { routes: { '*': other }, heard: () => [...heard].sort() };
}

const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

/** With these, WebRTC works on a machine whose only interface is loopback. */
const LOOPBACK_RTC = ['--allow-loopback-in-peer-connection', '--use-fake-ui-for-media-stream'];

/** Chromium's own check on the local network would hide a leak to loopback, which a public address would not have. */
const withoutLocalCheck = (dropped = 'none', added = '') =>
  wrappedBrowser(`for flag; do shift; case "$flag" in
    ${dropped}) ;;
    --disable-features=*) set -- "$@" "$flag,LocalNetworkAccessChecks" ;;
    *) set -- "$@" "$flag" ;;
  esac; done; set -- "$@" ${LOOPBACK_RTC.join(' ')} ${added}`);

test('the listeners hear every way out of an ordinary browser', async () => {
  const { routes, heard } = await leakyPage();
  const { port } = await serveWeb(routes);
  const context = await chromium.launchPersistentContext(scratch(), {
    executablePath: executable,
    args: [LOOPBACK_ONLY, ...LOOPBACK_RTC],
  });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${port}/`, { waitUntil: 'commit' });
  await page.waitForSelector('.done', { state: 'attached' });
  await page.goto(`http://127.0.0.1:${port}/worker.js`);
  // The headless shell never preconnects. Chromium has speculation rules off here, so the next test shows those.
  const ways = Object.keys(WAYS).filter((way) => way !== (isShell ? 'preconnect' : 'speculation rules'));
  await expect.poll(heard, { timeout: 15_000 }).toEqual(expect.arrayContaining(ways));
});

test('interception alone would let some ways through', async () => {
  const { routes, heard } = await leakyPage();
  const unguarded = withoutLocalCheck('--proxy-*|--host-resolver-*|--disable-quic|*webrtc-ip*', `'${LOOPBACK_ONLY}'`);
  await (await drawnWeb(routes, { executable: unguarded })).draw('http://localhost/', { waitFor: '.done' });
  expect(heard()).toEqual(expect.arrayContaining(['STUN', 'TURN', 'WebSocket', 'WebTransport']));
  if (!isShell) expect(heard()).toContain('speculation rules');
});

test('nothing leaves the browser but through the fetcher, which guards private addresses', async () => {
  const { routes, heard } = await leakyPage();
  const { draw } = await drawnWeb(routes, { executable: withoutLocalCheck() });
  // Service workers and WebTransport need a secure context, which localhost is.
  const { html, requests } = await draw('http://localhost/', { waitFor: '.done' });
  await sleep(1000);
  expect(heard()).toEqual([]);
  expect(html).toContain('class="done"');
  const direct = requests.filter(({ url }) => url.startsWith('http://127.0.0.1'));
  expect(new Set(direct.map(({ result }) => result.code))).toEqual(new Set(['private-address']));
});

// DNS prefetch uses the same resolver. Chromium answers a name under localhost by itself, so the test sends no query.
test('no name resolves, even without the proxy', async () => {
  const resolves = async (dropped, added) => {
    let isHeard = false;
    const port = await listen(net.createServer((socket) => socket.destroy()).on('connection', () => (isHeard = true)));
    const page = scripted(`new WebSocket('ws://socket.localhost:${port}/').onclose = () => (app.className = 'done')`);
    const { draw, browser } = await drawnWeb({ '*': page }, { executable: withoutLocalCheck(dropped, added) });
    await draw('http://localhost/', { waitFor: '.done' });
    await browser.close();
    return isHeard;
  };
  const oneName = "'--host-resolver-rules=MAP socket.localhost 127.0.0.1, MAP * ~NOTFOUND'";
  expect(await resolves('--proxy-*|--host-resolver-*', oneName)).toBe(true);
  expect(await resolves('--proxy-*')).toBe(false);
});

test('a page reads no local file, saves none, and starts no other program', async () => {
  const home = scratch();
  fs.writeFileSync(path.join(home, 'secret.js'), "say('secret')");
  for (const name of ['xdg-open', 'xdg-email'])
    fs.writeFileSync(path.join(home, name), `#!/bin/sh\ntouch '${home}/started'`, { mode: 0o755 });
  const file = `file://${home}/secret.js`;
  const pages = {
    '/file': scripted(
      `fetch('${file}').then(() => say('secret')); location = '${file}'`,
      `<script src="${file}"></script><script src="/to-file"></script><iframe src="${file}"></iframe>`,
    ),
    '/save': scripted(
      "Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(['x'])), download: 'saved' }).click()",
    ),
    '/mail': scripted("location = 'mailto:a@site.test'"),
    '/mail-frame': '<iframe src="mailto:a@site.test"></iframe>',
    '/mail-refresh': '<meta http-equiv="refresh" content="0; url=mailto:a@site.test">',
    '/mail-hop': scripted("location = '/to-mail'"),
    '/mail-from-frame': '<iframe src="http://other.test/"></iframe>',
  };
  const { draw } = await drawnWeb(
    {
      ...pages,
      '/to-file': redirect(file),
      '/to-mail': redirect('mailto:a@site.test'),
      'http://other.test/': scripted("top.location = 'mailto:a@site.test'"),
    },
    { executable: wrappedBrowser(`export HOME='${home}' PATH='${home}':$PATH`) },
  );
  for (const url of Object.keys(pages)) {
    expect((await draw(url)).html, url).not.toContain('[secret]');
    expect(
      fs.readdirSync(home, { recursive: true }).filter((name) => /saved|started/.test(name)),
      url,
    ).toEqual([]);
  }
});
