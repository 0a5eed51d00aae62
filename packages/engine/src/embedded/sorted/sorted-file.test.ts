import { createHash } from 'node:crypto';
import zlib from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openForTest, temporaryDirectory } from '../../testing/databases.ts';
import { times } from '../../testing/random.ts';
import { BlockCache } from './block-cache.ts';

const keyOf = (row) => String(row).padStart(4, '0');
const hex = (seed, bytes) =>
  createHash('shake256', { outputLength: bytes / 2 })
    .update(`${seed}`)
    .digest('hex');

async function flushed(family, rows, cells) {
  const db = await openForTest(temporaryDirectory());
  const table = await db.table('t', { f: family });
  await Promise.all(times(rows, (row) => table.put(...cells(row))));
  await db.flush();
  return table;
}

test('values and rows that are kept or changed do not alter each other, or later reads', async () => {
  const table = await flushed({ value: 'bytes' }, 200, (row) => [keyOf(row), { f: { '': Buffer.alloc(1000, row) } }]);
  const scattered = times(200, (index) => (index * 37) % 200);
  const rows = await Promise.all(scattered.map((row) => table.get(keyOf(row))));
  const values = await Promise.all(scattered.map((row) => table.value(keyOf(row), 'f', '')));
  const expected = scattered.map((row) => Buffer.alloc(1000, row)).join();
  expect(values.join()).toBe(expected);
  for (const value of [...values, ...rows.map((row) => row.value('f', ''))]) value.fill(255);
  expect(rows.map((row) => row.value('f', '')).join()).toBe(expected);
  expect((await Promise.all(scattered.map((row) => table.value(keyOf(row), 'f', '')))).join()).toBe(expected);
});

test.each([
  ['brotli', 'brotliDecompressSync'],
  ['deflate', 'inflateRawSync'],
])('a read of keys unpacks only the start of a large %s block', async (compression, unpack) => {
  const family = { value: 'text', compression, blockBytes: 1e6 };
  const table = await flushed(family, 40, (row) => [keyOf(row), { f: { '': hex(row, 10_000) } }]);
  const spy = vi.spyOn(zlib, unpack);
  onTestFinished(() => spy.mockRestore());
  for (const _ of times(2)) expect(await table.keys().toArray()).toEqual(times(40, keyOf));
  expect(spy.mock.results.map(({ value }) => value.length < 100_000)).toEqual([true]);
  expect(await table.value(keyOf(39), 'f', '')).toBe(hex(39, 10_000));
});

test('a read of keys unpacks a whole block that is mostly keys', async () => {
  const family = { value: 'text', compression: 'brotli' };
  const table = await flushed(family, 400, (row) => [keyOf(row) + hex(row, 200), { f: { '': '' } }]);
  expect(await table.keys().toArray()).toEqual(times(400, (row) => keyOf(row) + hex(row, 200)));
});

test('the cache lets go of a file that has been compacted away, once its last reader has ended', async () => {
  const db = await openForTest(temporaryDirectory());
  const table = await db.table('t', { f: { value: 'text', compression: 'deflate' } });
  await Promise.all(times(100, (row) => table.put(keyOf(row), { f: { '': hex(row, 2000) } })));
  await db.flush();
  const added = vi.spyOn(BlockCache.prototype, 'add');
  onTestFinished(() => added.mockRestore());
  await table.keys().toArray();
  for (const row of times(100)) await table.get(keyOf(row));
  const slots = added.mock.results.map(({ value }) => value);
  const held = () => new Set(slots.flatMap(({ item }) => item?.constructor.name ?? []));
  {
    using _snapshot = db.snapshot();
    await table.put(keyOf(0), { f: { '': '' } });
    await db.compact();
    expect(held()).toEqual(new Set(['Block', 'Index', 'Buffer']));
  }
  expect(held()).toEqual(new Set());
});
