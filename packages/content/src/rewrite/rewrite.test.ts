import { load } from 'cheerio';
import { expect, test } from 'vitest';
import { rewritePage, rewriteStylesheet } from './rewrite.ts';

const locate = (url: string, purpose: string) => `/${purpose}/${url.replace('http://site.test/', '')}`;
const served = (text: string, type: string) => ({ url: 'http://site.test/dir/page', type, body: Buffer.from(text) });
const page = (html: string, type = 'text/html') => rewritePage(served(html, type), locate);

test.each([
  ['<!DOCTYPE html><P CLASS=a>1 &lt; 2 &amp; é<!-- c -->', '<!DOCTYPE html><p class="a">1 &lt; 2 &amp; é'],
  ['<a href="../a?b=1&amp;c#d" target=_blank ping=x>', '<a href="/link/a?b=1&amp;c#d" target="_top">'],
  ['<a href="#d"><a href="page#e">', '<a href="#d"><a href="#e">'],
  ['<a href=" java\nscript:go()" onclick=go()>', '<a>'],
  ['<img src=a><base href="/other/">', '<img src="/asset/other/a">'],
  ['<img srcset="a 1x, //cdn.test/b,c 2x">', '<img srcset="/asset/dir/a 1x, /asset/http://cdn.test/b,c 2x">'],
  ['<img src="data:image/gif,x" data-src=a>', '<img src="/asset/dir/a" data-src="a">'],
  ['<link rel="preconnect stylesheet" href=a integrity=x>', '<link rel="stylesheet" href="/stylesheet/dir/a">'],
  ['<link rel=dns-prefetch href=//a.test><meta http-equiv=refresh content="0;url=a">', ''],
  ['<script>"<p>"</script><noscript><img src=a></noscript>', '<noscript><img src="/asset/dir/a"></noscript>'],
  ['<style>a>b{background:url(a)}</style>', '<style>a>b{background:url("/asset/dir/a")}</style>'],
  ['<p style="background:url(&quot;a&quot;)">', '<p style="background:url(&quot;/asset/dir/a&quot;)">'],
  ['<iframe src=a></iframe><object data=b>', '<iframe src="/frame/dir/a"></iframe><object data="/frame/dir/b">'],
  ['<iframe srcdoc="<img src=a>">', '<iframe srcdoc="&lt;img src=&quot;/asset/dir/a&quot;&gt;">'],
  ['<svg><use href="#i"/><a xlink:href=a>', '<svg><use href="#i"/><a xlink:href="/link/dir/a" target="_top">'],
  ['<form action=a><xmp><b>&amp;</xmp>', '<form><pre>&lt;b&gt;&amp;amp;</pre>'],
])('%s is rewritten', (html, expected) => {
  expect(page(html)).toBe(expected);
});

test('an element that closes itself in XHTML is closed', () => {
  expect(page('<script src="a"/><div/><br/>text', 'application/xhtml+xml')).toBe('<!doctype html><div></div><br/>text');
});

test('a stylesheet’s references are rewritten, and its comments, strings and namespaces are not', () => {
  const css =
    '@import "a"; @namespace url(http://n.test/); /* url(b) */ p { content: "url(c)"; src: url(../d#e), url(data:x) }';
  expect(rewriteStylesheet(served(css, 'text/css'), locate)).toBe(
    '@import "/stylesheet/dir/a"; @namespace url("http://n.test/"); /* url(b) */ p { content: "url(c)"; src: url("/asset/d#e"), url("data:x") }',
  );
});

test('in any jumble of markup, a parser that follows the standard finds nothing that leaves the archive', () => {
  const pieces = `<svg> </svg> <math> <style> <style/> </style> <title> </title> <textarea> </textarea> <noscript> <xmp>
    </noscript> <select> <noembed> </noembed> <iframe> </iframe> <!-- --> <!--> --!> <![CDATA[ ]]> <script> </script> <p_title="
    " ' > < </ <? <!doctype url( ) /* */ \\ <link_rel=preconnect_href=//live.test> <a_href=//live.test> <img_src=//live.test_onerror=x>`
    .split(/\s+/)
    .map((piece) => piece.replaceAll('_', ' '));
  let seed = 1;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return pieces[seed % pieces.length];
  };
  for (let run = 0; run < 3000; run++) {
    const html = Array.from({ length: 10 }, pick).join('');
    const $ = load(page(html), { scriptingEnabled: false });
    expect($('script, link, [onerror], [href^="//"], [src^="//"]').length, html).toBe(0);
  }
});
