import { expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';

const read = (body, type = 'application/xml', rules = {}) =>
  analyse({ url: 'http://site.test/feed', type, body: Buffer.from(body) }, rules);
const rss = (items, about = '') => `<rss version="2.0"><channel><title>News</title>${about}${items}</channel></rss>`;
const item = (inner) => `<item><title>Pier</title>${inner}</item>`;

const RSS = rss(`<item><title>Pier &amp;amp; quay</title><link>/pier?utm_source=rss</link>
  <description><![CDATA[<p>It <b>opens</b>.</p><p>Come.</p>]]></description>
  <pubDate>Tue, 02 Jan 2024 13:00:00 +0100</pubDate></item>`);
const RDF = `<?xml version="1.0"?><!-- by hand --><rdf:RDF><channel><title>News</title></channel>
  <item rdf:about="http://site.test/pier"><title>Pier &amp; quay</title><dc:date>2024-01-02T12:00:00Z</dc:date>
  <description>It opens.&lt;br>Come.</description></item></rdf:RDF>`;
const ATOM = `<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="/x/"><a:title>News</a:title><a:entry>
  <a:title type="html">Pier &amp;amp; quay</a:title><a:link href="../pier"/><a:id>1</a:id>
  <a:published>2024-01-02T12:00:00Z</a:published>
  <a:content type="xhtml"><div>It opens.<br/>Come.</div></a:content></a:entry></a:feed>`;

test.each([
  [RSS, 'application/rss+xml'],
  [RSS, 'text/html'],
  [RDF, 'application/octet-stream'],
  [RDF, ''],
  [ATOM, 'text/plain'],
])('feed %# is read by its items, whatever its type', async (body, type) => {
  expect(await read(body, type)).toMatchObject({
    kind: 'text',
    title: 'News',
    lines: ['Pier & quay', 'http://site.test/pier', 'published: 2024-01-02T12:00:00Z', 'It opens.', 'Come.'],
    outlinks: { links: [{ to: 'http://site.test/pier', texts: ['Pier & quay'] }] },
  });
});

test.each([
  [rss(item(''), '<lastBuildDate>1</lastBuildDate>'), rss(item(''), '<lastBuildDate>2</lastBuildDate>'), false],
  [
    rss(item('<enclosure url="a" type="b"/><author>c</author>')),
    rss(item("<author>c</author><enclosure type='b' url='a'/>")),
    false,
  ],
  [rss(item('<slash:comments>1</slash:comments><atom:updated>1</atom:updated>')), rss(item('')), false],
  [
    rss(item('<link>/a</link>') + item('<link>/b</link>')),
    rss(item('<link>/b</link>') + item('<link>/a</link>')),
    false,
  ],
  [rss(item('<link>/a</link>')), rss(item('<link>/b</link>')), true],
  [rss(item('<enclosure url="a"/>')), rss(item('<enclosure url="b"/>')), true],
  [rss(item('<g:price>4</g:price>')), rss(item('<g:price>5</g:price>')), true],
  ['<feed><price>4</price></feed>', '<feed><price>5</price></feed>', true],
])('whether %s and %s differ is %s', async (before, after, expected) => {
  expect((await read(before)).fingerprint !== (await read(after)).fingerprint).toBe(expected);
});

test('text can be ignored, and selectors are passed over', async () => {
  const rules = { only: ['main'], ignoreText: ['views: \\d+'] };
  expect((await read(rss(item('<views>7</views>')), 'text/xml', rules)).lines).toEqual(['Pier']);
});

test('a feed that is nested 200,000 deep is read as text', async () => {
  const body = rss(item('<b>'.repeat(200_000)));
  expect((await read(body)).lines).toEqual([body]);
});
