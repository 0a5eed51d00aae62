import http2 from 'node:http2';
import tls from 'node:tls';
import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { certificateFor } from '../../testing/certificates.ts';
import { links, listen, world } from '../../testing/web.ts';

const certificate = await certificateFor('site.test');
const SEED = 'https://site.test/';
const HTML = { 'content-type': 'text/html' };

async function crawlerOf(server) {
  const web = await world({});
  const connectTo = [`::127.0.0.1:${await listen(server)}`];
  return { ...web, crawl: () => web.crawl({ connectTo }, { seeds: [SEED], network: { ca: certificate.cert } }) };
}

const serve = (routes, options = {}) =>
  http2.createSecureServer({ ...certificate, ...options }, (request, response) => {
    request.stream?.on('error', () => {});
    (routes[request.url] ?? (() => response.writeHead(404).end()))(response, request);
  });

test('a server that speaks only HTTP/2 is crawled, and then asked whether its pages changed', async () => {
  const large = Buffer.alloc(5_000_000, 'large');
  const { crawl, history, stored } = await crawlerOf(
    serve({
      '/': (response, { headers }) =>
        headers['if-none-match']
          ? response.writeHead(304, { 'content-length': 99 }).end()
          : response
              .writeHead(200, { ...HTML, etag: '"1"', 'content-encoding': 'gzip' })
              .end(zlib.gzipSync(links('moved', 'large', 'last'))),
      '/moved': (response) => response.writeHead(301, { location: Buffer.from('/café').toString('latin1') }).end(),
      '/caf%C3%A9': (response) => response.writeHead(200, HTML).end('leaf'),
      '/large': (response) => response.writeHead(200, { 'content-type': 'image/png' }).end(large),
      '/last': (response, { stream }) => {
        stream.session.close();
        response.writeHead(200, HTML).end('This connection takes no more requests.');
      },
    }),
  );
  expect(await crawl()).toMatchObject({ new: 5, failed: 0 });
  expect(await stored()).toEqual(['', 'caf%C3%A9', 'large', 'last'].map((path) => SEED + path));
  expect(large.equals(await history.pages.body(`${SEED}large`, await history.pages.version(`${SEED}large`)))).toBe(
    true,
  );
  expect(await crawl()).toMatchObject({ unchanged: 5, failed: 0 });
  expect((await history.pages.visits(SEED).toArray()).map(({ status }) => status)).toEqual([304, 200]);
});

test('so is one that hangs up on HTTP/1.1 only after the handshake', async () => {
  const inner = http2.createServer((_, response) => response.writeHead(200, HTML).end('leaf'));
  const server = tls.createServer(certificate, (socket) =>
    socket.on('error', () => {}).alpnProtocol === 'h2' ? inner.emit('connection', socket) : socket.destroy(),
  );
  // Node's server cannot pass over an offer that it does not like, so the first handshake is made with no ALPN at all.
  server.once('secureConnection', () => Object.assign(server, { ALPNProtocols: Buffer.from('\x02h2') }));
  expect(await (await crawlerOf(server)).crawl()).toMatchObject({ new: 1, failed: 0 });
});

test('a server that speaks both is asked in HTTP/1.1', async () => {
  const versions = [];
  const home = (response, { httpVersion }) => response.writeHead(200, HTML).end(`${versions.push(httpVersion)}`);
  await (await crawlerOf(serve({ '/': home }, { allowHTTP1: true }))).crawl();
  expect(versions).toEqual(['1.1']);
});

test.each([
  ['its stream fails', {}, (stream) => stream.destroy(new Error('broken'))],
  ['its stream is cancelled', {}, (stream) => stream.session.destroy(undefined, http2.constants.NGHTTP2_CANCEL)],
  ['its session ends', {}, (stream) => stream.session.destroy()],
  ['its socket closes', {}, (_, socket) => socket.destroy()],
  ['it is short of its length', { 'content-length': 99 }, (stream) => stream.end()],
  ['it is reset short of its length', { 'content-length': 99 }, (stream) => stream.destroy()],
])('a body is cut off if %s', async (_, headers, cut) => {
  let socket: tls.TLSSocket;
  const server = serve({
    '/': (response, { stream }) =>
      response
        .writeHead(200, { ...HTML, ...headers })
        .write('half', () => stream.session.ping(() => cut(stream, socket))),
  }).on('secureConnection', (latest) => {
    socket = latest;
  });
  const { crawl, history } = await crawlerOf(server);
  await crawl();
  expect(await history.pages.visits(SEED).toArray()).toMatchObject([{ error: 'cut-off' }]);
});
