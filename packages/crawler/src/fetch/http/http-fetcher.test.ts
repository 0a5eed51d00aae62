import zlib from 'node:zlib';
import { generate } from 'selfsigned';
import { describe, expect, test } from 'vitest';
import { HOME, links, redirect, typed, world } from '../../testing/web.ts';

const TEXT = '<p>The page</p>';
const encoded = (encoding, body) => typed('text/html', body, { 'content-encoding': encoding });

const streaming = (chunk, everyMs) => (_, response) => {
  response.writeHead(200);
  const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), everyMs);
  response.on('close', () => clearInterval(timer));
};

test.each([
  ['gzip', encoded('GZIP', zlib.gzipSync(TEXT))],
  ['gzip without its trailer', encoded('gzip', zlib.gzipSync(TEXT).subarray(0, -8))],
  ['deflate', encoded('deflate', zlib.deflateSync(TEXT))],
  ['raw deflate', encoded('deflate', zlib.deflateRawSync(TEXT))],
  ['brotli', encoded('br', zlib.brotliCompressSync(TEXT))],
  ['two encodings', encoded('gzip, br', zlib.brotliCompressSync(zlib.gzipSync(TEXT)))],
  ['an encoding on each of two lines', encoded(['gzip', 'br'], zlib.brotliCompressSync(zlib.gzipSync(TEXT)))],
  ['gzip as a transfer coding', typed('text/html', zlib.gzipSync(TEXT), { 'transfer-encoding': 'gzip, chunked' })],
  [
    'an unasked 100 Continue and other interim heads',
    (_, response) => {
      response.writeContinue();
      response.writeEarlyHints({ link: '</a.css>; rel=preload' });
      response.writeContinue();
      return TEXT;
    },
  ],
  [
    'bytes beyond its length',
    ({ socket }) => void socket.write(`HTTP/1.1 200 OK\r\nContent-Length: ${TEXT.length}\r\n\r\n${TEXT}and more`),
  ],
  ['a charset given as an encoding', encoded('utf-8', TEXT)],
  ['100 KB of headers', typed('text/html', TEXT, { 'x-padding': 'x'.repeat(100_000) })],
  ['no length', ({ socket }) => void socket.end(`HTTP/1.0 200 OK\r\n\r\n${TEXT}`)],
])('a response with %s is a page', async (_, route) => {
  const { crawl, history } = await world({ '/': route });
  await crawl();
  expect((await history.pages.body(HOME, await history.pages.requireVersion(HOME))).toString()).toBe(TEXT);
});

test.each([
  ['a slow drip', streaming('x', 50), 'timeout'],
  ['no answer', () => {}, 'timeout'],
  ['an endless body', streaming(Buffer.alloc(1_000_000), 1), 'too-large'],
  [
    'a declared length past the limit',
    (_, response) => void response.writeHead(200, { 'content-length': 1e12 }).write('x'),
    'too-large',
  ],
  [
    'a compression bomb',
    encoded('gzip, gzip', zlib.gzipSync(Buffer.concat(Array(1000).fill(zlib.gzipSync(Buffer.alloc(5_000_000)))))),
    'too-large',
  ],
  [
    'a body short of its length',
    ({ socket }) => void socket.end('HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf'),
    'cut-off',
  ],
  [
    'a body short of its length, and a closing connection',
    ({ socket }) => void socket.end('HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 99\r\n\r\nhalf'),
    'cut-off',
  ],
  [
    'a body without its last chunk',
    ({ socket }) => void socket.end('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n'),
    'cut-off',
  ],
  [
    'a body without its last chunk, and a closing connection',
    ({ socket }) =>
      void socket.end('HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n'),
    'cut-off',
  ],
  [
    'gzip that is cut off',
    (request, response) =>
      void response
        .writeHead(200, { 'content-encoding': 'gzip', 'content-length': 999 })
        .write(zlib.gzipSync(TEXT).subarray(0, 20), () => request.socket.destroy()),
    'cut-off',
  ],
  ['text that claims to be gzip', encoded('gzip', TEXT), 'encoding'],
  ['a reset', ({ socket }) => void socket.destroy(), 'connection'],
  [
    'an unasked change of protocol',
    ({ socket }) => void socket.write('HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n'),
    'connection',
  ],
  ['something other than HTTP', ({ socket }) => void socket.end('SSH-2.0-OpenSSH\r\n'), 'protocol'],
  [
    'two lengths',
    ({ socket }) => void socket.end('HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab'),
    'protocol',
  ],
  ['huge headers', typed('text/html', TEXT, { 'x-padding': 'x'.repeat(300_000) }), 'protocol'],
])('%s costs one URL, and never replaces its content', async (_, route, error) => {
  const { crawl, history, routes } = await world({ '/': links('bad', 'fine'), '*': TEXT });
  await crawl();
  routes['/bad'] = route;
  const summary = await crawl({ timeoutMs: error === 'timeout' ? 1000 : 60_000, maxBodyBytes: 6_000_000 });
  expect(summary).toMatchObject({ failed: 1, unchanged: 2, tooLarge: error === 'too-large' ? [`${HOME}bad`] : [] });
  expect(await history.pages.visits(`${HOME}bad`).toArray()).toMatchObject([{ error }, { status: 200 }]);
  expect(await history.pages.versions(`${HOME}bad`).toArray()).toHaveLength(1);
});

