import { expect, test } from 'vitest';
import { analyse } from './analysis/analyse.ts';
import { checkTextPattern, textRemover } from './ignored-text.ts';

test.each([
  ['text/html', '<title>Build a#</title><p>The fee is 3. Build a#<p>Build b#'],
  ['text/plain', 'The fee is 3. Build a#\nBuild b#'],
])('ignored text is no part of the lines or the fingerprint of %s', async (type, body) => {
  const read = (build) =>
    analyse(
      { url: 'http://site.test/', type, body: Buffer.from(body.replaceAll('#', build)) },
      { ignoreText: ['Build \\w+'] },
    );
  const [first, second] = [await read('1'), await read('2')];
  expect([first.lines, first.fingerprint]).toEqual([['The fee is 3.'], second.fingerprint]);
});

test.each([
  ['(?i)^updated.*', 'Updated today', ''],
  ['\\d*', '😀 12 of 3 😀', '😀 of 😀'],
  ['(a+)+$', `${'a'.repeat(5000)}!`, `${'a'.repeat(5000)}!`],
])('%s is taken out of a line', (pattern, line, left) => {
  checkTextPattern(pattern);
  expect(textRemover({ ignoreText: [pattern] })(line)).toBe(left);
});

test.each([
  ['a(?=b)', /no lookahead/],
  ['(?<!a)b', /no lookbehind/],
  ['(a)\\1', /no backreferences/],
  ['a++', /no atomic groups or possessive/],
  ['(a', /not a regular expression: missing closing \)/],
  ['', /cannot be empty/],
  ['a{1000}b{1000}c{1000}', /too large/],
])('%j is refused', (pattern, message) => expect(() => checkTextPattern(pattern)).toThrow(message));
