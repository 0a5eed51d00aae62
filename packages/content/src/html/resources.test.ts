import { expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';
import { rewritePage } from '../rewrite/rewrite.ts';
import { LAZY_ATTRIBUTES, LAZY_ELEMENTS, RESOURCE_ATTRIBUTES } from './resources.ts';

const HOME = 'http://site.test/';
const source = (html: string) => ({ url: HOME, type: 'text/html', body: Buffer.from(html) });

async function partsOf(html: string): Promise<{ fetched: string; shown: string }> {
  const shown: string[] = [];
  rewritePage(source(html), (url) => `${shown.push(url)}`);
  const fetched = (await analyse(source(html))).outlinks.resources.map(({ url }) => url);
  return { fetched: fetched.join(' ').replaceAll(HOME, ''), shown: shown.join(' ').replaceAll(HOME, '') };
}

test.each([
  ...[...RESOURCE_ATTRIBUTES].flatMap(([element, roles]) => Object.keys(roles).map((name) => [element, name])),
  ...[...LAZY_ELEMENTS].flatMap(([element, lazy]) =>
    lazy.flatMap((to) => LAZY_ATTRIBUTES[to].map((name) => [element, name])),
  ),
])('<%s %s> is fetched, and shown in replay unless it is a script', async (element, name) => {
  // A browser drops these, or reads them as something else, anywhere but in their own parent.
  const parent =
    { image: '<svg>', frame: '<frameset>' }[element] ?? (/^t(?:[dhr]|head|body|foot)$/.test(element) ? '<table>' : '');
  expect(await partsOf(`${parent}<${element} ${name}="a">`)).toEqual({
    fetched: 'a',
    shown: element === 'script' ? '' : 'a',
  });
});

test.each([
  ['<img src="data:,x" data-srcset="a 1x, b 2x">', 'a b', 'a b'],
  ['<img src="img/blank.gif" data-original="a">', 'img/blank.gif a', 'a'],
  ['<img src="small" data-src="large">', 'small large', 'small'],
  ['<img src="a" data-lazy="true" data-src="{{ url }}">', 'a', 'a'],
  ['<iframe srcdoc="<img data-src=a>"></iframe>', 'a', 'a'],
  ['<div data-src="a"></div>', '', ''],
])('of %s, %j is fetched and %j is shown', async (html, fetched, shown) => {
  expect(await partsOf(html)).toEqual({ fetched, shown });
});

test('another picture that waits behind the same placeholder is a change', async () => {
  const [before, after] = await Promise.all(
    ['a', 'b'].map((name) => analyse(source(`<img src="data:," data-src="${name}">`))),
  );
  expect(after.fingerprint).not.toBe(before.fingerprint);
});
