import { expect, test } from 'vitest';
import { readableUrl } from './url.tsx';

test.each([
  'http://bücher.test/straße?q=é',
  'https://пример.рф/путь',
  'https://例え.jp/ページ/한국어',
  'http://a.test/हिन्दी',
])('%s is shown as it was written', (url) => expect(readableUrl(new URL(url).href)).toBe(url));

test.each([
  ['escapes of ASCII', 'http://a.test/a%2Fb%20c%25'],
  ['bytes that are not UTF-8', 'http://a.test/%C7%D1%B1%ED%A0%80%C0%AF'],
  ['bidirectional controls', 'http://a.test/\u202e\u2066\u200f\u061c'],
  ['invisible characters', 'http://a.test/\u200b\u3164\u00a0\ufe0f\u0085'],
  ['look-alikes of a slash', 'http://a.test/／∕⁄'],
  ['a host in two scripts', 'http://p\u0430ypal.test/'],
  ['a host in Cyrillic that passes for Latin', 'http://\u0430\u0440\u0440\u04cf\u0435.test/'],
])('%s stay escaped', (_, typed) => {
  const { href } = new URL(typed);
  expect(readableUrl(href)).toBe(href);
});
