import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tidy } from '../links/link-collector.ts';
import { comparableLines, comparableText } from './spacing.ts';

const character = fc.oneof(
  fc.constantFrom(...'    a7.,-é٣日かก\u0301𝐀😀'),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
);
const line = fc.string({ unit: character }).map((text) => tidy(text));

test('lines in UTF-8 keep the spaces that their text does', () => {
  for (const written of fc.sample(fc.array(line), { seed: 1, numRuns: 2000 })) {
    const lines = written.filter(Boolean);
    expect(comparableLines(Buffer.from(lines.join('\n'))).toString()).toBe(comparableText(lines.join(' ')));
  }
});
