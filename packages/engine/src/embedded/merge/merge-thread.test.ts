// These use the build, since a worker thread cannot load the sources.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { check, open } from '../../../dist/index.js';
import { defaults } from '../../limits.ts';
import { closedAfterTest, temporaryDirectory } from '../../testing/databases.ts';
import { times } from '../../testing/random.ts';

const VALUE_BYTES = 100_000;
const ROWS = Math.ceil((1.1 * defaults.inlineMergeBytes) / VALUE_BYTES);
const valueIn = (row) => `${row}`.padEnd(VALUE_BYTES, '.');

/** A table that is too large to compact on this thread, and the workers that start from now on. */
async function largeTable(options) {
  const workers = [];
  const started = (worker) => workers.push(worker);
  process.on('worker', started);
  onTestFinished(() => process.off('worker', started));
  const directory = temporaryDirectory();
  const db = closedAfterTest(await open(directory, options));
  const map = await db.keyValue('map', { value: 'text' });
  for (const half of [0, 1]) {
    for (let row = half; row < ROWS; row += 2) await map.set(`${row}`, valueIn(row));
    await db.flush();
  }
  return { directory, db, map, workers };
}

async function expectCompacted({ directory, map }) {
  expect(await check(directory)).toMatchObject({ files: 1, problems: [] });
  for (const row of times(ROWS)) expect((await map.get(`${row}`)) === valueIn(row)).toBe(true);
}

test('a large compaction runs on a thread, which ends with the database', async () => {
  const table = await largeTable();
  await table.db.compact();
  await expectCompacted(table);
  expect(table.workers.map(({ threadId }) => threadId > 0)).toEqual([true]);
  await table.db.close();
  expect(table.workers[0].threadId).toBe(-1);
});

test('no thread starts for a compaction within inlineMergeBytes', async () => {
  const table = await largeTable({ inlineMergeBytes: 2 * defaults.inlineMergeBytes });
  await table.db.compact();
  await expectCompacted(table);
  expect(table.workers).toEqual([]);
});

test('a compaction whose thread dies is done without it', async () => {
  const table = await largeTable();
  process.once('worker', (worker) => worker.once('online', () => worker.terminate()));
  await table.db.compact();
  await expectCompacted(table);
  expect(table.workers.map(({ threadId }) => threadId)).toEqual([-1]);
});

test('damage that the thread finds is reported with its code and the name of the file', async () => {
  const { directory, db, workers } = await largeTable();
  const file = fs.openSync(path.join(directory, '000001.cells'), 'r+');
  fs.writeSync(file, '!', 5 * VALUE_BYTES);
  fs.closeSync(file);
  await expect(db.compact()).rejects.toMatchObject({
    code: 'CORRUPT',
    message: expect.stringContaining('000001.cells'),
  });
  expect(workers[0].threadId).toBeGreaterThan(0);
  expect(fs.readdirSync(directory).filter((name) => name.endsWith('.cells'))).toHaveLength(2);
});
