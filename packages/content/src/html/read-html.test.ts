import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';
import { diffLines, passagesOf } from '../diff/index.ts';
import { sloppyPage } from '../testing/markup.ts';
import { readPlacedPage } from './placed-page.ts';

const source = (html, type = 'text/html') => ({ url: 'http://site.test/', type, body: Buffer.from(html) });
const read = (html, rules?, type?) => analyse(source(html, type), rules);
const shadow = (inner, light = '') => `<x-a><template shadowrootmode=open>${inner}</template>${light}</x-a>`;

test.each([
  ['<input type=submit value=Buy><input type=hidden value=no><input value=no><button>Save</button>', ['Buy Save']],
  ['a<img alt="A map">b<input type=image alt=Go><img hidden alt=no>', ['a A map b Go']],
  ['<dialog>closed</dialog><dialog open>open</dialog>', ['open']],
  [
    '<a href=a>Education</a><span><a href=b>Creators</a></span><button>Advertise</button>',
    ['Education Creators Advertise'],
  ],
  ['(<a href=a>link</a>s, <a href=b>too</a>)', ['(links, too)']],
  ['<table><tr><td>a<td><td>c<td><tr><td><th>b<tr><td><td></table>', ['a | | c', '| b']],
  ['<table><tr><td><p>a</p><td hidden>no<td><div><p>b</div></table>', ['a | b']],
  ['<table><tr><td><p>menu<p>more<td><h1>Title</h1>text</table>', ['menu', 'more', '| Title', 'text']],
  ['<table><tr><td>a<table><tr><td>b<td>c</table><td>d</table>', ['a', 'b | c', '| d']],
  ['<table><tr style="display:none"><td><font>x<tr><td>Price</table>', ['Price']],
  ['<h1 hidden>logo</h2><p>Price', ['Price']],
  ['<table><tr><td>b</td></tr>a</table>', ['a', 'b']],
  [shadow('<p>in', 'not slotted'), ['in']],
  [shadow('<slot name=b></slot>, <slot></slot>, <slot name=c>c</slot><slot></slot>', 'a<i slot=b>b</i>'), ['b, a, c']],
  [shadow(shadow('[<slot></slot>]', '(<slot></slot>)'), 'light'), ['[(light)]']],
  ['<ul><template shadowrootmode=open>no host</template><li>a</ul>', ['a']],
])('%s reads %j', async (html, lines) => expect((await read(html)).lines).toEqual(lines));

test('a link that no slot takes is still a link', async () => {
  const { links } = (await read(shadow('<a href=a>a</a>', '<a href=b>b</a>'))).outlinks;
  expect(links.map(({ texts }) => texts)).toEqual([['a'], ['b']]);
});

describe('the fingerprint and the diff agree', () => {
  async function verdicts(before, after, type?) {
    const [old, now] = [await read(before, {}, type), await read(after, {}, type)];
    return [
      old.fingerprint !== now.fingerprint,
      diffLines(old.lines, now.lines).some(({ kind }) => kind !== 'same'),
      [...passagesOf(old.lines, now.lines)].length > 0,
    ];
  }

  test.each([
    ['now here', 'nowhere', true],
    ['<p>now<p>here', '<p>nowhere', true],
    ['1, 200', '1,200', true],
    ['지금 여기', '지금여기', true],
    ['<table><td>1<td>250', '<table><td>12<td>50', true],
    ['<table><td>a<td><p>X<td>', '<table><td>a<td><td><p>X', true],
    ['<p>one\n  two</p>\n<p>three</p>', '<p>one two<p>three', false],
    ['one two<br>three', 'one<br>two three', false],
    ['<pre>a b\na b\na</pre>', '<pre>a\nb a\nb\na</pre>', false],
    [
      '<a href=a>One</a>\n|\n<a href=b>Two</a>\n<b>£</b> <b>5</b>',
      '<a href=a>One</a>|<a href=b>Two</a><b>£</b><b>5</b>',
      false,
    ],
    ['<table> <tr> <td> a </td> <td> </td> <td> b', '<table><td>a<td><td>b', false],
  ])('%j to %j: %s', async (before, after, changed) => {
    expect(await verdicts(before, after)).toEqual([changed, changed, changed]);
  });

  test('on any two spacings of a text', async () => {
    const gap = fc.constantFrom('', ' ', '\n');
    const pieces = fc.array(fc.tuple(fc.constantFrom('a', 'b', '1', ',', '猫'), gap, gap), { maxLength: 8 });
    for (const sample of fc.sample(pieces, { seed: 3, numRuns: 2000 })) {
      const [before, after] = [1, 2].map((side) => sample.map((piece) => piece[0] + piece[side]).join(''));
      expect(new Set(await verdicts(before, after, 'text/plain')).size, JSON.stringify([before, after])).toBe(1);
    }
  });
});