test('more large bodies than fit in memory at once are all stored', async () => {
  const web = await world({ '/': links(...'abcdef'), '*': typed('application/zip', Buffer.alloc(5_000_000, 'z')) });
  expect(await web.crawl()).toMatchObject({ new: 7, failed: 0 });
});

test('a body is read by what it is, when its type is missing or wrong', async () => {
  const web = await world({ '/': typed('', `<html>${links('gif')}`), '/gif': `GIF89a${links('no')}` });
  await web.crawl();
  expect(web.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/', '/gif']);
});

test('a Location in raw UTF-8 or Latin-1 is followed as its bytes', async () => {
  const web = await world({
    '/': links('a', 'b'),
    '/a': redirect(Buffer.from('/café').toString('latin1')),
    '/b': redirect('/caf\xe9'),
    '*': 'leaf',
  });
  await web.crawl();
  expect(await web.stored()).toEqual(['/', '/caf%C3%A9', '/caf%E9']);
});

describe('HTTPS', async () => {
  const options = { keyType: 'ec', algorithm: 'sha256' };
  const authority = await generate([{ name: 'commonName', value: 'Test authority' }], {
    ...options,
    extensions: [{ name: 'basicConstraints', cA: true }],
  });
  const issue = async (value, more) => {
    const extensions = [{ name: 'subjectAltName', altNames: [{ type: 2, value }] }];
    const { cert, private: key } = await generate([{ name: 'commonName', value }], {
      ...options,
      extensions,
      ca: { key: authority.private, cert: authority.cert },
      ...more,
    });
    return { cert, key };
  };
  const crawlWith = async (tls) =>
    (await world({ '*': 'leaf' }, tls)).crawl({}, { seeds: ['site.test'], network: { ca: authority.cert } });

  test('a seed without a scheme is fetched over it', async () => {
    expect(await crawlWith(await issue('site.test'))).toMatchObject({ new: 1, failedSeeds: [] });
  });

  test.each([
    ['another name', () => issue('other.test'), /does not match/],
    [
      'an expired certificate',
      () => issue('site.test', { notBeforeDate: new Date(1e12), notAfterDate: new Date(1.1e12) }),
      /expired/,
    ],
    ['an unknown authority', () => issue('site.test', { ca: undefined }), /self.signed/],
    ['plain HTTP', () => undefined, /try http:/],
  ])('%s fails the seed, and says so', async (_, tls, message) => {
    expect(await crawlWith(await tls())).toMatchObject({
      fetched: 0,
      seedErrors: [{ url: 'https://site.test/', message: expect.stringMatching(message) }],
    });
  });
});

test('a 304 may state the length of the body that it leaves out', async () => {
  const { crawl } = await world({
    '/': ({ headers }) => ({
      status: headers['if-none-match'] ? 304 : 200,
      headers: { etag: '"1"', 'content-length': TEXT.length },
      body: TEXT,
    }),
  });
  await crawl();
  expect(await crawl()).toMatchObject({ unchanged: 1, failed: 0 });
});

test("a page that comes back is not asked for by its error page's date", async () => {
  const web = await world({ '/': { status: 404, headers: { 'last-modified': 'Mon, 01 Jan 2024 00:00:00 GMT' } } });
  await web.crawl();
  web.routes['/'] = ({ headers }) => (headers['if-modified-since'] ? { status: 304 } : TEXT);
  await web.crawl();
  expect(await web.stored()).toEqual(['/']);
});
