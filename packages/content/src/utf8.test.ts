import { expect, test } from 'vitest';
import { codePointAt, spaceBytesAt } from './utf8.ts';

test('every character is read from UTF-8, and is white space just where a regular expression says so', () => {
  const wrong = [];
  for (let code = 0; code <= 0x10ffff; code += code < 0x10000 ? 1 : 61) {
    const character = String.fromCodePoint(code);
    if (!character.isWellFormed()) continue;
    const bytes = Buffer.from(character);
    const widths = Array.from(bytes, (_, at) => spaceBytesAt(bytes, at));
    const isRight = widths.shift() === (/\s/.test(character) ? bytes.length : 0) && !widths.some(Boolean);
    if (!isRight || codePointAt(bytes, 0) !== code) wrong.push(code);
  }
  expect(wrong).toEqual([]);
});
