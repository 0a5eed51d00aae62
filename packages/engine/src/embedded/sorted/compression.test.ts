import { expect, test } from 'vitest';
import { seeded, times } from '../../testing/random.ts';
import { pack, unpack } from './compression.ts';

test('the best effort gains more on a large block of markup than on a small one, and both read back', async () => {
  const { below } = seeded('markup');
  const words = times(3000, (index) => Math.sin(index).toString(36).slice(3, 9));
  const markup = Buffer.from(times(18_000, () => `<a href="/${below(500)}">${words[below(3000)]}</a> and `).join(''));
  const gain = async (block) => {
    const [fair, { compression, bytes }] = [await pack(block, 'brotli', 'fair'), await pack(block, 'brotli', 'best')];
    expect(unpack({ compression, payload: bytes }).equals(block)).toBe(true);
    return fair.bytes.length / bytes.length;
  };
  expect(await gain(markup)).toBeGreaterThan(1.05 * (await gain(markup.subarray(0, 500_000))));
});

test.each(['deflate', 'brotli'])('a small block of %s holds only the memory that the cache counts', async (kind) => {
  const block = Buffer.from('tide '.repeat(60));
  const { compression, bytes } = await pack(block, kind, 'fair');
  const read = unpack({ compression, payload: bytes });
  expect([bytes.length < block.length, read.equals(block), read.buffer.byteLength]).toEqual([true, true, 300]);
});
