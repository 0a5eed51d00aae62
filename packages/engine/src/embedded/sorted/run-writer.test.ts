import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { tuning } from '../../limits.ts';
import { openForTest, temporaryDirectory } from '../../testing/databases.ts';
import { times } from '../../testing/random.ts';
import { directoryAt, fileName } from '../disk/directory.ts';
import { diskFileSystem } from '../disk/file-system.ts';
import { FrameKind, FrameReader } from '../disk/frame.ts';
import { Block } from './block.ts';
import { unpack } from './compression.ts';

function cellsPerBlock(path) {
  const directory = directoryAt(diskFileSystem, path);
  return directory.numbers('cells').flatMap((number) => {
    const file = directory.require(fileName('cells', number));
    const frames = [...new FrameReader(file, number).from(0)];
    file.close();
    return frames.filter(({ kind }) => kind === FrameKind.cells).map((frame) => new Block(unpack(frame)).count);
  });
}

test("a column's newest version shares its compressed block with only a few older ones", async () => {
  const path = temporaryDirectory();
  const db = await openForTest(path);
  const table = await db.table('t', { f: { value: 'text', compression: 'brotli' } });
  const texts = times(400, (version) => `${'The same words. '.repeat(100)}${version}`);
  for (const text of texts) await table.put('r', { f: { '': text } });

  await db.compact();

  expect(cellsPerBlock(path)).toEqual([tuning.versionsBesideNewest, texts.length - tuning.versionsBesideNewest]);
  const stored = await table.versions('r', 'f', '', { reverse: true }).toArray();
  expect(stored.map(({ value }) => value)).toEqual(texts);
});

test('a version is right though its base was read into a buffer that the merge has filled again', async () => {
  const path = temporaryDirectory();
  const schema = { f: { value: 'bytes', compression: 'deflate', blockBytes: 8000 } };
  const noise = createHash('shake256', { outputLength: 9000 }).update('noise').digest();
  const versions = times(200, (version) => Buffer.from(noise).fill(version, 40 * version, 40 * version + 40));
  // Noise is stored as it is. The empty versions in between keep the flush from making deltas, so each has a block.
  const first = await openForTest(path);
  const written = await first.table('t', schema);
  for (const [version, value] of versions.entries()) {
    await written.put('r', { f: { '': value } }, { timestamp: 2 * version + 1 });
    await written.put('r', { f: { '': Buffer.alloc(0) } }, { timestamp: 2 * version + 2 });
  }
  await first.close();
  const db = await openForTest(path);
  const table = await db.table('t', schema);
  expect((await db.tables())[0].families[0].storedBytes).toBeGreaterThan(versions.length * noise.length);
  for (const version of versions.keys())
    await table.delete('r', { family: 'f', qualifier: '', timestamp: 2 * version + 2 });

  await db.compact();

  const stored = await table.versions('r', 'f', '', { reverse: true }).toArray();
  expect(stored.map(({ value }, version) => value.equals(versions[version]))).toEqual(times(200, () => true));
  expect((await db.tables())[0].families[0].storedBytes).toBeLessThan(10 * noise.length);
});
