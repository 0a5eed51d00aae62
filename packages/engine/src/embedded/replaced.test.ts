// A backup is restored while the database is open.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { check, open, repair } from '../index.ts';
import { contentsOf, openForTest, refused, temporaryDirectory } from '../testing/databases.ts';

const newPath = () => path.join(temporaryDirectory(), 'db');
const keysOf = (map) => map.keys().toArray();

function copyFiles(from, to) {
  fs.mkdirSync(to, { recursive: true });
  for (const [name, bytes] of Object.entries(contentsOf(from))) fs.writeFileSync(path.join(to, name), bytes);
}

/** Sets the keys in turn, and flushes at each `|`. */
async function write(directory, keys, { before, ...options } = {}) {
  await using db = await open(directory, options);
  if (before) await (await db.keyValue(before)).set('of another table', 0);
  const map = await db.keyValue('map');
  for (const key of keys) await (key === '|' ? db.flush() : map.set(key, key));
}

async function keysIn(directory) {
  await using db = await open(directory, { readOnly: true });
  return await keysOf(await db.keyValue('map'));
}

const WAYS = {
  'removing and renaming'(backup, directory) {
    fs.rmSync(directory, { recursive: true });
    fs.renameSync(backup, directory);
  },
  'copying over it': copyFiles,
  'emptying and copying'(backup, directory) {
    for (const name of fs.readdirSync(directory)) fs.rmSync(path.join(directory, name));
    copyFiles(backup, directory);
  },
};

/** Each leaves a database in `directory`, and in `backup` one whose keys are `a` and `b`. */
const BACKUPS = {
  async 'its own backup'(directory, backup) {
    await write(directory, 'a|b');
    await using db = await open(directory, { readOnly: true });
    await db.backup(backup);
    await write(directory, 'c|d');
  },
  async 'an older copy of its files'(directory, backup) {
    await write(directory, 'a|b');
    copyFiles(directory, backup);
    await write(directory, 'c|d');
  },
  async 'a copy that has since gone its own way'(directory, backup) {
    await write(directory, 'a');
    copyFiles(directory, backup);
    await write(directory, 'c|d');
    await write(backup, 'b|b');
    await write(backup, 'b');
  },
  async 'another database, with files of the same names and sizes'(directory, backup) {
    await write(directory, 'c|d');
    await write(backup, 'a|b');
  },
  async 'another database, whose tables have other ids'(directory, backup) {
    await write(directory, 'c|d');
    await write(backup, 'a|b|', { before: 'first' });
  },
};

describe.each(Object.keys(WAYS))('a directory that is replaced by %s', (way) => {
  async function prepare(kind, options) {
    const [directory, backup] = [newPath(), newPath()];
    await BACKUPS[kind](directory, backup);
    const db = await openForTest(directory, options);
    const map = await db.keyValue('map');
    expect(await keysOf(map)).toContain('d');
    return { directory, db, map, restore: () => WAYS[way](backup, directory) };
  }

  test.each(Object.keys(BACKUPS))('with %s is followed by a reader, and by its next writer', async (kind) => {
    const { directory, db, map, restore } = await prepare(kind, { readOnly: true });
    expect(db.timesReplaced()).toBe(0);
    restore();
    expect(await keysOf(map)).toEqual(['a', 'b']);
    expect((await check(directory)).problems).toEqual([]);
    const repaired = newPath();
    expect(await repair(directory, repaired)).toEqual([]);
    expect(await keysIn(repaired)).toEqual(['a', 'b']);
    await write(directory, 'e|f');
    expect(await keysOf(map)).toEqual(['a', 'b', 'e', 'f']);
    expect(db.timesReplaced()).toBe(1);
  });

  test.each(Object.keys(BACKUPS))('with %s stops its writer, which changes no file', async (kind) => {
    const { directory, db, map, restore } = await prepare(kind);
    await map.set('e', 'e');
    restore();
    const restored = contentsOf(directory);
    for (const call of [() => map.set('f', 'f'), () => db.compact(), () => db.keyValue('new'), () => map.get('d')])
      await refused(call, 'IO_FAILED', directory, 'replaced');
    await db.close();
    expect(contentsOf(directory)).toEqual(restored);
    expect(await keysIn(directory)).toEqual(['a', 'b']);
  });

  test('with a copy that differs only in its log is noticed by reader and writer', async () => {
    const [directory, backup] = [newPath(), newPath()];
    const map = await (await openForTest(directory)).keyValue('map');
    await map.set('a', 'a');
    copyFiles(directory, backup);
    await map.set('b', 'b');
    const read = await (await openForTest(directory, { readOnly: true })).keyValue('map');
    WAYS[way](backup, directory);
    await refused(map.set('c', 'c'), 'IO_FAILED', 'replaced');
    expect(await keysOf(read)).toEqual(['a']);
  });

  test('is left alone by a writer whose first step afterwards is to flush or to close', async () => {
    for (const step of ['flush', 'close']) {
      const { directory, db, map, restore } = await prepare('its own backup');
      await map.set('e', 'e');
      restore();
      const restored = contentsOf(directory);
      await (step === 'flush' ? refused(db.flush(), 'IO_FAILED', 'replaced') : db.close());
      expect(contentsOf(directory)).toEqual(restored);
    }
  });
});

test('a reader says that the directory is gone, ends what was under way, and goes on once it is back', async () => {
  const directory = newPath();
  await write(directory, 'c|d', { clock: () => 4e15 });
  const db = await openForTest(directory, { readOnly: true });
  const map = await db.keyValue('map');
  const [snapshot, watcher] = [db.snapshot(), map.table.watch()];
  fs.rmSync(directory, { recursive: true });
  await refused(map.get('c'), 'NOT_FOUND', directory, 'has been removed');
  await refused(watcher.next(), 'WATCH_LAGGED', 'removed or replaced');
  await refused(snapshot.of(map.table).get('c'), 'SNAPSHOT_EXPIRED', 'removed or replaced');
  await write(directory, 'a');
  expect(await keysOf(map)).toEqual(['a']);
  expect(db.timestamp()).toBeLessThan(4e15);
});

test('a reader that reads in the middle of a copy comes right, whichever file is last', async () => {
  const backup = newPath();
  await write(backup, 'a|b');
  for (const last of Object.keys(contentsOf(backup))) {
    const directory = newPath();
    await write(directory, 'c|d');
    const map = await (await openForTest(directory, { readOnly: true })).keyValue('map');
    for (const name of [...Object.keys(contentsOf(backup)).filter((each) => each !== last), last]) {
      await keysOf(map).catch(() => {});
      fs.copyFileSync(path.join(backup, name), path.join(directory, name));
    }
    await vi.waitFor(async () => expect(await keysOf(map)).toEqual(['a', 'b']), { timeout: 30_000 });
  }
});

test('a touch or a change of permissions stops no writer', async () => {
  const directory = newPath();
  const map = await (await openForTest(directory)).keyValue('map');
  await map.set('a', 'a');
  for (const name of Object.keys(contentsOf(directory))) {
    fs.chmodSync(path.join(directory, name), 0o600);
    fs.utimesSync(path.join(directory, name), 1, 1);
  }
  await map.set('b', 'b');
  expect(await keysIn(directory)).toEqual(['a', 'b']);
});
