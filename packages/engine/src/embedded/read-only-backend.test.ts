import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { check } from '../index.ts';
import { answersOf, sampleDatabase } from '../testing/damage.ts';
import { contentsOf, openForTest, refused, take, temporaryDirectory } from '../testing/databases.ts';
import { openLedger, readSteps } from '../testing/ledger.mjs';
import { times } from '../testing/random.ts';
import { startWriter } from '../testing/writer-process.ts';

const sortedFilesIn = (directory) => fs.readdirSync(directory).filter((name) => name.endsWith('.cells'));

async function besideWriter(memtableBytes) {
  const directory = temporaryDirectory();
  const writer = startWriter(directory, memtableBytes);
  await writer.reach(20);
  const db = await openForTest(directory, { readOnly: true, cacheBytes: 0 });
  return { directory, writer, db, ledger: await openLedger(db) };
}

async function expectCurrent(ledger, { acknowledged }) {
  const steps = await readSteps(ledger);
  expect(steps).toEqual(times(Math.max(acknowledged, steps.length), (index) => index + 1));
}

test('a reader changes no file', async () => {
  const directory = await sampleDatabase();
  const before = contentsOf(directory);
  await answersOf(directory);
  expect(contentsOf(directory)).toEqual(before);
});

test('readers and check stay correct while another process writes and compacts', async () => {
  const { directory, writer, ledger } = await besideWriter(4096);
  for (const _ of times(10)) {
    await writer.reach(writer.acknowledged + 15);
    await expectCurrent(ledger, writer);
    await expectCurrent(await openLedger(await openForTest(directory, { readOnly: true })), writer);
    expect((await check(directory)).problems).toEqual([]);
  }
});

test("a reader's snapshot outlives the files that another process deletes", async () => {
  const { directory, writer, db, ledger } = await besideWriter(4096);
  const snapshot = db.snapshot();
  const files = sortedFilesIn(directory);
  const read = () => snapshot.of(ledger.journal).scan().map(JSON.stringify).toArray();
  const before = await read();
  expect(files).not.toEqual([]);
  while (sortedFilesIn(directory).some((name) => files.includes(name))) await writer.reach(writer.acknowledged + 50);
  await expectCurrent(ledger, writer);
  expect(await read()).toEqual(before);
});

test('a reader follows the database through the death of one writer and the recovery of the next', async () => {
  const { directory, writer, ledger } = await besideWriter(1e6);
  await writer.kill();
  await expectCurrent(ledger, writer);
  const next = startWriter(directory);
  await next.reach(writer.acknowledged + 30);
  await expectCurrent(ledger, next);
});

test('a reader sees tables come and go', async () => {
  const directory = temporaryDirectory();
  const writer = await openForTest(directory);
  const reader = await openForTest(directory, { readOnly: true });
  await (await writer.keyValue('map')).set('a', 1);
  const map = await reader.keyValue('map');
  expect(await map.get('a')).toBe(1);
  await writer.dropTable('map');
  await refused(map.get('a'), 'NOT_FOUND');
});

test("a reader's watcher follows a flush, and is told when a log went before it was read", async () => {
  const directory = temporaryDirectory();
  const writer = await openForTest(directory);
  const map = await writer.keyValue('map');
  const watcher = (await (await openForTest(directory, { readOnly: true })).keyValue('map')).table.watch();
  await map.set('a', 1);
  await writer.flush();
  await map.set('b', 2);
  expect(await take(watcher, 2)).toMatchObject([{ row: 'a' }, { row: 'b' }]);
  watcher.close();

  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const late = (await (await openForTest(directory, { readOnly: true })).keyValue('map')).table.watch();
  for (const key of ['c', 'd']) await map.set(key, 3).then(() => writer.flush());
  vi.runOnlyPendingTimers();
  expect(await take(late, 1)).toMatchObject([{ row: 'c' }]);
  await refused(late.next(), 'WATCH_LAGGED');
});
