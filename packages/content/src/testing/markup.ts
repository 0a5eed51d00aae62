// Generated pages for tests that compare two readers of HTML.
import fc from 'fast-check';

const words = (list: string): string[] => list.split(/\s+/);

const NAMES = words(`a a A address area b b base basefont bgsound blockquote body br button caption center col colgroup
  custom-tag datalist dd desc details dialog div div DIV dl dt em embed font foreignObject form frame frameset g h1 h2
  head hr html i iframe image img input label li li link listing main marquee math menu meta metadata nobr noembed
  noframes noscript object ol optgroup option p p param path plaintext pre rb rp rt ruby script search select slot source
  span span style summary svg table tbody td template text textarea tfoot th thead title TITLE tr ul use video wbr xmp`);
const ATTRIBUTES =
  words(`href href HREF src srcset alt rel style STYLE hidden data-webtable-hidden class lang name content http-equiv
  poster data-src background type value open xlink:href xml:lang srcdoc shadowrootmode slot id ID hreflang`);
const VALUES = [
  ...['', '/a', 'b.html?x=1&copy=2&amp;y', 'c d', 'a>b', '&lt;', '/', 'é', 'stylesheet', 'robots', 'nofollow', 'open'],
  ...['refresh', '0;url=/next', 'display:none', 'background:url(/bg.png)', 'one.png 1x, two.png 2x', 'submit'],
  ...['hidden', 'image', '<img src=in.png>', 'a\r\nb', 'canonical', 'alternate', 'description', 'noindex'],
];
const TEXTS = ['word', 'more', '12', ' ', '\n', '\t\r\n', 'two\nlines', 'a\rb', '&amp;', '&nbsp;', '&#32;', '日本語'];
const SCRAPS = [
  ...['&copy', '&#x1F600;', '&#0;', '&#x80;', '&#13;', '&bogus;', '& ', '< ', '<3', '>', '"', "'", '=', '\0', '\f'],
  ...['<!-- <a href=x> -->', '<!-->', '<!--->', '<!-- a --->', '<!-- ', '-->', '--!>', '<!doctype html>', '<?xml?>'],
  ...['<![CDATA[a>b]]>', '<![if x]>', '</ p>', '</3>', '</>', '</', '<', '@import "i.css";', '<a href="', '<p '],
];
/** Elements that belong within one another, so that regular tables and lists come up often. */
const NESTS = [
  'table tr td',
  'table tbody tr th',
  'table thead tr',
  'table caption',
  'table colgroup col',
  'tr td',
  'td',
  'ul li',
  'dl dd',
  'select option',
  'select optgroup option',
  'svg g',
  'svg a text',
  'svg title',
  'ruby rt',
  'b b b',
].map(words);

const { array, constantFrom, oneof, tuple } = fc;
const joined = (...parts: fc.Arbitrary<string | string[]>[]): fc.Arbitrary<string> =>
  tuple(...parts).map((texts) => texts.flat().join(''));
const value = tuple(constantFrom('=', '=', ' = '), constantFrom('"', '"', "'", ''), constantFrom(...VALUES)).map(
  ([equals, quote, text]) => equals + quote + text + quote,
);
const attributes = array(
  joined(constantFrom(' ', ' ', '\n', '/'), constantFrom(...ATTRIBUTES), oneof(value, value, constantFrom(''))),
  { maxLength: 2 },
).map((list) => list.join(''));
const name = constantFrom(...NAMES);
const text = constantFrom(...TEXTS);
const piece = oneof(
  joined(constantFrom('<'), name, attributes, constantFrom('>', '>', '>', ' >', '/>', ' / >')),
  joined(constantFrom('</'), name, constantFrom('>', '>', '>', '>', ' >', ' x>')),
  text,
  constantFrom(...SCRAPS),
);

/** Tags, text and scraps of both in any order. */
export const tagSoup: fc.Arbitrary<string> = joined(array(piece, { maxLength: 24, size: 'max' }));

function nested(depth: number): fc.Arbitrary<string> {
  if (depth === 0) return text;
  const path = oneof(
    name.map((one) => [one]),
    name.map((one) => [one]),
    constantFrom(...NESTS),
  );
  const element = tuple(path, attributes, nested(depth - 1), fc.nat(15)).map(([names, written, inner, dice]) => {
    const starts = names.map((each, index) => `<${each}${index === dice % names.length ? written : ''}>`);
    const ends = names.map((each) => `</${each}>`).reverse();
    return starts.join('') + inner + ends.slice(dice < 12 ? 0 : dice - 11).join('');
  });
  return joined(array(oneof(element, element, element, text, text, piece), { maxLength: 3, size: 'max' }));
}

/** Pages that mostly nest, with some end tags left out and some strays put in. */
export const sloppyPage: fc.Arbitrary<string> = joined(
  constantFrom('', '<!DOCTYPE html>', '<!doctype html><html lang=en><head></head>'),
  nested(3),
  text,
);

const nearFormatting = oneof(
  { weight: 3, arbitrary: constantFrom(...words('a a a b b i p p div li span br')) },
  { weight: 1, arbitrary: constantFrom(...words('h1 h2 hr img object pre table td template ul')) },
  { weight: 1, arbitrary: name },
);

/** Short pages in which links and formatting end early, late or never. */
export const looseFormatting: fc.Arbitrary<string> = joined(
  constantFrom('<!doctype html>', '<p><b hidden>', '<table><td><p><i id=a>', '<span><a href=b>'),
  array(
    oneof(
      joined(constantFrom('<'), nearFormatting, constantFrom('>', ' hidden>', ' id=c>', ' href=d>')),
      joined(constantFrom('</'), nearFormatting, constantFrom('>')),
      text,
    ),
    { maxLength: 14, size: 'max' },
  ),
);

const ROOT_PIECES = [
  ...[
    '<html>',
    '<html lang=fr id=h>',
    '<html class=modal>',
    '<head>',
    '</head>',
    '</body>',
    '</html>',
    '</p>',
    '</br>',
  ],
  ...[
    '<body>',
    '<body id=b>',
    '<body class=nav background=b.png>',
    '<link id=l>',
    '<template>',
    '</template>',
    '<p id=p>',
  ],
  ...[
    '<noscript><a href=n>n</a></noscript>',
    '<meta http-equiv=refresh content=0;url=r>',
    '<a href=a>',
    '</a>',
    '</i>',
  ],
  ...['<script>', '<script>', '</script>', '</script>', '</script ', '<!--', '-->', '<!-->', '-', '<!doctype html>'],
];

/** Short pages in which the head and the body start and end anywhere, and scripts hold comments. */
export const rootsAndScripts: fc.Arbitrary<string> = joined(
  array(oneof({ weight: 5, arbitrary: constantFrom(...ROOT_PIECES) }, { weight: 1, arbitrary: text }), {
    maxLength: 12,
    size: 'max',
  }),
);
