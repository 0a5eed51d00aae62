import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openOn } from '../../open.ts';
import { refused } from '../../testing/databases.ts';
import { SimulatedDisk } from '../../testing/simulated-disk.ts';

async function start() {
  const disk = new SimulatedDisk();
  const db = await openOn(disk.mount(), '/db', { memtableBytes: 1 });
  const map = await db.keyValue('map');
  // The first new log of an opener takes a change of manifest, which is not what is to fail here.
  await map.set('a', 0).then(() => db.flush());
  await map.set('a', 1);
  return { disk, db, map };
}

test('writes are refused while flushes fail, and go on once they can succeed', async () => {
  const { disk, db, map } = await start();
  disk.beforeWrite = () => Promise.reject(new Error('no room'));
  await map.set('b', 2);
  await refused(map.set('refused', 3), 'IO_FAILED', 'no room');
  disk.beforeWrite = async () => {};
  await map.set('c', 3);
  expect(await map.keys().toArray()).toEqual(['a', 'b', 'c']);
  await db.close();
});

test('a write is not refused for the failure of a flush that began before it', async () => {
  const { disk, db, map } = await start();
  const reached = new Promise((resolve) => {
    disk.beforeWrite = () => new Promise((_, reject) => resolve(reject));
  });
  await map.set('b', 2);
  const fail = await reached;
  disk.beforeWrite = async () => {};
  const waiting = map.set('c', 3);
  await setImmediate().then(() => setImmediate());
  fail(new Error('no room'));
  await waiting;
  expect(await map.keys().toArray()).toEqual(['a', 'b', 'c']);
  await db.close();
});

test('a row that was read during a bulk load outlasts the reuse of memtables', async () => {
  const db = await openOn(new SimulatedDisk().mount(), '/db', { memtableBytes: 10_000 });
  const table = await db.table('t', { f: { value: 'text' } });
  const textOf = (row) => `${row}`.padEnd(1000, '.');
  const kept = [];
  for (let row = 0; row < 100; row++) {
    await table.put(`${row}`, { f: { '': textOf(row) } });
    if (row === 42) kept.push(await table.get('42'));
  }
  expect(kept[0].value('f', '')).toBe(textOf(42));
  for (let row = 0; row < 100; row++) expect(await table.value(`${row}`, 'f', '')).toBe(textOf(row));
  await db.close();
});

test('a flush does not wait while the files of a merge are deleted', async () => {
  const fs = new SimulatedDisk().mount();
  const deleting = [];
  let reach = (_) => {};
  const reached = new Promise((resolve) => {
    reach = resolve;
  });
  const remove = async (name) => {
    if (name.endsWith('.cells') && deleting.length === 0) await new Promise((go) => reach(deleting.push(go)));
    await fs.remove(name);
  };
  const db = await openOn({ ...fs, remove }, '/db', {});
  const map = await db.keyValue('map');
  await map.set('a', 1);
  const compacted = db.compact();
  await reached;
  await map.set('b', 2);
  await db.flush();
  const files = () => fs.list('/db').filter((name) => name.endsWith('.cells'));
  expect(files()).toHaveLength(3);
  deleting[0]();
  await compacted;
  expect(files()).toHaveLength(2);
  await db.close();
});
