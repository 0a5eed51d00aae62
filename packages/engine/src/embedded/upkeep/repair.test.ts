import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { check, open, repair } from '../../index.ts';
import { answersOf, flip, KEYS, locate, sampleDatabase } from '../../testing/damage.ts';
import { contentsOf, openForTest, refused, temporaryDirectory } from '../../testing/databases.ts';
import { HEADER_BYTES } from '../disk/frame.ts';

/** Repairs the directory, which must stay as it is, and asks a writer what the new one holds. */
async function repaired(directory) {
  const before = contentsOf(directory);
  const into = temporaryDirectory();
  const lost = await repair(directory, into);
  expect(contentsOf(directory)).toEqual(before);
  expect((await check(into)).problems).toEqual([]);
  return { lost, answers: await answersOf(into, {}) };
}

test('repairing a sound database copies all of it', async () => {
  const directory = await sampleDatabase();
  expect(await repaired(directory)).toEqual({ lost: [], answers: await answersOf(directory) });
});

test('a damaged block is listed with its rows, the rest is kept, and the index is rebuilt to match', async () => {
  const directory = await sampleDatabase();
  const [file, offset] = locate(directory, `text of ${KEYS[9]}`, '.cells');
  flip(directory, file, offset);
  const { lost, answers } = await repaired(directory);
  expect(lost).toMatchObject([{ file, table: 't', family: 'plain', message: expect.stringContaining(file) }]);
  const whole = answers.scanned.filter(({ cells }) => cells.length === 2).map(({ key }) => key);
  expect(whole).not.toContain(KEYS[9]);
  expect(whole.length).toBeGreaterThan(12);
  expect(answers.scanned.map(({ key }) => key)).toEqual(KEYS.slice(1));
  expect(answers.indexed.map(([, row]) => row)).toEqual(whole);
});

test('wherever a sorted file is damaged, every row that differs afterwards is within a listed loss', async () => {
  const directory = await sampleDatabase();
  const truth = await answersOf(directory);
  let losses = 0;
  for (const [name, { length }] of Object.entries(contentsOf(directory)).filter(([name]) => name.endsWith('.cells'))) {
    for (let offset = length - 1; offset >= 0; offset -= 83) {
      flip(directory, name, offset);
      const { lost, answers } = await repaired(directory);
      const spared = (_, index) =>
        !lost.some(({ fromRow = '', toRow = '~' }) => KEYS[index] >= fromRow && KEYS[index] <= toRow);
      expect(answers.fetched.filter(spared), `${name} at ${offset}`).toEqual(truth.fetched.filter(spared));
      if (lost.length === 0) expect(answers).toEqual(truth);
      losses += lost.length;
      flip(directory, name, offset);
    }
  }
  expect(losses).toBeGreaterThan(10);
});

test('a damaged write in the log is listed, and those after it are kept', async () => {
  const directory = await sampleDatabase();
  const [file, offset] = locate(directory, `text of ${KEYS.at(-2)}`, '.log');
  flip(directory, file, offset);
  const { lost, answers } = await repaired(directory);
  expect(lost).toMatchObject([{ file }]);
  expect(answers.scanned.map(({ key }) => key)).toEqual(KEYS.slice(1).toSpliced(-2, 1));
});

test.each(['.log', '.cells'])('a missing %s file is listed', async (suffix) => {
  const directory = await sampleDatabase();
  const [file] = locate(directory, 'text of', suffix);
  fs.rmSync(path.join(directory, file));
  const { lost, answers } = await repaired(directory);
  expect(lost).toMatchObject([{ file }]);
  expect(answers.scanned.length).toBeGreaterThan(15);
});

test.each([0.25, 0.75])('a manifest that is damaged in one copy loses nothing (at %d of its length)', async (place) => {
  const directory = await sampleDatabase();
  const answers = await answersOf(directory);
  flip(directory, 'manifest', Math.floor(contentsOf(directory).manifest.length * place));
  expect(await repaired(directory)).toEqual({ lost: [], answers });
});

