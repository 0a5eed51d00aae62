import { closed, ioFailure } from '../../errors.ts';
import { storesOf } from '../../schema/catalog.ts';
import { type Directory, fileName } from '../disk/directory.ts';
import { FrameReader } from '../disk/frame.ts';
import { buildDatabase } from '../disk/layout.ts';
import type { FileEntry } from '../disk/manifest.ts';
import { writeMerged } from '../merge/write-merged.ts';
import type { SortedFile } from '../sorted/sorted-file.ts';
import type { TabletView } from '../tablet.ts';
import { findDamage } from './check.ts';

const COPY_BYTES = 1024 * 1024;

async function copyFile(source: SortedFile, target: Directory): Promise<void> {
  const { number, storedBytes } = source.entry;
  const file = target.create(fileName('cells', number));
  try {
    const buffer = Buffer.allocUnsafe(Math.min(COPY_BYTES, storedBytes));
    for (let offset = 0; offset < storedBytes; offset += COPY_BYTES)
      await file.write(source.readRaw(buffer, offset), offset);
    await file.sync();
    const damage = await findDamage(new FrameReader(file, number), source.entry);
    if (damage) throw source.damaged(damage);
  } finally {
    file.close();
  }
}

/** Writes a view as a database of its own, verifying every byte that it copies. */
export async function backUp({ moment, catalog, now }: TabletView, target: Directory): Promise<void> {
  const fill = async (): Promise<{ files: FileEntry[]; nextFile: number }> => {
    const files: FileEntry[] = [];
    let { nextFile } = moment.manifest;
    for (const store of storesOf(catalog)) {
      const older = moment.files.of(store.id);
      const recent = await writeMerged(target, nextFile++, {
        store,
        layers: moment.inMemory(store.id),
        bottom: older.length === 0,
        now,
      });
      if (recent) files.push(recent);
      for (const file of older) {
        await copyFile(file, target);
        files.push(file.entry);
      }
    }
    return { files, nextFile };
  };
  try {
    await buildDatabase(target, async () => ({
      ...(await fill()),
      catalog: { ...catalog, timesReplaced: undefined },
      clock: now,
    }));
  } catch (error) {
    throw moment.files.closed
      ? (moment.files.closedBy ?? closed('database'))
      : ioFailure(`back up to ${target.path}`, error);
  }
}
