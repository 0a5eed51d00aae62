import { expect, test } from 'vitest';
import { seeded, times } from '../../testing/random.ts';
import { Memtable } from './memtable.ts';

function entriesOf(run) {
  const entries = [];
  const cursor = run?.cursor();
  for (cursor?.seek(''); cursor?.key !== undefined; cursor.next()) entries.push(`${cursor.key}=${cursor.value()}`);
  return entries;
}

test.each([10, 500, 20_000])('every snapshot of a memtable of up to %i cells stays as a map was then', (size) => {
  const { below, oneIn } = seeded(size);
  // Keys of every length, some the start of others, with zeros like those that pad a word.
  const keyOf = (number) => [...number.toString(4)].map((digit) => '\0\x01\x80\xff'[digit]).join('');
  const sorted = times(size + 1, keyOf).sort();
  const memtable = new Memtable(1, 0);
  const apply = (mutations) => memtable.apply(memtable.encode({ sequence: 1, clock: 0, batches: [{ mutations }] }));
  const model = new Map();
  const snapshots = [];
  for (let round = 0; round < 30; round++) {
    const keys = times(below(size / 5 + 1), () => sorted[below(size)]);
    apply(keys.map((key) => ({ kind: 'put', store: 1, key, value: Buffer.from(`${round}`) })));
    for (const key of keys) model.set(key, round);
    const first = below(size);
    const [start, end] = [sorted[first], sorted[Math.min(size, first + 1 + below(oneIn(5) ? size : size / 10))]];
    apply([{ kind: 'delete', store: 1, start, end }]);
    for (const key of model.keys()) if (key >= start && key < end) model.delete(key);
    if (oneIn(2)) continue;
    snapshots.push([memtable.snapshot().get(1).cells, new Map(model)]);
    memtable.freeze();
  }
  apply([{ kind: 'delete', store: 1, start: '', end: '\xff'.repeat(20) }]);
  expect(memtable.snapshot().get(1).cells).toBeUndefined();

  for (const [run, then] of snapshots) {
    const keys = [...then.keys()].sort();
    expect(entriesOf(run)).toEqual(keys.map((key) => `${key}=${then.get(key)}`));
    const cursor = run?.cursor();
    for (const probe of times(30, () => sorted[below(size + 1)])) {
      cursor?.seek(probe);
      expect(cursor?.key).toBe(keys.find((key) => key >= probe));
      expect(run?.before(probe)).toBe(keys.findLast((key) => key < probe));
    }
  }
});
