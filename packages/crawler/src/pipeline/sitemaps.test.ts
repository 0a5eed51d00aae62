import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { HOME, links, redirect, typed, world } from '../testing/web.ts';

const xml = (root, entry, urls) =>
  `<?xml version="1.0"?><!-- made --><${root}>${urls.map((url) => `<${entry}><loc>${url}</loc><image:image><image:loc>${HOME}no.png</image:loc></image:image></${entry}>`).join('')}</${root}>`;
const urlset = (...paths) =>
  xml(
    'urlset',
    'url',
    paths.map((path) => HOME + path),
  );
const index = (...paths) =>
  xml(
    'sitemapindex',
    'sitemap',
    paths.map((path) => HOME + path),
  );
const naming = (...paths) => typed('text/plain', paths.map((path) => `Sitemap: ${HOME}${path}`).join('\n'));

test('those in robots.txt lead to pages in scope, through indexes, gzip, redirects and plain lists', async () => {
  const web = await world({
    '/robots.txt': naming('index', 'missing'),
    '/index': index('a.gz', 'moved', 'index'),
    '/a.gz': typed('application/gzip', zlib.gzipSync(urlset('docs/a?x=1&amp;utm_source=map', 'blog/out'))),
    '/moved': redirect('/list'),
    '/list': typed('text/plain', `\ufeff${HOME}docs/b\r\n\r\n${HOME}docs/c`),
    '/missing': { status: 404 },
    '*': 'leaf',
  });
  expect(await web.crawl({}, { seeds: [`${HOME}docs/`] })).toMatchObject({ fetched: 4, failed: 0 });
  expect(await web.stored()).toEqual(['/docs/', '/docs/a?x=1', '/docs/b', '/docs/c']);
  expect(web.events.filter(({ type }) => type === 'warning')).toEqual([
    { type: 'warning', message: `The sitemap ${HOME}missing could not be read. The server answered 404.` },
  ]);
});

test.each([
  ['maps/all.xml', {}, ['/a', '/b', '/linked']],
  ['maps/all.txt', {}, ['/a', '/linked']],
  ['maps/all.xml', { scope: 'page' }, ['/a', '/b']],
  ['maps/all.xml', { maxDepth: 0 }, ['/a', '/b']],
  ['maps/all.xml', { maxPages: 1, perHost: 1 }, ['/a']],
])('%s as a seed under %j gives %j', async (seed, settings, stored) => {
  const web = await world({
    '/maps/all.xml': typed('application/xml', urlset('a', 'b')),
    '/maps/all.txt': typed('text/plain', `${HOME}a\n`),
    '*': links('/linked'),
  });
  expect((await web.crawl(settings, { seeds: [HOME + seed] })).failedSeeds).toEqual([]);
  expect(await web.stored()).toEqual(stored);
});

test('one that a page links to is no page, and a page named like one is', async () => {
  const web = await world({
    '/': links('sitemap.xml', 'sitemap.html'),
    '/sitemap.xml': typed('text/xml', urlset('a')),
    '*': 'leaf',
  });
  await web.crawl();
  expect(await web.stored()).toEqual(['/', '/a', '/sitemap.html']);
});

test('indexes that lead on without end are given up', async () => {
  const web = await world({
    '/robots.txt': naming('1'),
    '/': 'home',
    '*': ({ url }) => index(String(Number(url.slice(1)) + 1)),
  });
  await web.crawl();
  expect(web.requests.length).toBeLessThan(10);
});

const RSS = `<?xml version="1.0"?><rss version="2.0"><channel><link>${HOME}no</link>
  <item><guid>${HOME}no</guid><link><![CDATA[${HOME}a]]></link><description>&lt;meta charset=utf-16></description></item>
  <item><guid>${HOME}b</guid><enclosure url="${HOME}no"/></item><item><guid>no</guid></item></channel></rss>`;
const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/"><link href="no"/>
  <entry><link rel="edit" href="no"/><link href="a"/></entry>
  <entry><source><link href="no"/></source><link rel="alternate" href="${HOME}b"></link></entry></feed>`;
const RDF = `<rdf:RDF><item><link>${HOME}a</link></item><item><link>${HOME}b</link></item></rdf:RDF>`;

test.each([
  ['RSS', RSS],
  ['Atom', ATOM],
  ['RSS 1.0', RDF],
])('%s that robots.txt names is a sitemap', async (_, feed) => {
  const web = await world({ '/robots.txt': naming('feeds/all'), '/feeds/all': typed('text/xml', feed), '*': 'leaf' });
  await web.crawl();
  expect(await web.stored()).toEqual(['/', '/a', '/b']);
});

test.each([
  [{}, ['/a', '/b', '/feeds/all']],
  [{ scope: 'page' }, ['/feeds/all']],
])('a feed as a seed under %j is itself watched, and gives %j on each crawl', async (settings, stored) => {
  const feed = typed('application/rss+xml', RSS, { etag: '"1"' });
  const web = await world({
    '/feeds/all': ({ headers }) => (headers['if-none-match'] ? { status: 304 } : feed),
    '*': links('/linked'),
  });
  await web.crawl(settings, { seeds: [`${HOME}feeds/all`] });
  expect(await web.stored()).toEqual(stored);
  expect(await web.crawl(settings, { seeds: [`${HOME}feeds/all`] })).toMatchObject({ unchanged: stored.length });
});

test('a feed that a page links to is a page, even if it is named like a sitemap', async () => {
  const web = await world({ '/': links('sitemap.rss'), '/sitemap.rss': typed('text/xml', RSS), '*': 'leaf' });
  await web.crawl();
  expect(await web.stored()).toEqual(['/', '/a', '/b', '/sitemap.rss']);
});

test('a feed that a page links to leads only to items in scope, which have it as a backlink', async () => {
  const items = ['news/pier', 'shop/hat'].map((path) => `<item><title>On ${path}</title><link>/${path}</link></item>`);
  const feed = typed('text/html', `<rss><channel>${items.join('')}</channel></rss>`);
  const web = await world({ '/news/': links('feed'), '/news/feed': feed, '*': 'leaf' });
  await web.crawl({}, { seeds: [`${HOME}news/`] });
  expect(await web.stored()).toEqual(['/news/', '/news/feed', '/news/pier']);
  expect(await web.history.links.to(`${HOME}shop/hat`).toArray()).toMatchObject([{ texts: ['On shop/hat'] }]);
});
