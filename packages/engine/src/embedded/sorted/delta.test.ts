import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { seeded, times } from '../../testing/random.ts';
import { applyDelta, DeltaBase } from './delta.ts';

const noise = (seed, bytes) => createHash('shake128', { outputLength: bytes }).update(`${seed}`).digest();

const BASES = {
  noise: (bytes) => noise('base', bytes),
  'one byte repeated': (bytes) => Buffer.alloc(bytes, 'a'),
  markup: (bytes) =>
    Buffer.from(times(bytes, (row) => `<li><a href="/page/${row}">Page</a></li>`).join('')).subarray(0, bytes),
};

test.each(Object.keys(BASES))('edits anywhere in %s give a small delta, which gives the value back', (kind) => {
  const { below, pick } = seeded(kind);
  const base = BASES[kind](20_003).subarray(3);
  const indexed = new DeltaBase(base);
  for (const trial of times(200)) {
    let value = base;
    for (const edit of times(below(5))) {
      const at = pick([0, value.length, value.length - 1 - below(20), below(value.length), below(value.length)]);
      const from = below(base.length);
      const put = pick([noise(`${trial}/${edit}`, 1 + below(100)), Buffer.alloc(0), base.subarray(from, from + 500)]);
      value = Buffer.concat([value.subarray(0, at), put, value.subarray(at + pick([0, put.length, below(300)]))]);
    }
    const delta = indexed.deltaTo(value);
    expect(delta.length).toBeLessThan(1000);
    expect(applyDelta(base, delta).equals(value)).toBe(true);
  }
});

test('the base is found again after a long stretch of new bytes, wherever that ends', () => {
  const base = noise('base', 40_000);
  const indexed = new DeltaBase(base);
  for (const extra of times(32)) {
    const value = Buffer.concat([base.subarray(0, 5000), noise('new', 3000 + extra), base.subarray(5000 + 3 * extra)]);
    const delta = indexed.deltaTo(value);
    expect(delta.length).toBeLessThan(3100);
    expect(applyDelta(base, delta).equals(value)).toBe(true);
  }
});

test('a value that shares little with the base has no delta', () => {
  const base = noise('base', 10_000);
  const half = noise('other', 5000);
  for (const parts of [[half], [half, base], [base, half]])
    expect(new DeltaBase(base).deltaTo(Buffer.concat(parts))).toBeUndefined();
});
