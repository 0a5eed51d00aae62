import { expect, test } from 'vitest';
import { analyse } from './analysis/analyse.ts';
import { hasNoindexHeader } from './http/robots-tags.ts';
import { outlineOf, weigh } from './weigh/index.ts';

const url = 'https://shop.test/a/kettles';
const source = (html: string) => ({ url, type: 'text/html', body: Buffer.from(`<!doctype html>${html}<p>Kettles`) });
const canonical = (href: string) => `<link rel="canonical" href="${href}">`;
const NOINDEX = '<meta name="ROBOTS" content="follow, NoIndex">';
/** Markup at which the scanner gives up, so that the tree is read. */
const IRREGULAR = '<b><i>x<p></b>';

test.each(['', IRREGULAR])('metadata and fragments are read, before %j', async (end) => {
  const { metadata, outlinks, ids } = await analyse(
    source(`${NOINDEX}${canonical('kettles?utm_source=x')}<meta name=description content=" Good  kettles ">
      <link rel=alternate hreflang=FR href=/fr><link rel=alternate hreflang=de href=/de><link rel=alternate href=/rss>
      <h2 id="café">A</h2><a name=old></a><template><p id=inert></p></template>
      ${['#caf%C3%A9', '#old', '#inert', 'kettles#lost', '#', '#top', '#/route', '#old:~:text=a', '/b#one', '/b#two', 'http://www.shop.test/c#x', 'https://other.test/#y'].map((href) => `<a href="${href}">a</a>`).join('')}${end}`),
  );
  expect(metadata).toEqual({
    noindex: 'meta',
    canonical: url,
    description: 'Good kettles',
    hreflang: [
      { language: 'de', url: 'https://shop.test/de' },
      { language: 'fr', url: 'https://shop.test/fr' },
    ],
  });
  expect(ids).toEqual(['café', 'old']);
  expect(outlinks.fragments).toEqual({
    [url]: ['inert', 'lost'],
    'https://shop.test/b': ['one', 'two'],
    'http://www.shop.test/c': ['x'],
  });
});

test.each([
  ['noindex', true],
  ['noarchive, None', true],
  ['googlebot: noindex', true],
  ['otherbot: nofollow, noindex', false],
  ['max-image-preview: none', false],
  ['noimageindex', false],
])('X-Robots-Tag: %s', (value, expected) => expect(hasNoindexHeader([['x-robots-tag', value]])).toBe(expected));

test.each([
  ['', NOINDEX, 'major', 'it can no longer be indexed'],
  [NOINDEX, '', 'major', 'it can now be indexed'],
  [canonical(url), canonical(url) + canonical('https://staging.test/'), 'major', 'its canonical names another site'],
  ['', canonical('/'), 'major', 'its canonical names another page'],
  ['', canonical(url), 'minor', 'only the canonical'],
  [canonical(url), canonical('http://www.shop.test/a/kettles/'), 'minor', 'only the canonical'],
  ['', '<meta name=description content=New>', 'minor', 'only the description'],
  ['', '<link rel=alternate hreflang=de href=/de>', 'minor', 'only the hreflang links'],
])('%j to %j is %s', async (old, now, weight, reason) => {
  const [before, after] = [source(old), source(now)];
  expect((await analyse(before)).fingerprint).not.toBe((await analyse(after)).fingerprint);
  const background = { times: [0, 1] as const, past: [], sitePages: async () => [] };
  expect(await weigh(await outlineOf(before, {}), await outlineOf(after, {}), background)).toMatchObject({
    weight,
    reason,
  });
});

test('a rule can ignore a description, which is still shown', async () => {
  const read = (text: string) =>
    analyse(source(`<meta name=description content=${text}>`), { ignore: ['meta[name=description]'] });
  const [one, other] = [await read('One'), await read('Other')];
  expect([one.fingerprint, one.metadata?.description]).toEqual([other.fingerprint, 'One']);
});

test.each([
  [NOINDEX, [], true],
  [NOINDEX, ['nav'], true],
  [NOINDEX, ['meta[name]'], false],
  [canonical('https://staging.test/'), [], true],
  [canonical('https://staging.test/'), ['link'], false],
  ['<meta name=description content=New>', [], false],
])('with only a part watched, %j under ignore %j is a change: %s', async (tag, ignore, isChange) => {
  const rules = { only: ['p'], ignore };
  const [before, after] = [source(''), source(tag)];
  expect((await analyse(before, rules)).fingerprint !== (await analyse(after, rules)).fingerprint).toBe(isChange);
  if (!isChange) return;
  const background = { times: [0, 1] as const, past: [], sitePages: async () => [] };
  expect((await weigh(await outlineOf(before, rules), await outlineOf(after, rules), background)).weight).toBe('major');
});