describe('rules', () => {
  const html = `<title>Shop</title><meta name=sku content=A1><input value=3><nav><b class=price>£5</b></nav>
    <b class=price>£6</b><i></i>${shadow('<u>deep</u>')}`;

  test('a field is its first match in the whole page, and is no part of the fingerprint', async () => {
    const fields = { price: '.price', sku: 'meta', count: 'input', name: 'title', empty: 'i', inner: 'x-a u' };
    const [plain, withFields] = [await read(html, { ignore: ['nav'] }), await read(html, { ignore: ['nav'], fields })];
    expect(withFields.fields).toEqual({ price: '£5', sku: 'A1', count: '3', name: 'Shop', empty: '', inner: 'deep' });
    expect(withFields.fingerprint).toBe(plain.fingerprint);
  });

  test('selectors that match nothing are listed, wrong ones too', async () => {
    const rules = {
      ignore: ['nav', '.ad', 'nav:first :foo', '$.id'],
      only: ['b', 'main'],
      fields: { a: '#a', b: '$.b' },
    };
    expect(await read(html, rules)).toMatchObject({
      lines: ['£6'],
      unmatched: ['.ad', 'nav:first :foo', 'main', '#a'],
    });
  });

  test.each([[[]], [['blink']]])('an `only` of JSONPaths leaves the page whole, ignoring %j', async (ignore) => {
    const { fingerprint, wholeLines } = await read(html, { only: ['$.plans'], ignore });
    expect([fingerprint, wholeLines]).toEqual([(await read(html)).fingerprint, undefined]);
  });

  test('a line that is made of slots can be ignored in part', async () => {
    const page = shadow('<p>at <time>noon</time> <slot></slot>', '<b>Ann</b> wrote');
    expect((await read(page, { ignore: ['time', 'x-a > b'] })).lines).toEqual(['at wrote']);
  });
});

describe('a placed page', () => {
  test('has the element of each line, link and image', () => {
    const { title, lines, links, images } = readPlacedPage(
      source(`<title>T</title><nav> <a href=a>One</a> <a href="a?token=1">Two</a></nav><div><p> <b>Bold</b> </p>
        <p><i>See</i> <a href=b>this</a></div><img src=c.png><iframe src=d></iframe>`),
      {},
    );
    const targets = [...links, ...images].map(({ url, element }) => `${element.name} ${url.slice(17)}`);
    expect([title, targets]).toEqual(['T', ['a a', 'a a', 'a b', 'iframe d', 'img c.png']]);
    expect(lines.map(({ text, element, linkChars }) => [text, element.name, linkChars])).toEqual([
      ['One Two', 'nav', 7],
      ['Bold', 'b', 0],
      ['See this', 'p', 4],
    ]);
  });

  test.each([{}, { ignore: ['b', 'td'], ignoreText: ['word'] }, { only: ['td', 'li', 'a'] }])(
    'says what the analysis does, under %j',
    async (rules) => {
      const distinct = (targets) => [...new Set(targets.map(({ url }) => url))].sort();
      for (const html of fc.sample(sloppyPage, { seed: 4, numRuns: 300 })) {
        const { lines, watched } = await read(html, rules);
        const placed = readPlacedPage(source(html), rules);
        expect(
          placed.lines.map(({ text, element }) => element && text),
          html,
        ).toEqual(lines);
        expect({ links: distinct(placed.links), images: distinct(placed.images) }, html).toEqual(watched);
      }
    },
  );
});

test('white space is tidied wherever it falls in a long text', async () => {
  const piece = fc.constantFrom('word', 'a', 'é', '~', ' ', ' ', '  ', '\n', '\t', '\u00a0', '\u2003', '\u001f', '日');
  const texts = fc.sample(fc.array(piece, { maxLength: 60, size: 'max' }), { seed: 1, numRuns: 1000 });
  const written = texts.map((pieces) => pieces.join(''));
  const body = Buffer.from(written.map((text) => `<p>${text}`).join(''));
  const { lines } = await analyse({ url: 'https://a.test/', type: 'text/html', body });
  expect(lines).toEqual(written.map((text) => text.trim().replace(/\s+/g, ' ')).filter(Boolean));
});
