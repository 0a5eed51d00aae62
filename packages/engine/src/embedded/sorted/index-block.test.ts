import { expect, test } from 'vitest';
import { lowerBound } from '../../keys/binary.ts';
import { seeded, times } from '../../testing/random.ts';
import { BlockBuilder } from './block.ts';
import { encodeHandle } from './handle.ts';
import { IndexBlock } from './index-block.ts';

test('a search by abbreviated keys agrees with one by whole keys', () => {
  const { below, pick } = seeded('keys');
  const parts = ['\0', '\0\0\0\0\0\0', '\x01', 'abcdefg', '\xff', '\xff\xff\xff\xff\xff\xff'];
  const some = () => times(below(4), () => pick(parts)).join('');
  for (const _ of times(200)) {
    const shared = some();
    const keys = [...new Set(times(1 + below(20), () => shared + some()))].sort();
    const builder = new BlockBuilder();
    for (const [entry, key] of keys.entries()) builder.add(key, encodeHandle(2 ** 40 + entry, 2 ** 31 + entry));
    const block = new IndexBlock(builder.finish());
    expect(times(block.count, (entry) => [block.key(entry), block.offset(entry), block.length(entry)])).toEqual(
      keys.map((key, entry) => [key, 2 ** 40 + entry, 2 ** 31 + entry]),
    );
    const targets = [...keys, ...times(20, () => pick([shared, shared.slice(0, -1), '']) + some())];
    expect(targets.map((key) => block.find(key))).toEqual(targets.map((key) => lowerBound(keys, key)));
  }
});
