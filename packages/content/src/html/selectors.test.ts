import { load } from 'cheerio';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sloppyPage } from '../testing/markup.ts';
import { parseDocument } from './document.ts';
import { checkSelector, findAll } from './selectors.ts';

const textsOf = (html, selector) =>
  findAll(parseDocument(html).document, selector).map((element) => element.children[0]?.data);

test.each([
  ...['*', 'p, li', 'tr > td', 'b ~ *', '* ~ * ~ b', '* + * ~ * > *', ':not(b ~ *)', '[href] ~ :is(table, ul) *'],
  ...[':nth-child(2)', ':nth-last-child(odd)', ':nth-of-type(2n)', ':nth-last-of-type(1)', ':only-child'],
  ...[':first-of-type', ':last-of-type', ':only-of-type', ':has(td)', ':has(> b)', ':has(> tr > td, li)'],
  ...['body > :has(+ table)', 'body > :has(~ ul)', 'td:first', 'td:last, li:first', 'b:gt(0)', 'table:first td'],
  ...['b:not(:first)', ':contains("word")', '[rel="STYLESHEET" i]', '.é', 'body:contains(more) b'],
])("%s matches what it does in cheerio's own search", (selector) => {
  checkSelector(selector);
  let matches = 0;
  for (const html of PAGES) {
    const { document } = parseDocument(html);
    const [all, found] = [findAll(document, '*'), findAll(document, selector)];
    const expected = load(document).root().find(selector).toArray();
    expect(
      found.map((each) => all.indexOf(each)),
      html,
    ).toEqual(expected.map((each) => all.indexOf(each)));
    matches += found.length;
  }
  expect(matches).toBeGreaterThan(0);
});

const PAGES = [
  '<p class=é rel=stylesheet href=a>more</p><b></b><b></b><ul><li></ul>',
  ...fc.sample(sloppyPage, { seed: 2, numRuns: 150 }).filter((html) => !html.includes('<template')),
];

test.each([
  ['.w-1\\/2', 'class="w-1/2"'],
  ['#a\\.b', 'id=a.b'],
  ['p:is(.a\\/b):first', 'class=a/b'],
  ['[\\@click]', '@click=go'],
  ['[title="a \\"b\\" \\\\ c"]', `title='a "b" \\ c'`],
  ['p:contains("it\'s (one)")', ''],
  ['p:contains("\\"so\\"")', ''],
])('the marks in %s keep their meaning', (selector, attributes) => {
  checkSelector(selector);
  expect(textsOf(`<p ${attributes}>it's (one) "so"`, selector)).toHaveLength(1);
});

test('what is in a template is not matched, since it is never shown', () => {
  expect(textsOf('<template><p>no</p></template><p>yes', 'p')).toEqual(['yes']);
});

test.each([
  ['li:nth-child(2n)', 20_000],
  ['li:nth-last-of-type(1)', 1],
  ['h2 ~ li', 0],
  ['li:has(~ li)', 39_999],
  ['li:gt(0) b, li:first', 40_000],
])('%s is run on a list of 40,000 items', (selector, count) => {
  expect(textsOf('<li><b></b>'.repeat(40_000), selector)).toHaveLength(count);
});

test.each([
  ...['', ' ', 'p[', 'a,', 'a:nonsense', 'footer:first :foo', 'footer:eq(3) a::before', 'footer:nth-child(x)'],
  ...['footer:not(a:first :foo)', 'footer:last [a|b]', 'footer:first :is(a:first)', 'a:first b || c', 'a:nth-child'],
])('%j is refused, and matches nothing if it was stored', (selector) => {
  expect(() => checkSelector(selector)).toThrow(/not a CSS selector/);
  expect(textsOf('<footer><a>x</a></footer>', selector)).toEqual([]);
});

test('a selector that is written from the source finds rows in the tbody that a browser adds', () => {
  const html = '<table id="fees"><tr><td>1<tr><td>2</table>';
  expect([textsOf(html, '#fees > tr > td'), textsOf(html, 'table>tr:last-child td')]).toEqual([['1', '2'], ['2']]);
});
