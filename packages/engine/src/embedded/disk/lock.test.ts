import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { open } from '../../index.ts';
import { openForTest, refused, temporaryDirectory } from '../../testing/databases.ts';
import { times } from '../../testing/random.ts';
import { startWriter } from '../../testing/writer-process.ts';
import { LOCK_NAME } from './lock.ts';

const locksIn = (directory) => fs.readdirSync(directory).filter((name) => LOCK_NAME.test(name));

test.each([
  ['a short path', 'db'],
  ['a path too long for a socket', 'long'.repeat(40)],
])('in %s, a second writer is refused until the first closes', async (_, name) => {
  const directory = path.join(temporaryDirectory(), name);
  const first = await openForTest(directory);
  await refused(open(directory), 'LOCKED', directory, `Process ${process.pid}`);
  await first.close();
  expect(locksIn(directory)).toEqual([]);
  expect((await openForTest(directory)).readOnly).toBe(false);
});

test('a writer that comes by a symbolic link meets the same lock', async () => {
  const [directory, link] = [temporaryDirectory(), path.join(temporaryDirectory(), 'link')];
  fs.symlinkSync(directory, link);
  await openForTest(directory);
  await refused(open(link), 'LOCKED');
});

test.each([
  ['refuses a socket', (server) => server.emit('error', Object.assign(new Error('listen'), { code: 'ENOTSUP' }))],
  [
    'keeps a socket as a plain file',
    (server, file) => {
      fs.writeFileSync(file, '');
      server.emit('listening');
    },
  ],
])('a file system that %s is named as the cause, and can still be read', async (_, answer) => {
  const directory = temporaryDirectory();
  await (await open(directory)).close();
  const listen = vi.spyOn(net.Server.prototype, 'listen').mockImplementation(function ({ path: file }) {
    setImmediate(answer, this, file);
    return this;
  });
  onTestFinished(() => listen.mockRestore());
  await refused(
    open(directory),
    'IO_FAILED',
    `file system of ${directory} cannot hold the writer's lock`,
    'local disk',
  );
  expect(locksIn(directory)).toEqual([]);
  expect(await (await openForTest(directory, { readOnly: true })).tables()).toEqual([]);
});

test('of writers that start together, no two get the lock', async () => {
  const directory = temporaryDirectory();
  const results = await Promise.allSettled(times(4, () => openForTest(directory)));
  expect(results.map(({ reason }) => reason?.code ?? 'open').sort()).toEqual(['LOCKED', 'LOCKED', 'LOCKED', 'open']);
});

test('the lock of a killed writer is free, even when its process id has been reused', async () => {
  const directory = temporaryDirectory();
  const writer = startWriter(directory);
  await writer.reach(1);
  await refused(open(directory), 'LOCKED', `Process ${writer.pid}`);
  await writer.kill();
  const [stale] = locksIn(directory);
  fs.renameSync(path.join(directory, stale), path.join(directory, `lock-${process.pid}-00000000`));
  await (await open(directory)).close();
  expect(locksIn(directory)).toEqual([]);
});
