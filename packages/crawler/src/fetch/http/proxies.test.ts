import net from 'node:net';
import { rootCertificates } from 'node:tls';
import v8 from 'node:v8';
import { expect, test } from 'vitest';
import { certificateFor } from '../../testing/certificates.ts';
import { serveHttpProxy, serveSocksProxy, setProxyVariables } from '../../testing/proxies.ts';
import { listen, world } from '../../testing/web.ts';
import { proxyFor } from './proxies.ts';

test.each([
  ['proxy.test:3128', { scheme: 'http', hostname: 'proxy.test', port: 3128 }],
  ['proxy.test', { scheme: 'http', port: 1080 }],
  ['proxy.test:80', { port: 80 }],
  ['http://proxy.test/', { port: 80 }],
  [' HTTPS://Proxy.test ', { scheme: 'https', hostname: 'proxy.test', port: 443 }],
  ['socks5h://[::1]', { scheme: 'socks5h', hostname: '::1', port: 1080 }],
  ['ada:p%40ss:@word@10.0.0.1:8080', { hostname: '10.0.0.1', username: 'ada', password: 'p@ss:@word' }],
])('%j names %j', (value, proxy) => {
  setProxyVariables({ HTTPS_PROXY: value });
  expect(proxyFor(new URL('https://site.test/'))).toMatchObject(proxy);
});

test.each(['ftp://ada:4711@proxy.test', 'http://ada:4711/x@proxy.test:1', 'ada:4711@proxy.test:port', 'http://'])(
  '%j is refused, by the name of its variable',
  (value) => {
    setProxyVariables({ ALL_PROXY: value });
    expect(() => proxyFor(new URL('http://site.test/'))).toThrow(/^The variable ALL_PROXY does not name(?!.*4711)/);
  },
);

test("a scheme's own variable comes before ALL_PROXY, and an empty one is unset", () => {
  setProxyVariables({ http_proxy: 'own:1', https_proxy: '', ALL_PROXY: 'all:1' });
  expect(['http://a.test', 'https://a.test'].map((url) => proxyFor(new URL(url)).hostname)).toEqual(['own', 'all']);
});

test.each([
  ['site.test', 'site.test', true],
  ['site.test', 'www.site.test:8080', true],
  ['site.test', 'website.test', false],
  ['site.test', 'site.test.example', false],
  ['.site.test', 'site.test', true],
  ['*.site.test', 'a.b.site.test', true],
  ['other.test, SITE.test. ,', 'site.test', true],
  ['other.test,', 'site.test', false],
  ['bücher.test', 'www.bücher.test', true],
  ['site.test:8080', 'site.test:8080', true],
  ['site.test:8080', 'site.test', false],
  ['*', '203.0.113.9', true],
  ['203.0.113.0/24', '203.0.113.9', true],
  ['203.0.113.0/29', '203.0.113.9', false],
  ['113.9,203.0.113.9/99', '203.0.113.9', false],
  ['2001:db8::/32', '[2001:db8::1]', true],
  ['[2001:db8::1]:80', '[2001:db8:0::1]', true],
])('NO_PROXY=%j takes in %s: %s', (list, host, direct) => {
  setProxyVariables({ http_proxy: 'proxy.test:1', NO_PROXY: list });
  expect(proxyFor(new URL(`http://${host}/`)) === undefined).toBe(direct);
});

const tls = await certificateFor('site.test');
const SEED = 'https://site.test/';

async function crawlThrough(web, proxy: string, seed = SEED, timeoutMs = 60_000) {
  setProxyVariables({ ALL_PROXY: proxy });
  const network = { resolve: async () => ['203.0.113.7'], ca: tls.cert };
  return web.crawl({ connectTo: [], delayMs: 0, timeoutMs }, { seeds: [seed], network });
}

test.each([
  ['socks4', '203.0.113.7:443'],
  ['socks4a', 'site.test:443'],
  ['socks5', '203.0.113.7:443'],
  ['socks5h', 'site.test:443'],
])('a %s proxy is asked for %s', async (scheme, target) => {
  const web = await world({ '*': 'leaf' }, tls);
  const { port, targets } = await serveSocksProxy({ ports: { 443: web.port } });
  await crawlThrough(web, `${scheme}://127.0.0.1:${port}`);
  expect([await web.stored(), [...targets]]).toEqual([[SEED], [target]]);
});

