import { expect, test } from 'vitest';
import { openOn } from '../open.ts';
import { refused } from '../testing/databases.ts';
import { isManifest, SimulatedDisk } from '../testing/simulated-disk.ts';

/** What a power loss can leave: a log that is sealed, and no entry in the directory for the one after it. */
async function diskWithoutNextLog(seed) {
  const disk = new SimulatedDisk(seed);
  const map = await (await openOn(disk.mount(), '/db', { memtableBytes: 1 })).keyValue('map');
  await map.set('synced', 1, { sync: true });
  disk.beforeWrite = (bytes) => isManifest(bytes) || new Promise(() => {});
  await map.set('in the next log', 2);
  disk.kill();
  disk.beforeWrite = async () => {};
  await disk.mount().remove('/db/000002.log');
  return disk;
}

test('an emptied log is noticed by the synced write in the next one, though its flush never ended', async () => {
  const disk = new SimulatedDisk();
  await (await openOn(disk.mount(), '/db')).close();
  const map = await (await openOn(disk.mount(), '/db', { memtableBytes: 1 })).keyValue('map');
  disk.beforeWrite = (bytes) => isManifest(bytes) || new Promise(() => {});
  for (const key of ['a', 'b']) await map.set(key, 1, { sync: true });
  disk.kill();
  disk.mount().open('/db/000001.log', 'write').truncate(0);
  await refused(openOn(disk.mount(), '/db'), 'CORRUPT', '000001.log');
});

test('a crash at any point of recovering a sealed log whose successor was lost leaves a database that opens', async () => {
  let at = 0;
  for (let struck = true; struck; ) {
    const disk = await diskWithoutNextLog(++at);
    disk.plan('torn write', at);
    await openOn(disk.mount(), '/db').then(
      (db) => db.close(),
      (error) => expect(error.code).toBe('IO_FAILED'),
    );
    struck = disk.struck;
    disk.plan();
    await using db = await openOn(disk.mount(), '/db');
    expect(await (await db.keyValue('map')).keys().toArray()).toEqual(['synced']);
  }
  expect(at).toBeGreaterThan(10);
});
