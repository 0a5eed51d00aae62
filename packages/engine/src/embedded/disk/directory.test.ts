import { expect, test, vi } from 'vitest';
import { openOn } from '../../open.ts';
import { closedAfterTest, refused } from '../../testing/databases.ts';
import { SimulatedDisk } from '../../testing/simulated-disk.ts';

vi.mock('../../limits.ts', async (original) => {
  const limits = await original();
  return { ...limits, tuning: { ...limits.tuning, renameRetryMs: 300 } };
});

/** A database with one write, on a disk like that of Windows, where another program has a file open. */
async function withOpen(name) {
  const disk = new SimulatedDisk();
  disk.likeWindows = true;
  const db = closedAfterTest(await openOn(disk.mount(), '/db'));
  const map = await db.keyValue('map');
  await map.set('a', 1);
  return { disk, db, map, held: disk.mount().open(`/db/${name}`, 'read') };
}

async function keysOn(disk) {
  await using db = await openOn(disk.mount(), '/db', { readOnly: true });
  return await (await db.keyValue('map')).keys().toArray();
}

test.each(['manifest', 'manifest.copy'])('a rename over a %s that is open is tried again', async (name) => {
  const { disk, db, held } = await withOpen(name);
  disk.onRefusedRename = vi.fn(() => held.close());
  await db.flush();
  expect(disk.onRefusedRename).toHaveBeenCalledOnce();
  expect(disk.mount().list('/db').sort()).toEqual(['000001.cells', '000002.log', 'manifest', 'manifest.copy']);
  expect(await keysOn(disk)).toEqual(['a']);
});

test('a manifest that stays open fails the calls that change it, and stops no later write', async () => {
  const { disk, db, map, held } = await withOpen('manifest.copy');
  await db.flush();
  held.close();
  await map.set('b', 2);
  const manifest = disk.mount().open('/db/manifest', 'read');
  await refused(db.flush(), 'IO_FAILED', '/db/manifest', 'Close any program that has it open');
  await map.set('c', 3);
  manifest.close();
  await db.compact();
  const sortedFiles = disk
    .mount()
    .list('/db')
    .filter((name) => name.endsWith('.cells'));
  expect(sortedFiles).toHaveLength(1);
  expect(await keysOn(disk)).toEqual(['a', 'b', 'c']);
});
