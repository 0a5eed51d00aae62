import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { limits } from './limits.ts';
import { day, HOME, newHistory, response } from './testing/histories.ts';
import { postChanges } from './webhook.ts';

/** A webhook that answers with each status in turn. With 0 it drops the connection. */
async function receiver(...statuses: number[]) {
  const posts: { path?: string; authorization?: string; body: string }[] = [];
  const server = createServer(async (request, answer) => {
    posts.push({ path: request.url, authorization: request.headers.authorization, body: await text(request) });
    const status = statuses.shift() ?? 200;
    if (status === 0) request.socket.destroy();
    else answer.writeHead(status, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { posts, url: `http://ada:p%40ss@127.0.0.1:${(server.address() as AddressInfo).port}/secret` };
}

async function edited() {
  const history = await newHistory();
  await history.record(response('terms', day(1), 'We never sell.'));
  await history.record(response('terms', day(2), 'We sell.'));
  await history.record(response('http://other.test/', day(2), 'Elsewhere'));
  return history;
}

const OPTIONS = { since: day(2), under: [{ prefix: 'test.site:' }], retryMs: 1 };

test('a webhook gets the changes of its site since the time given, with their diffs', async () => {
  const { url, posts } = await receiver();
  await postChanges(await edited(), url, OPTIONS);
  expect(posts).toMatchObject([{ path: '/secret', authorization: `Basic ${btoa('ada:p@ss')}` }]);
  expect(JSON.parse(posts[0]?.body as string)).toMatchObject({
    counts: { changed: 1 },
    omitted: 0,
    changes: [
      {
        url: `${HOME}terms`,
        kind: 'changed',
        part: 'text',
        lastSeen: '2024-01-01T12:00:00.000Z',
        diff: expect.stringContaining('-We never sell.\n+We sell.'),
      },
    ],
  });
});

test.each([
  ['title', '<title>v#</title>Text', 'text/html', /\n-v1\n\+v2$/],
  ['links', '<a href="v#">Go</a>', 'text/html', /\n-http:.*v1\n\+http:.*v2$/],
  ['images', 'Text<img src="v#">', 'text/html', /\n-http:.*v1\n\+http:.*v2$/],
  ['bytes', 'v#', 'application/msword', /\n-2 bytes, sha256:\w+\n\+2 bytes, sha256:\w+$/],
])('a change to the %s alone has a diff of that', async (part, body, type, diff) => {
  const history = await newHistory();
  for (const n of [1, 2])
    await history.record(response('a', day(n), body.replace('#', `${n}`), 200, { 'content-type': type }));
  const { url, posts } = await receiver();
  await postChanges(history, url, OPTIONS);
  expect(JSON.parse(posts[0]?.body as string).changes).toMatchObject([{ part, diff: expect.stringMatching(diff) }]);
});

test('nothing is posted when nothing changed', async () => {
  const { url, posts } = await receiver();
  await postChanges(await edited(), url, { since: day(3) });
  expect(posts).toEqual([]);
});

test('a failure that may pass is tried again', async () => {
  const { url, posts } = await receiver(0, 503);
  await postChanges(await edited(), url, OPTIONS);
  expect(posts).toHaveLength(3);
});

test.each([
  [[307], 'answered 307, and redirects are not followed.'],
  [[404], 'answered 404.'],
  [[500, 429, 502], 'answered 502.'],
  [[0, 0, 0], 'could not be reached'],
])('after %j it gives up, in a sentence without the secret', async (statuses, why) => {
  const { url, posts } = await receiver(...statuses);
  const error = await postChanges(await edited(), url, OPTIONS).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'IO_FAILED', message: expect.stringContaining(why) });
  expect(error.message).not.toMatch(/secret|ada/);
  expect(posts).toHaveLength(statuses.length);
});

test('a message stays within its size, and counts what it leaves out', async () => {
  const history = await newHistory();
  for (let page = 0; page < 60; page++)
    for (const n of [1, 2]) await history.record(response(`p${page}`, day(n), `edition${n} `.repeat(5000)));
  const { url, posts } = await receiver();
  await postChanges(history, url, OPTIONS);
  const body = posts[0]?.body as string;
  const { changes, omitted } = JSON.parse(body);
  expect(body.length).toBeLessThan(limits.webhookBytes + 1000);
  expect([omitted > 0, changes.length + omitted, changes[0].diffCut]).toEqual([true, 60, true]);
});