test.each([
  ['wants a login for a request', serveHttpProxy, '127.0.0.1:PORT', 'http://site.test/', /wants a user name/],
  ['refuses the login for a tunnel', serveHttpProxy, 'ada:guess@127.0.0.1:PORT', SEED, /refused the user name/],
  ['refuses the login for SOCKS', serveSocksProxy, 'socks5h://ada:guess@127.0.0.1:PORT', SEED, /refused the user name/],
  ['is of another kind', serveHttpProxy, 'socks5h://ada:guess@127.0.0.1:PORT', SEED, /invalid socks version/],
  ['does not speak TLS', serveHttpProxy, 'https://ada:guess@127.0.0.1:PORT', SEED, /cannot be reached/],
])('a proxy that %s is named, and no visit is recorded', async (_, serve, value, seed, why) => {
  const web = await world({ '*': 'leaf' });
  const { port } = await serve({ ports: {}, login: 'ada:secret' });
  const summary = await crawlThrough(web, value.replace('PORT', `${port}`), seed);
  expect(summary).toMatchObject({ failed: 0, postponed: 1, seedErrors: [{ message: expect.stringMatching(why) }] });
  expect(summary.seedErrors[0].message).toContain(`The proxy 127.0.0.1:${port} in ALL_PROXY`);
  expect(JSON.stringify(web.events)).not.toContain('guess');
  expect(await web.history.pages.summary(seed)).toBeUndefined();
});

test.each([
  ['http', serveHttpProxy],
  ['socks5h', serveSocksProxy],
  ['socks4a', serveSocksProxy],
])('a site that a proxy of the kind %s cannot reach has a failed visit', async (scheme, serve) => {
  const web = await world({});
  await crawlThrough(web, `${scheme}://127.0.0.1:${(await serve({ ports: {} })).port}`);
  expect(await web.history.pages.visits(SEED).toArray()).toMatchObject([
    { error: 'connection', message: expect.stringContaining('could not reach site.test:443') },
  ]);
});

test.each([
  ['http', 'http://site.test/', (socket) => socket.end('\x05\xff'), 60_000],
  ['http', SEED, (socket) => socket.end('\x05\xff'), 60_000],
  ['socks5h', SEED, () => {}, 200],
])(
  'something else at the address of a proxy of the kind %s is not the fault of %s',
  async (scheme, seed, answer, ms) => {
    const port = await listen(
      net.createServer((socket) => socket.on('error', () => {}).once('data', () => answer(socket))),
    );
    expect(await crawlThrough(await world({}), `${scheme}://127.0.0.1:${port}`, seed, ms)).toMatchObject({
      postponed: 1,
      seedErrors: [{ message: expect.stringContaining('Check its scheme') }],
    });
  },
);

test('options that came from another process bring its proxy and its authorities, for the webhook too', async () => {
  const web = await world({ '*': 'leaf' }, tls);
  const { port, targets } = await serveHttpProxy({ ports: { 443: web.port, 8443: web.port } });
  setProxyVariables({ NO_PROXY: '*' });
  const env = { HTTPS_PROXY: `127.0.0.1:${port}` };
  const webhook = 'https://site.test:8443/hook';
  const crawlWith = (network) => {
    const sent = v8.deserialize(v8.serialize({ seeds: [SEED], schedule: { webhook }, network }));
    return web.crawl(
      { connectTo: [], delayMs: 0 },
      { ...sent, network: { ...sent.network, resolve: async () => ['127.0.0.1'] } },
    );
  };
  expect(await crawlWith({ env, extraCa: tls.cert })).toMatchObject({ new: 1 });
  expect([[...targets], web.hits(webhook).length]).toEqual([['site.test:443', 'site.test:8443'], 1]);
  expect(await crawlWith({ env, ca: rootCertificates[0], extraCa: tls.cert })).toMatchObject({ unchanged: 1 });
  expect(await crawlWith({ env })).toMatchObject({ failed: 1 });
});