test.each([
  ['missing', fs.rmSync],
  ['empty', fs.truncateSync],
  ['cut short', (file) => fs.truncateSync(file, 30)],
  ['cut short', (file) => fs.truncateSync(file, fs.statSync(file).size - 30)],
])('a manifest that is %s is named as such, and repaired from its copy with no loss', async (how, harm) => {
  const directory = await sampleDatabase();
  const answers = await answersOf(directory);
  harm(path.join(directory, 'manifest'));
  for (const readOnly of [true, false])
    await refused(open(directory, { readOnly }), 'CORRUPT', `manifest is damaged: it is ${how}`, '--repair');
  expect((await check(directory)).problems).toEqual([expect.stringContaining(how)]);
  expect(await repaired(directory)).toEqual({ lost: [], answers });
});

test('a copy of the manifest that lacks a table says so', async () => {
  const directory = await sampleDatabase();
  const copy = contentsOf(directory)['manifest.copy'];
  {
    await using db = await open(directory);
    await (await db.keyValue('newer')).set('a', 1);
  }
  fs.writeFileSync(path.join(directory, 'manifest.copy'), copy);
  fs.rmSync(path.join(directory, 'manifest'));
  expect((await repaired(directory)).lost).toMatchObject([{ file: 'manifest' }]);
});

test('sorted files that are newer than the copy of the manifest are named as lost', async () => {
  const directory = await sampleDatabase();
  const copy = contentsOf(directory)['manifest.copy'];
  {
    await using db = await open(directory);
    await db.compact();
  }
  fs.writeFileSync(path.join(directory, 'manifest.copy'), copy);
  fs.rmSync(path.join(directory, 'manifest'));
  const lost = await repair(directory, temporaryDirectory());
  const named = lost.filter(({ message }) => message.includes('newer than the copy')).map(({ file }) => file);
  expect(named).toEqual(fs.readdirSync(directory).filter((name) => name.endsWith('.cells')));
  expect(named).not.toEqual([]);
});

test('a log that is cut anywhere after a clean close is refused, and its lost writes are counted', async () => {
  const directory = await sampleDatabase();
  const [file] = locate(directory, '', '.log');
  const log = contentsOf(directory)[file];
  const firstEnd = HEADER_BYTES + log.readUInt32LE(8);
  for (const size of [0, 20, firstEnd - 1, firstEnd, firstEnd + 1, log.length - HEADER_BYTES - 1]) {
    fs.writeFileSync(path.join(directory, file), log.subarray(0, size));
    for (const readOnly of [true, false])
      await refused(open(directory, { readOnly }), 'CORRUPT', file, size === 0 ? 'is empty' : 'is cut short');
    expect((await check(directory)).problems).toEqual([expect.stringContaining(file)]);
    const { lost, answers } = await repaired(directory);
    const [count, words] = size < firstEnd ? [2, 'the last 2 commits'] : [1, 'the last commit '];
    expect(lost).toEqual([{ file, message: expect.stringContaining(words) }]);
    expect(answers.scanned.map(({ key }) => key)).toEqual(KEYS.slice(1, -count));
  }
});

test.each([
  ['missing', fs.rmSync],
  ['empty', fs.truncateSync],
])('with its copy %s too, a manifest cannot be repaired, which is said, and no directory is made', async (_, harm) => {
  const directory = await sampleDatabase();
  for (const name of ['manifest', 'manifest.copy']) harm(path.join(directory, name));
  await refused(open(directory, { readOnly: true }), 'CORRUPT', 'Restore a backup');
  const into = path.join(temporaryDirectory(), 'new');
  const error = await repair(directory, into).catch((reason) => reason);
  expect(error).toMatchObject({ code: 'CORRUPT', message: expect.stringContaining('Restore a backup') });
  expect(error.message).not.toContain('--repair');
  expect(fs.existsSync(into)).toBe(false);
});

test('repair refuses a target that is not empty, and a database that is being written', async () => {
  const directory = await sampleDatabase();
  await refused(repair(directory, await sampleDatabase()), 'ALREADY_EXISTS');
  await refused(repair(directory, directory), 'ALREADY_EXISTS');
  await openForTest(directory);
  await refused(repair(directory, temporaryDirectory()), 'LOCKED');
});
