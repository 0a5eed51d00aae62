import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Postings, wordsIn } from './postings.ts';
import { SegmentBuilder } from './segment-builder.ts';
import { eachWord } from './words.ts';

const PIECES = [
  ...['a', 'A', '0', '00', 'z', 'net', 'abcdefghi', 'ABCDEFGHIJ', 'bbcdefghij', 'x'.repeat(70)],
  ...[' ', ' ', ' ', '\n', '.', '..', '+', '#', '_', '’', '¶', 'é', '\u0301', '\xad', '語', '한', '😀'],
];

/** The positions of each word, as a search or a snippet splits the text. */
function expectedPositions(text, rules) {
  const positions = new Map();
  let position = 0;
  eachWord(text, rules, (word, _start, _end, signed) => {
    position++;
    for (const each of [word, signed?.word]) if (each) positions.set(each, [...(positions.get(each) ?? []), position]);
  });
  return positions;
}

function indexedPositions(text, rules) {
  const segment = new SegmentBuilder(rules);
  segment.add('', text);
  const positions = new Map();
  for (const [word, bytes] of segment.build(0).full.flatMap(([, block]) => [...wordsIn(block)])) {
    const postings = new Postings(bytes);
    postings.next();
    positions.set(word, []);
    postings.positions(positions.get(word));
  }
  return positions;
}

test('the index has the words that a search splits the same text into, at the same positions', () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, fc.constantFrom(1, 2), (text, rules) => {
      expect(indexedPositions(text, rules)).toEqual(expectedPositions(text, rules));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('words stay apart when there are more of them than the table of plain words holds', () => {
  const text = Array.from({ length: 80_000 }, (_, number) => (number * 7919 ** 2).toString(36)).join(' ');
  expect([...indexedPositions(text, 2)].sort().join()).toBe([...expectedPositions(text, 2)].sort().join());
});
