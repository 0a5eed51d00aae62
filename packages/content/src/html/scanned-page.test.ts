import { isTag } from 'domhandler';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { looseFormatting, rootsAndScripts, sloppyPage, tagSoup } from '../testing/markup.ts';
import { readPlacedPage } from './placed-page.ts';
import { scanPlacedPage } from './scanned-page.ts';

const source = (html) => ({ url: 'http://site.test/', type: 'text/html', body: Buffer.from(html) });

/** With each element as its number in the page's order. */
function numbered({ document, lines, links, images, ...rest }) {
  const numbers = new Map();
  const shapeOf = (node) =>
    node.children.filter(isTag).map((child) => {
      numbers.set(child, numbers.size);
      const { id, class: classes, role, style, hidden } = child.attribs;
      return [child.name.toLowerCase(), id, classes, role, style, hidden, shapeOf(child)];
    });
  const shape = shapeOf(document);
  const placed = (list) => list.map((each) => ({ ...each, element: numbers.get(each.element) }));
  return { ...rest, shape, lines: placed(lines), links: placed(links), images: placed(images) };
}

test.each([
  ['a soup of tags', tagSoup],
  ['a page with a few mistakes', sloppyPage],
  ['formatting that is left open', looseFormatting],
  ['stray roots and comments in scripts', rootsAndScripts],
])('the scanner places the lines and links of %s as the standard tree does, or gives up', (_, pages) => {
  let kept = 0;
  for (const html of fc.sample(pages, { seed: 1, numRuns: 2000 })) {
    const scanned = scanPlacedPage(source(html), {});
    if (!scanned) continue;
    kept++;
    expect(numbered(scanned), html).toEqual(numbered(readPlacedPage(source(html), {})));
  }
  expect(kept).toBeGreaterThan(400);
});

test('a page of which the rules select parts is left to the tree', () => {
  expect(scanPlacedPage(source('<p>a<nav>b</nav>'), { ignore: ['nav'] })).toBeUndefined();
  expect(scanPlacedPage(source('<p>a b'), { ignoreText: ['b'] }).lines).toMatchObject([{ text: 'a' }]);
});
