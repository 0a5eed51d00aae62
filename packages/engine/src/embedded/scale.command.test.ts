import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { openForTest, temporaryDirectory } from '../testing/databases.ts';

const SCRIPT = fileURLToPath(new URL('../testing/small-heap.mjs', import.meta.url));
const HEAP_MB = 64;

async function inSmallHeap(directory, workload) {
  const args = [`--max-old-space-size=${HEAP_MB}`, SCRIPT, directory, workload];
  return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
}

test('data larger than the heap is written, reopened and scanned', async () => {
  const directory = temporaryDirectory();
  expect(await inSmallHeap(directory, 'many rows')).toEqual({ inOrder: 25_000 });
  const [{ families }] = await (await openForTest(directory, { readOnly: true })).tables();
  expect(families[0].rawBytes).toBeGreaterThan(HEAP_MB * 2 ** 20);
});

test('a row of a million columns is paged and sliced in a heap that could not load it', async () => {
  expect(await inSmallHeap(temporaryDirectory(), 'wide row')).toEqual({
    inOrder: 1e6,
    pages: 100,
    middle: [500_000, 499_999],
    keys: ['r'],
  });
});
