import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { generate } from 'selfsigned';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { links, redirect, serveWeb, world } from '../../testing/web.ts';
import { AddressGuard, isPrivate } from './addresses.ts';
import { parseRoute, routeFor } from './connect-to.ts';

const resolve = async () => ['127.0.0.1'];

afterEach(() => vi.unstubAllEnvs());

describe('private addresses', () => {
  test.each([
    '10.1.2.3',
    '127.9.9.9',
    '0.0.0.0',
    '169.254.1.1',
    '172.31.0.1',
    '192.168.0.1',
    '100.64.0.1',
    '::',
    '::1',
    'fd00::1',
    'fe80::1',
    '::ffff:10.0.0.1',
    '64:ff9b::a00:1',
    '2002:7f00:1::1',
  ])('%s is one', (address) => {
    expect(isPrivate(address)).toBe(true);
  });

  test.each(['203.0.113.1', '172.32.0.1', '2001:db8::1', '::ffff:203.0.113.1', '64:ff9b::cb00:7101'])(
    '%s is not',
    (address) => {
      expect(isPrivate(address)).toBe(false);
    },
  );

  test('none is reached by a link, an asset or a redirect, by name or by number, unless a seed named it', async () => {
    vi.stubEnv('no_proxy', '*');
    const inner = await serveWeb({ '*': 'secret' });
    const web = await world({});
    const seed = `http://site.test:${web.port}/`;
    const at = (host, path) => `http://${host}:${inner.port}/${path}`;
    web.routes[seed] =
      `${links(at('inner.test', 'a'), at('127.0.0.1', 'b'), at('0x7f000001', 'c'), at('[::ffff:127.0.0.1]', 'd'), at('site.test', 'e'), 'out')}<img src="${at('inner.test', 'f')}">`;
    web.routes[`${seed}out`] = redirect(at('inner.test', 'g'));
    const summary = await web.crawl(
      { scope: 'any', connectTo: [], delayMs: 0 },
      { seeds: [seed], network: { resolve } },
    );
    expect(summary).toMatchObject({ fetched: 2, failed: 0, skipped: { 'private-address': 7 } });
    expect(inner.requests).toEqual([]);
  });

  test("a seed's redirect to one fails the seed", async () => {
    vi.stubEnv('no_proxy', '*');
    const inner = await serveWeb({ '*': 'secret' });
    const web = await world({ '/': redirect(`http://inner.test:${inner.port}/`) });
    const { seedErrors } = await web.crawl(
      { connectTo: [`site.test:80:127.0.0.1:${web.port}`], ignoreRobots: true },
      { network: { resolve } },
    );
    expect([seedErrors[0].message, inner.requests]).toEqual([
      expect.stringMatching(/inner.test is at a private address/),
      [],
    ]);
  });

  test('a seed that was public may not turn private, and a host with both kinds keeps the public ones', async () => {
    const answers = [['203.0.113.1'], ['127.0.0.1'], ['127.0.0.1', '203.0.113.2']];
    const seed = { hostname: 'site.test', port: 443 };
    const guard = new AddressGuard([seed], async () => answers.shift());
    expect(await guard.allowed(seed)).toEqual(['203.0.113.1']);
    await expect(guard.allowed(seed)).rejects.toMatchObject({ code: 'private-address' });
    expect(await guard.allowed(seed)).toEqual(['203.0.113.2']);
  });
});

describe('a proxy', () => {
  async function behindProxy(routes) {
    const proxy = await world(routes);
    for (const name of ['http_proxy', 'npm_config_http_proxy'])
      vi.stubEnv(name, `http://user:word@127.0.0.1:${proxy.port}`);
    for (const name of ['no_proxy', 'NO_PROXY', 'npm_config_no_proxy']) vi.stubEnv(name, '');
    return proxy;
  }

  test('carries requests, but not to a private target', async () => {
    const proxy = await behindProxy({ '/': links('http://inner.test/', 'http://outer.test/'), '*': 'leaf' });
    const unknownHere = async (name) => (name === 'inner.test' ? ['127.0.0.1'] : []);
    const summary = await proxy.crawl(
      { scope: 'any', connectTo: [], delayMs: 0 },
      { network: { resolve: unknownHere } },
    );
    expect([await proxy.stored(), summary.skipped]).toEqual([['/', 'http://outer.test/'], { 'private-address': 1 }]);
    expect(proxy.hits('/')[0].headers['proxy-authorization']).toBe(`Basic ${btoa('user:word')}`);
  });

  test('tunnels requests for https', async () => {
    const { cert, private: key } = await generate([{ name: 'commonName', value: 'site.test' }], {
      algorithm: 'sha256',
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'site.test' }] }],
    });
    const web = await world({ '*': 'leaf' }, { cert, key });
    const targets = new Set();
    const proxy = http.createServer().on('connect', ({ url }, client) => {
      targets.add(url);
      const server = net.connect(web.port, '127.0.0.1').on('error', () => client.destroy());
      client.on('error', () => server.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(server).pipe(client);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    for (const name of ['https_proxy', 'npm_config_https_proxy'])
      vi.stubEnv(name, `http://127.0.0.1:${proxy.address().port}`);
    for (const name of ['no_proxy', 'NO_PROXY', 'npm_config_no_proxy']) vi.stubEnv(name, '');

    const network = { resolve: async () => [], ca: cert };
    await web.crawl({ connectTo: [], delayMs: 0 }, { seeds: ['https://site.test/'], network });

    expect([await web.stored(), [...targets]]).toEqual([['https://site.test/'], ['site.test:443']]);
  });

  test('is passed by for loopback seeds, routes and the hosts of no_proxy', async () => {
    const proxy = await behindProxy({});
    vi.stubEnv('no_proxy', 'direct.test');
    const web = await world({ '*': 'leaf' });
    const seeds = [`http://127.0.0.1:${web.port}/`, 'http://routed.test/', `http://direct.test:${web.port}/`];
    expect(
      (
        await web.crawl(
          { connectTo: [`routed.test::127.0.0.1:${web.port}`], delayMs: 0 },
          { seeds, network: { resolve } },
        )
      ).new,
    ).toBe(3);
    expect(proxy.requests).toEqual([]);
  });
});

describe('routes', () => {
  test.each([
    ['::127.0.0.1:8080', { hostname: '127.0.0.1', port: 8080 }],
    ['SITE.test:80:[::1]:', { hostname: '::1' }],
    ['site.test:443:a:1', undefined],
  ])('%s sends site.test:80 to %j', (text, to) =>
    expect(routeFor([parseRoute(text)], { hostname: 'site.test', port: 80 })).toEqual(to),
  );

  test.each(['127.0.0.1:8080', '::a:99999', '::a b:1'])('%s is refused', (text) =>
    expect(() => parseRoute(text)).toThrow(/HOST:PORT:TOHOST:TOPORT/),
  );
});
