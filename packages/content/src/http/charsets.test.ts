import { describe, expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';
import { rewritePage, rewriteStylesheet } from '../rewrite/rewrite.ts';

const source = (bytes: string, type: string) => ({
  url: 'http://site.test/',
  type,
  body: Buffer.from(bytes, 'latin1'),
});
const read = (bytes: string, type = 'text/html', rules = {}) => analyse(source(bytes, type), rules);

test.each([1000, 1020, 70_000])('a charset that is named after %i bytes is honoured', async (length) => {
  const { lines } = await read(`<style>${' '.repeat(length)}</style><meta charset="windows-1251"><p>\xcc\xe8\xf0`);
  expect(lines).toEqual(['Мир']);
});

test.each([
  ['text/html; charset=utf-8', 'the header comes first'],
  ['text/plain', 'it is only quoted'],
])('a late charset in %s is passed over, since %s', async (type) => {
  const { lines } = await read(`${' '.repeat(2000)}<meta charset="windows-1251">\n\xc3\xa9`, type);
  expect(lines.at(-1)).toBe('é');
});

describe('where bytes fail to decode', () => {
  const differ = async (template: string, type?: string, rules?: object) => {
    const [before, after] = await Promise.all(
      ['\xe9', '\xe8'].map((byte) => read(template.replace('#', byte), type, rules)),
    );
    return before.fingerprint !== after.fingerprint;
  };

  test.each([
    ['<p>caf#</p>', 'text/html'],
    ['<p>caf#</p>', 'text/html; charset=utf-8'],
    ['\xef\xbb\xbf<p>caf#</p>', 'text/html'],
    ['<title>caf#</title>', 'text/html'],
    ['<a href="caf#">Go</a>', 'text/html'],
    ['<p># </p>', 'text/html; charset=shift_jis'],
    ['caf#', 'text/plain'],
  ])('an edit to %j as %s is a change', async (template, type) => expect(await differ(template, type)).toBe(true));

  test.each([
    ['<p>caf\xe9</p><!-- # -->', {}],
    ['<p>caf\xe9</p><p id="clock">#</p>', { ignore: ['#clock'] }],
  ])('an edit to %j under %j is still none', async (template, rules) => {
    expect(await differ(template, 'text/html', rules)).toBe(false);
  });
});

test.each([
  ['text/html; charset=windows-1251', '<img src="\xcc?q=\xcc#\xcc">', '%D0%9C?q=%CC'],
  ['text/html; charset=windows-1251', '<img src="a?&#x4e2d;">', 'a?%26%2320013%3B'],
  ['text/html; charset=shift_jis', '<a href="a?\x93\xfa\x96\x7b">', 'a?%93%FA%96{'],
  ['text/html', '<meta charset=iso-8859-1><img srcset="a?&eacute; 2x">', 'a?%E9'],
  ['text/html', '<img src="a?\xc3\xa9">', 'a?%C3%A9'],
  ['text/html; charset=utf-16le', Buffer.from('<img src="a?é">', 'utf16le').toString('latin1'), 'a?%C3%A9'],
  ['text/css', '@charset "windows-1251"; p { background: url(\xcc?\xcc) }', '%D0%9C?%CC'],
])('in %s, %j leads to %s for the crawler and in replay', async (type, bytes, target) => {
  const { links, resources } = (await read(bytes, type)).outlinks;
  const located: string[] = [];
  (type === 'text/css' ? rewriteStylesheet : rewritePage)(source(bytes, type), (url) => `${located.push(url)}`);
  expect([links[0]?.to ?? resources[0].url, ...located]).toEqual(Array(2).fill(`http://site.test/${target}`));
});
