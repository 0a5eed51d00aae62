// What the bundle could break, tried on the built command.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import http2 from 'node:http2';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { certificateFor } from '../packages/crawler/src/testing/certificates.ts';
import { serveHttpProxy, serveSocksProxy, setProxyVariables } from '../packages/crawler/src/testing/proxies.ts';
import { HOME, listen, scratch, serveWeb } from '../packages/crawler/src/testing/web.ts';
import { terminal } from './command.ts';

const inProject = (file: string): string => fileURLToPath(new URL(`../${file}`, import.meta.url));
const tls = await certificateFor('site.test', 'hooks.test');

function fileIn(directory: string, name: string, contents: string): string {
  fs.writeFileSync(path.join(directory, name), contents);
  return path.join(directory, name);
}

test.each([
  ['', serveHttpProxy, undefined],
  ['http://', serveHttpProxy, undefined],
  ['https://', serveHttpProxy, tls],
  ['socks4a://', serveSocksProxy, undefined],
  ['socks5://', serveSocksProxy, undefined],
  ['socks5h://', serveSocksProxy, undefined],
])('pages and webhooks go through a proxy written as %j', async (scheme, serve, proxyTls) => {
  const posts: string[] = [];
  const plain = await serveWeb({ '/': 'In the clear' });
  const secure = await serveWeb(
    {
      'https://site.test/': 'Under TLS',
      'https://hooks.test/hook': async (request) => `${posts.push(await text(request))}`,
    },
    tls,
  );
  const proxy = await serve({ ports: { 80: plain.port, 443: secure.port }, login: 'ada:p@ss', tls: proxyTls });
  const { cwd, ok } = terminal();
  setProxyVariables({
    ALL_PROXY: `${scheme}ada:p%40ss@127.0.0.1:${proxy.port}`,
    NODE_EXTRA_CA_CERTS: fileIn(cwd, 'ca.pem', tls.cert),
  });

  await ok('crawl', HOME, 'https://site.test/', '--delay', '0', '--webhook', 'https://hooks.test/hook');

  expect([(await ok('cat', HOME)).out, (await ok('cat', 'https://site.test/')).out]).toEqual([
    'In the clear',
    'Under TLS',
  ]);
  expect(posts.map((post) => JSON.parse(post).counts)).toEqual([{ new: 2 }]);
  expect([...proxy.targets].sort()).toEqual(['hooks.test:443', 'site.test:443', 'site.test:80']);
  expect(JSON.stringify([plain.requests, secure.requests])).not.toMatch(/proxy-authorization/i);
});

test('a server that speaks only HTTP/2 is crawled and posted to, through a proxy too', async () => {
  const posts: string[] = [];
  const server = http2.createSecureServer(tls, async (request, response) => {
    if (request.method === 'POST') posts.push(await text(request));
    response.end(`HTTP/${request.httpVersion}`);
  });
  const proxy = await serveHttpProxy({ ports: { 443: await listen(server) } });
  const { cwd, ok } = terminal();
  setProxyVariables({ HTTPS_PROXY: `127.0.0.1:${proxy.port}`, NODE_EXTRA_CA_CERTS: fileIn(cwd, 'ca.pem', tls.cert) });
  await ok('crawl', 'site.test', '--delay', '0', '--webhook', 'https://hooks.test/');
  expect([(await ok('cat', 'site.test')).out, posts.length]).toEqual(['HTTP/2.0', 1]);
});

test.skipIf(process.platform === 'win32').each([
  [1024, 1300, 32],
  [128, 400, 400],
])(
  'with %i file descriptors, all of %i hosts are crawled at a concurrency of %i',
  async (files, hosts, concurrency) => {
    const web = await serveWeb({
      '*': ({ socket }) => {
        socket.server.keepAliveTimeout = 60_000;
        return 'leaf';
      },
    });
    const limited = ['sh', '-c', `ulimit -n ${files} && exec "$@"`, 'sh'];
    const { cwd, json } = terminal({ command: [...limited, process.execPath, inProject('apps/cli/dist/webtable.js')] });
    const seeds = fileIn(cwd, 'seeds.txt', Array.from({ length: hosts }, (_, n) => `http://h${n}.test/`).join('\n'));
    const flags = ['--connect-to', `::127.0.0.1:${web.port}`, '--concurrency', `${concurrency}`];
    expect(await json('crawl', '--seeds', seeds, ...flags)).toMatchObject([{ new: hosts, failedSeeds: [] }]);
  },
);

test('the build refuses an import() that would lose its exports in the bundle', () => {
  const root = scratch();
  const put = (file: string, contents: string): void => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fileIn(root, file, contents);
  };
  put('packages/engine/dist/embedded/merge/merge-worker.js', '');
  put('node_modules/old/index.js', 'exports.Agent = class {};');
  put('apps/cli/src/main.ts', "const { Agent } = await import('old');\nnew Agent();");
  const options = { cwd: path.join(root, 'apps/cli'), encoding: 'utf8' } as const;
  const { status, stderr } = spawnSync(process.execPath, [inProject('apps/cli/bundle.mjs')], options);
  expect([status, stderr]).toEqual([1, expect.stringContaining("src/main.ts has import('old'), which is CommonJS")]);
});
