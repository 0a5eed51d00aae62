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
