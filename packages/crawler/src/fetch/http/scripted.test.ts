import http2 from 'node:http2';
import { expect, onTestFinished, test } from 'vitest';
import { certificateFor } from '../../testing/certificates.ts';
import { listen } from '../../testing/web.ts';
import { Credentials } from '../credentials.ts';
import { Connections } from './connections.ts';
import { HttpFetcher } from './http-fetcher.ts';

const [APP, API, OTHER] = ['https://app.test', 'https://api.test', 'https://other.test'];

/** Both `APP` and `API` are seeds with a login. Every answer repeats the request. */
async function echoing() {
  const tls = await certificateFor('app.test', 'api.test', 'other.test');
  const port = await listen(
    http2.createSecureServer(tls, async (request, response) => {
      if (request.url === '/never') return;
      const text = JSON.stringify({ ...request.headers, body: String(Buffer.concat(await request.toArray())) });
      response.writeHead(200, { 'content-length': text.length }).end(text);
    }),
  );
  const connections = new Connections([], { ca: tls.cert, env: {} });
  onTestFinished(() => connections.close());
  const credentials = new Credentials([new URL(APP), new URL(API)], {
    headers: { 'x-key': 'secret', cookie: 'a=1; b=1' },
  });
  const fetcher = new HttpFetcher(connections, credentials, new AbortController().signal);
  const fetch = async (url, more, settings = {}) => {
    const scripted = {
      method: 'GET',
      headers: {},
      initiator: APP,
      signal: new AbortController().signal,
      onSend() {},
      ...more,
    };
    return (await fetcher.fetch({ url, settings: { connectTo: [`::127.0.0.1:${port}`], ...settings }, scripted }))
      .result;
  };
  return { fetch, sent: async (url, more) => JSON.parse((await fetch(url, more)).body) };
}

test("a page's method, body, headers and cookies are sent, but not what concerns the connection", async () => {
  const headers = {
    accept: 'text/csv',
    'x-own': '1',
    cookie: 'b=2',
    connection: 'close',
    range: 'bytes=0-1',
    'user-agent': 'Other',
  };
  const sent = await (await echoing()).sent(APP, { method: 'POST', body: Buffer.from('query'), headers });
  expect(sent).toMatchObject({
    ':method': 'POST',
    body: 'query',
    accept: 'text/csv',
    'x-own': '1',
    cookie: 'a=1; b=2',
  });
  expect([sent.range, sent['user-agent']]).toEqual([undefined, expect.stringContaining('Webtable')]);
});

test('a login goes along only between seeds, and never with a preflight', async () => {
  const { sent } = await echoing();
  const keyOf = async (url, more = {}) => (await sent(url, more))['x-key'];
  expect([await keyOf(APP), await keyOf(API)]).toEqual(['secret', 'secret']);
  for (const [url, more] of [
    [OTHER],
    [APP, { initiator: OTHER }],
    [APP, { initiator: 'null' }],
    [API, { method: 'OPTIONS' }],
  ])
    expect(await keyOf(url, more)).toBeUndefined();
});

test('the limit on size holds, and a HEAD has no body whatever length it states', async () => {
  const { fetch } = await echoing();
  expect((await fetch(APP, { method: 'POST' }, { maxBodyBytes: 10 })).code).toBe('too-large');
  expect(await fetch(APP, { method: 'HEAD' }, { maxBodyBytes: 10 })).toMatchObject({
    status: 200,
    body: Buffer.alloc(0),
  });
});

test('a request that the page no longer wants rejects, so that it is not held against the host', async () => {
  const { fetch } = await echoing();
  await expect(fetch(`${APP}/never`, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});
