import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tidy } from '../links/link-collector.ts';
import { looseFormatting, rootsAndScripts, sloppyPage, tagSoup } from '../testing/markup.ts';
import { scanPage } from './html-scanner.ts';
import { readTree } from './tree-reading.ts';

const found = (reader) => ({
  ...reader,
  lines: reader.lines,
  links: reader.links.map((link) => ({ ...link, text: tidy(link.text) })),
});
const fromTree = (html) => found(readTree(html, {}).whole);

test.each([
  ['a soup of tags', tagSoup],
  ['a page with a few mistakes', sloppyPage],
  ['formatting that is left open', looseFormatting],
  ['stray roots and comments in scripts', rootsAndScripts],
])('the scanner reads %s as the standard tree does, or gives up', (_, pages) => {
  let kept = 0;
  for (const html of fc.sample(pages, { seed: 1, numRuns: 5000 })) {
    const scanned = scanPage(Buffer.from(html));
    if (!scanned) continue;
    kept++;
    expect(found(scanned), html).toEqual(fromTree(html));
  }
  expect(kept).toBeGreaterThan(1000);
});

test.each([
  '<!doctype html><html lang=en><title>a</title><body><p>one<p>two<table><td>1<td>2<tr><th>3</table>',
  '<ul><li><a href=a>one</a><li><p>two</ul><dl><dt>a<dd>b</dl></div></p>',
  '<svg viewBox="0 0 1 1"><title>tip</title><use xlink:href="a.svg#b"/></svg><select><option>a<option>b</select>',
  '<noscript><img src=a.png></noscript><template><p>no</p></template>\r\n<pre>a\rb</pre>',
  '<p><b hidden>a<p>b</b>c',
  '<p><small><i><a href=a>one</a></small></p>\n<br></br>two',
  '<a href=a><em id=e><a href=b>one</a></em></a>',
  '<table><td><p><b hidden>a</p></td></table>b',
  '<p id=a>a<html lang=fr id=b><body id=c><body id=d background=e.png>',
  '<script><!-- <script></script>a</script>b',
  '<script><!-- <script> --></script>a</script>',
  '<p>kept<a href="x',
  '<p>kept<!-- x',
])('the scanner keeps %j', (html) => expect(found(scanPage(Buffer.from(html)))).toEqual(fromTree(html)));

test.each([
  ['text that is moved out of a table', '<table hidden>a</table>'],
  ['formatting that is carried past a table', '<p><b hidden>a</p><table><td>b</table>c'],
  ['a long tag that is copied into many blocks', `<p><b hidden title=${'x'.repeat(500)}>${'<p>a'.repeat(20)}`],
  ['formatting that the tree may have forgotten', `<p><b hidden>${'<object>'.repeat(70)}${'</object>'.repeat(70)}<p>a`],
  ['formatting that ends out of order', '<b hidden>a<p>b</b>c'],
  ['a fourth formatting element of a kind', '<b hidden><b><b><b><b></b></b></b></b>a</b>'],
  ['attributes for a body that may not have begun', '<template></template><link id=a><body id=b>'],
  ['a name that is a known one only in lower case', '<lin\u212a hidden>a'],
  ['a shadow root', '<p><template shadowrootmode=open>a</template>'],
  ['a page that is too deep', '<div>'.repeat(600)],
  ['a tag with too many attributes', `<p ${Array.from({ length: 300 }, (_, n) => `a${n}`).join(' ')} hidden>a`],
])('the scanner gives up at %s', (_, html) => expect(scanPage(Buffer.from(html))).toBeUndefined());
