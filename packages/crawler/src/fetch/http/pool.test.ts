import type { Socket } from 'node:net';
import { expect, test } from 'vitest';
import { defaults, limits } from '../../limits.ts';
import { links, world } from '../../testing/web.ts';

test('requests to a host share a connection', async () => {
  const sockets = new Set();
  const web = await world({
    '*': ({ socket, headers }) => {
      sockets.add(socket);
      return headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: links(...'abcdef') };
    },
  });
  for (const crawls of [1, 2]) {
    await web.crawl({ perHost: 1 });
    expect(sockets.size).toBe(crawls);
  }
});

test('idle connections do not pile up over many hosts', async () => {
  const open = new Set();
  let peak = 0;
  const web = await world({
    '*': ({ socket }) => {
      socket.server.keepAliveTimeout = 60_000;
      if (!open.has(socket)) open.add(socket.once('close', () => open.delete(socket)));
      peak = Math.max(peak, open.size);
      return 'leaf';
    },
  });
  const seeds = Array.from({ length: 500 }, (_, n) => `http://h${n}.test/`);
  expect(await web.crawl({}, { seeds })).toMatchObject({ new: 500, failed: 0 });
  // The server hears of a close a little later.
  expect(peak).toBeLessThanOrEqual(limits.idleConnections + 3 * defaults.concurrency);
});

test('a connection that brings bytes that were not asked for is not used again', async () => {
  let spoilt: Socket;
  const web = await world({
    '/': ({ socket }) => {
      spoilt = socket;
      return links('a');
    },
    '/a': ({ socket }) => ({ status: socket === spoilt ? 400 : 200 }),
  });
  const onEvent = ({ type }) => type === 'visit' && spoilt.writable && spoilt.write('HTTP/1.1 200 OK\r\n');
  await web.crawl({ delayMs: 500 }, { onEvent });
  expect(await web.stored()).toEqual(['/', '/a']);
});
