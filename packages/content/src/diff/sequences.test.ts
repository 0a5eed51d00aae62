import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hunksOf, unifiedLines } from './hunks.ts';
import { diffSequences, splitWords } from './sequences.ts';

const lines = fc.array(fc.integer({ min: 0, max: 25 }).map(String), { maxLength: 40, size: 'max' });
const text = (items) => items.map((line) => `${line}\n`).join('');

test('a unified diff patches one text into the other', () => {
  const edited = fc.tuple(lines, lines, lines, lines).map(([a, b, c, d]) => [
    [...a, ...b, ...d],
    [...a, ...c, ...d, ...b.slice(0, 2)],
  ]);
  const property = fc.property(fc.oneof(fc.tuple(lines, lines), edited), ([a, b]) => {
    const patch = [...unifiedLines(hunksOf(diffSequences(a, b)), 'a', 'b')];
    expect(patch.length > 0 ? applyPatch(text(a), text(patch)) : text(a)).toBe(text(b));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('only what differs is marked', () => {
  const marks = { same: '', removed: '-', added: '+' };
  const edits = diffSequences([...'abcxdxe'], [...'aBcxxe!']);
  expect(edits.map(({ kind, items }) => marks[kind] + items.join(''))).toEqual([
    'a',
    '-b',
    '+B',
    'cx',
    '-d',
    'xe',
    '+!',
  ]);
});

test('a long text that was wholly rewritten is one removal and one addition', () => {
  const [a, b] = ['old', 'new'].map((word) => Array.from({ length: 200_000 }, (_, n) => `${word} ${n}`));
  expect(diffSequences(a, b).map(({ kind, items }) => [kind, items.length])).toEqual([
    ['removed', 200_000],
    ['added', 200_000],
  ]);
});

test('words split at spaces and marks, and Japanese at each character', () => {
  expect(splitWords('Café, 1,200.50 日本go😀')).toEqual(['Café', ',', ' ', '1,200.50', ' ', '日', '本', 'go', '😀']);
  expect(splitWords('£6.25 or $7.')).toEqual(['£6.25', ' ', 'or', ' ', '$7', '.']);
});
