import { load } from 'cheerio';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';
import { limits } from '../limits.ts';
import { sloppyPage, tagSoup } from '../testing/markup.ts';
import { parseDocument } from './document.ts';
import { readTree } from './tree-reading.ts';

const shape = (node) => [
  node.name ?? node.data,
  { ...node.attribs },
  [node.parent?.name, node.prev?.type, node.next?.type],
  node.children?.map(shape),
];

test('any markup gives the tree that cheerio builds', () => {
  for (const html of fc.sample(fc.oneof(tagSoup, sloppyPage), { seed: 5, numRuns: 1500 }))
    expect(shape(parseDocument(html).document), html).toEqual(shape(load(html).root()[0]));
});

const times = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join('');

test.each([
  ['elements moved out of a table', `<table>${'<br>a'.repeat(50_000)}</table>`],
  ['children moved into a formatting element', `<b><div>${'<br>'.repeat(100_000)}</b></div>`],
  ['attributes on one tag', `<p ${times(100_000, (n) => `a${n} `)}>`],
  ['formatting elements that are never closed', times(20_000, (n) => `<p><b id=${n}>a</p>`)],
  ['copies of a long tag', `<p><b style="${'('.repeat(200_000)}">${'<p>a'.repeat(20_000)}`],
  ['slots within slots', times(100, () => `<p-p><template shadowrootmode=open>${'<q>'.repeat(300)}<slot></template>`)],
])('a page with a great many %s is read to its end', (_, html) => {
  expect(readTree(`${html}<p>end`, {}).whole.lines.at(-1)).toBe('end');
});

test('past the limit on elements, any difference is a change', async () => {
  const read = (end) =>
    analyse({
      url: 'http://site.test/',
      type: 'text/html',
      body: Buffer.from(`a${'<br>'.repeat(limits.elementsPerPage)}${end}`),
    });
  const [one, two] = [await read('one'), await read('two')];
  expect([one.lines, one.fingerprint === two.fingerprint]).toEqual([['a'], false]);
});
