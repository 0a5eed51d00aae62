import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Fault } from '../faults.ts';
import { ResourceCache } from './resource-cache.ts';

const request = (more = {}) => ({
  url: 'http://cdn.test/a.js',
  type: 'script',
  method: 'GET',
  headers: {},
  initiator: 'http://site.test',
  signal: new AbortController().signal,
  onSend() {},
  ...more,
});

/** Each response has its number for a body. */
function server(headers = {}, status = 200) {
  const fetch = async ({ signal, onSend }) => {
    const body = Buffer.from(String(++fetch.count));
    onSend();
    await sleep(5, undefined, { signal });
    return { status, headers: Object.entries(headers), body };
  };
  fetch.count = 0;
  return fetch;
}

test.each([
  ['a script', {}, {}, 1],
  ['a file that is to be checked again', { 'cache-control': 'no-cache', etag: '"a"' }, {}, 1],
  ['a script for another site', {}, { initiator: 'http://other.test' }, 1],
  ['a script that varies by what is the same', { vary: 'Accept-Encoding' }, {}, 1],
  ['a script that is made anew', { 'cache-control': 'no-cache' }, {}, 2],
  ['a script that may not be stored', { 'cache-control': 'max-age=60, no-store' }, {}, 2],
  ['a private script', { 'cache-control': 'private' }, {}, 2],
  ['a script that sets a cookie', { 'set-cookie': 'a=1' }, {}, 2],
  ['a script that varies by cookie', { vary: 'Cookie' }, {}, 2],
  ['a script that varies by page', { vary: 'Accept, Referer' }, { headers: { referer: 'http://site.test/b' } }, 2],
  ['a script under CORS for another origin', {}, { headers: { origin: 'http://other.test' } }, 2],
  ['data', { 'cache-control': 'max-age=60' }, { type: 'data' }, 2],
  ['a POST', {}, { method: 'POST' }, 2],
])('two pages that ask for %s', async (_, headers, second, fetches) => {
  for (const isTogether of [true, false]) {
    const [cache, fetch] = [new ResourceCache(() => false), server(headers)];
    const first = cache.answer(request(), fetch);
    if (!isTogether) await first;
    expect(String((await cache.answer(request(second), fetch)).body)).toBe(String(fetches));
    expect(String((await first).body)).toBe('1');
  }
});

test('what was fetched with a login, or under other settings, is not shared', async () => {
  const [cache, fetch] = [new ResourceCache(() => true), server()];
  await cache.answer(request(), fetch);
  await cache.answer(request({ initiator: 'http://other.test' }), fetch);
  await cache.answer(request(), fetch, 'other settings');
  expect(fetch.count).toBe(3);
});

test('a cookie is set only for the page that fetched the file', async () => {
  const [cache, fetch] = [
    new ResourceCache(() => false),
    server({ 'cache-control': 'max-age=60', 'set-cookie': 'a=1' }),
  ];
  const answers = await Promise.all([cache.answer(request(), fetch), cache.answer(request(), fetch)]);
  expect(answers.map(({ headers }) => headers.length)).toEqual([2, 1]);
});

test('a failure is not kept', async () => {
  const cache = new ResourceCache(() => false);
  await cache.answer(request(), async () => new Fault('timeout', 'Too slow.'));
  await cache.answer(request(), server({}, 503));
  expect((await cache.answer(request(), server())).status).toBe(200);
});

test('when the page that asked first goes away, one of those that wait asks instead', async () => {
  const [cache, fetch, gone] = [new ResourceCache(() => false), server(), new AbortController()];
  const first = cache.answer(request({ signal: gone.signal }), fetch);
  const others = Promise.all([cache.answer(request(), fetch), cache.answer(request(), fetch)]);
  gone.abort();
  await expect(first).rejects.toThrow();
  expect((await others).map(({ body }) => String(body))).toEqual(['2', '2']);
});

test('the cache forgets what does not fit', async () => {
  const [cache, fetch] = [new ResourceCache(() => false, 2000), server()];
  for (const name of 'abcdefgga') await cache.answer(request({ url: `http://cdn.test/${name}` }), fetch);
  expect(fetch.count).toBe(8);
});
