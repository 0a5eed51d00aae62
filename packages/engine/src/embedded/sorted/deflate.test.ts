import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { deflate } from './deflate.ts';

const noise = (length, seed) => createHash('shake128', { outputLength: length }).update(`${seed}`).digest();

test('each block is whole and stands alone, whatever its stream compressed before or beside it', async () => {
  const sizes = [1, 300, 16_384, 65_526, 65_531, 65_536, 70_000, 400_000];
  for (const level of [1, 6, 1, 9, 6]) {
    const blocks = sizes.flatMap((size) => [noise(size, level), Buffer.alloc(size, `row ${size}`), noise(size, 0)]);
    const packed = await Promise.all(blocks.map((block) => deflate(block, level)));
    expect(packed.filter((each, index) => !inflateRawSync(each).equals(blocks[index]))).toHaveLength(0);
    expect(packed.at(-2).length).toBeLessThan(4000);
  }
});

test("blocks are whole wherever in their stream's buffer their output ends", async () => {
  // Each block's output starts where the one before ended, so some of these end at the buffer's last byte, and some past it.
  const small = noise(1, 0);
  for (const level of [2, 3, 4]) {
    await deflate(noise(65_400 + level, 0), level);
    for (let count = 0; count < 60; count++) expect(await deflate(small, level)).toEqual(deflateRawSync(small));
  }
});
