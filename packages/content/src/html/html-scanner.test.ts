import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanHtml } from './html-scanner.ts';
import { PageReader } from './page-reader.ts';
import { readSelected } from './selection.ts';

function scanned(html) {
  const reader = new PageReader();
  scanHtml(html, reader);
  return { ...reader };
}

/** From the tree that cheerio builds for selectors. */
const fromTree = (html) => ({ ...readSelected(html, {}) });

const NAMES = `a A area b base body br button custom-tag datalist dd desc div DIV dt foreignObject head html iframe img
  input li link math meta noscript optgroup option p pre rp rt script select span style svg table tbody td template
  textarea th thead title TITLE tr ul use video xmp`.split(/\s+/);
const ATTRIBUTES =
  'href HREF src srcset alt rel style STYLE hidden class lang name content http-equiv poster data-src data-srcset'.split(
    ' ',
  );
const VALUES = [
  ...['', '/a', 'b.html?x=1&copy=2&amp;y', 'c d', 'a>b', '&lt;', '/', 'é', 'stylesheet', 'robots', 'nofollow'],
  ...['refresh', '0;url=/next', 'display:none', 'background:url(/bg.png)', 'one.png 1x, two.png 2x'],
];
const OTHERS = [
  ...['word', ' ', '\n', '\t\r\n', 'two\nlines', '&amp;', '&nbsp;', '&copy', '&#x1F600;', '&bogus;', '& ', '日本語'],
  ...['< ', '<3', '>', '"', "'", '=', '<!-- <a href=x> -->', '<!-->', '<!--->', '<!-- a --->', '<!doctype html>'],
  ...['<?xml?>', '<![CDATA[a>b]]>', '<![if x]>', '</ p>', '</3>', '@import "i.css";', '<!-- ', '<a href="', '<p '],
];

const { array, constantFrom, oneof, tuple } = fc;
const joined = (...parts) => tuple(...parts).map((texts) => texts.flat().join(''));
const value = tuple(constantFrom('=', ' = '), constantFrom('"', "'", ''), constantFrom(...VALUES)).map(
  ([equals, quote, text]) => equals + quote + text + quote,
);
const attribute = joined(
  constantFrom(' ', ' ', '\n', '/'),
  constantFrom(...ATTRIBUTES),
  oneof(value, value, constantFrom('')),
);
const name = constantFrom(...NAMES);
const piece = oneof(
  joined(constantFrom('<'), name, array(attribute, { maxLength: 3 }), constantFrom('>', '>', '>', ' >', '/>', ' / >')),
  joined(constantFrom('</'), name, constantFrom('>', '>', ' x>')),
  constantFrom(...OTHERS),
);

test('any soup of tags reads as it does through cheerio', () => {
  // Cheerio makes text of the scraps of a tag that the page ends in, so each page closes whatever it has left open.
  const page = array(piece, { maxLength: 40, size: 'max' }).map((pieces) => `${pieces.join('')}'">'"> -->.`);
  fc.assert(
    fc.property(page, (html) => {
      expect(scanned(html)).toEqual(fromTree(html));
    }),
    { seed: 1, numRuns: 4000 },
  );
});

test('elements past the limit on depth read as they do through cheerio', () => {
  const html = `${'<div>'.repeat(600)}<a href=x>one<b hidden>two</b></a><script>three</script><p>four${'</div>'.repeat(9)}`;
  expect(scanned(html)).toEqual(fromTree(html));
  expect(scanned(html).links).toMatchObject([{ href: 'x', text: 'onetwo' }]);
});

test.each(['<a href="x', '<a href=x', '<a ', '<a', '</a', '</', '<!-- x', '<![CDATA[x', '<?x'])(
  'a page that ends in %s keeps the text before it, as in a browser',
  (scrap) => {
    expect(scanned(`<p>kept${scrap}`)).toMatchObject({ lines: ['kept'], links: [] });
  },
);
