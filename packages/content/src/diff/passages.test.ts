import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from './lines.ts';
import { pairLines } from './pairs.ts';
import { passagesOf } from './passages.ts';
import { diffWords } from './words.ts';

const marks = (before: string[], after: string[]) =>
  [...passagesOf(before, after)]
    .flat()
    .flatMap(({ kind, text }) => (kind === 'same' ? [] : `${kind === 'added' ? '+' : '-'}${text.trim()}`));

const VOCABULARY = 'we you may must keep share data fees notice under these terms any time'.split(' ');
const prose = (words: number, seed: number) =>
  fc.sample(fc.noBias(fc.constantFrom(...VOCABULARY)), { seed, numRuns: words });

test.each([
  ['unlike', (n: number) => prose(14, n + 1).join(' ')],
  ['alike', (n: number) => `The customer shall meet obligation ${n} in full.`],
])('one clause among 250 %s ones is marked, and otherwise only their numbers', (_, clause) => {
  const clauses = Array.from({ length: 250 }, (_, n) => clause(n));
  const numbered = (texts: string[]) => texts.map((text, n) => `${n + 1}. ${text}`);
  const found = marks(numbered(clauses), numbered(clauses.toSpliced(3, 0, 'Disputes go to arbitration.')));
  expect(found.filter((mark) => !/^[-+]\d+$/.test(mark))).toEqual(['+4. Disputes go to arbitration.']);
});

test('where numbers are headings, the clauses stay and the numbers change', () => {
  const clauses = Array.from({ length: 50 }, (_, n) => prose(14, n + 1).join(' '));
  const headed = (texts: string[]) => texts.flatMap((text, n) => [`Clause ${n + 1}`, text]);
  const edits = diffLines(headed(clauses), headed(['Disputes go to arbitration.', ...clauses]));
  const marked = edits.flatMap(({ kind, items }) => (kind === 'same' ? [] : items));
  expect(marked.filter((line) => !line.startsWith('Clause'))).toEqual(['Disputes go to arbitration.']);
});

test('a line finds its rewording past any number of new lines', () => {
  const items = Array.from({ length: 500 }, (_, n) => `We keep item ${n}`);
  expect(pairLines(['We keep your data for a year'], [...items, 'We keep your data for ten years'])).toEqual([
    { removed: [], added: items },
    { removed: ['We keep your data for a year'], added: ['We keep your data for ten years'] },
  ]);
});

test('a paragraph that was split and edited has only the edit marked', () => {
  const [first, second] = ['We keep your data for one year after you leave.', 'Partners never see any of it.'];
  const found = marks([`${first} ${second}`], [first.replace('one', 'ten'), second]);
  expect(found.filter((mark) => mark.length > 1)).toEqual(['-one', '+ten']);
});

test.each([
  ['varied', prose(3000, 1)],
  ['repeated', Array(300).fill(VOCABULARY).flat()],
])('a word that moves across a long, %s paragraph leaves the rest unmarked', (_, words) => {
  const [before, after] = [14, 2800].map((at) => words.toSpliced(at, 0, 'zebra').join(' '));
  expect(marks([before], [after])).toEqual(['-zebra', '+zebra']);
});

test.each([20_000, 60_000])('a paragraph of %i words with many edits has only those marked', (length) => {
  const words = prose(length, 2).map((word, n) => (n % 20 === 19 ? `${word}.` : word));
  const edited = words.map((word, n) => (n % 40 === 5 ? 'never' : word));
  const added = marks([words.join(' ')], [edited.join(' ')]).filter((mark) => mark[0] === '+');
  expect(added).toEqual(Array(length / 40).fill('+never'));
});

test('a very long line without sentences has only its edit marked', () => {
  const words = Array.from({ length: 20_000 }, (_, n) => `item${n}`);
  expect(marks([words.join(' ')], [words.with(9000, 'other').join(' ')])).toEqual(['-item9000', '+other']);
});

test('word edits spell both texts, and pairs hold every line in order', () => {
  const line = fc.array(fc.constantFrom('a', 'b ', ' ', '1', '.', '語', 'c d e '), { size: 'medium' });
  const lines = fc.array(line.map((parts) => parts.join('')));
  const property = fc.property(lines, lines, (a, b) => {
    const edits = diffWords(a.join('\n'), b.join('\n'));
    const without = (other: string) => edits.flatMap(({ kind, items }) => (kind === other ? [] : items)).join('');
    expect([without('added'), without('removed')]).toEqual([a.join('\n'), b.join('\n')]);
    const parts = pairLines(a, b);
    expect([parts.flatMap(({ removed }) => removed), parts.flatMap(({ added }) => added)]).toEqual([a, b]);
  });
  fc.assert(property, { seed: 1 });
});
