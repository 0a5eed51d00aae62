import { describe, expect, test } from 'vitest';
import { checkSelector } from '../html/selectors.ts';
import { analyse } from './analyse.ts';

const URL = 'http://site.test/dir/page';
const read = (body, rules, type = 'text/html') => analyse({ url: URL, type, body: Buffer.from(body) }, rules);
const short = (url) => url.replace('http://site.test', '');

describe('visible text', () => {
  test.each([
    ['<h1>A</h1><p>b <b>c</b>d\n e<br>f', ['A', 'b cd e', 'f']],
    ['<table><tr><td>a<td>b<tr><td>c</table>', ['a | b', 'c']],
    ['<pre>a\n  b</pre>c', ['a', 'b', 'c']],
    ['<title>t</title><style>p{}</style><script>"<p>x"</script><!-- y -->z', ['z']],
    ['a<template><p>b</template><noscript>c</noscript><p hidden>d<b>e</b></p><i style="display: none">f</i>g', ['ag']],
    ['<html hidden><body style="display:none"><p>shown by a script', ['shown by a script']],
    ['<p hidden=until-found>folded', ['folded']],
    ['<svg><title>tip</title><text>seen</text></svg>', ['seen']],
    ['a&nbsp;&amp;&#x1F600;', ['a &😀']],
  ])('%s', async (html, lines) => expect((await read(html)).lines).toEqual(lines));

  test('the title is the first, outside any SVG', async () => {
    const { title, language } = await read(
      '<html lang=fr><svg><title>no</title></svg><title> a\n b </title><title>c</title>',
    );
    expect([title, language]).toEqual(['a b', 'fr']);
  });

  test.each([
    [[0x93, 0xfa, 0x96, 0x7b], 'text/html; charset="Shift_JIS"', '日本'],
    [[0x80, 0xe9], 'text/html;charset=iso-8859-1', '€é'],
    [[...Buffer.from('<meta charset=windows-1251>'), 0xcc, 0xe8, 0xf0], 'text/html', 'Мир'],
    [[...Buffer.from('\ufeffé', 'utf16le')], 'text/plain', 'é'],
    [[...Buffer.from('é')], 'text/html', 'é'],
    [[0x61], 'text/html; charset=iso-2022-kr', 'a'],
    [[...Buffer.from('<meta charset=hz-gb-2312>a')], 'text/html', 'a'],
  ])('%j as %s is %s', async (bytes, type, text) => expect((await read(bytes, {}, type)).lines).toEqual([text]));
});

describe('links', () => {
  test.each([
    ['<a href=a>x</a><A HREF=" /b\n/c ">y</A>', ['/dir/a x', '/b/c y']],
    ['<a href=a>x</a><base href=/other/><base href=/no/>', ['/other/a x']],
    ['<a href=a#1>x</a><a href=a#2>y</a><a href=a>x</a>', ['/dir/a x|y']],
    ['<a href=a><img alt=Logo>home</a><area href=b alt=Map>', ['/dir/a Logo home', '/dir/b Map']],
    ['<a href=a>one<a href=b>two</a>three', ['/dir/a one', '/dir/b two']],
    ['<a href="a?UTM_source=x&id=1&&b">x</a><a href="b;jsessionid=1?gclid=2">y</a>', ['/dir/a?id=1&&b x', '/dir/b y']],
    ['<a href=".;jsessionid=1">x</a>', ['/dir/ x']],
    [
      '<a href=#top>a</a><a href=page>b</a><a href=mailto:a@b>c</a><a href="javascript:x()">d</a><a href="http://[">e</a>',
      [],
    ],
    [
      '<!-- <a href=a> --><script>"<a href=b>"</script><template><a href=c></template><textarea><a href=d></textarea>',
      [],
    ],
    ['<noscript><a href=a>x</a></noscript><a hidden href=b>y</a>', ['/dir/a x', '/dir/b y']],
  ])('%s', async (html, links) => {
    expect((await read(html)).outlinks.links.map(({ to, texts }) => `${short(to)} ${texts.join('|')}`)).toEqual(links);
  });

  test('a pair of pages has the rel words that all its links share', async () => {
    const { links } = (
      await read('<a href=a rel="NoFollow ugc"></a><a href=a rel=nofollow></a><a href=b rel=me></a><a href=b></a>')
    ).outlinks;
    expect(links.map(({ rel }) => rel)).toEqual([['nofollow'], undefined]);
  });

  test('the list of dropped parameters can be added to and taken from', async () => {
    const { links } = (
      await read('<a href="a?ref=1&utm_id=2&gclid=3">', { dropParams: ['ref'], keepParams: ['utm_*'] })
    ).outlinks;
    expect(short(links[0].to)).toBe('/dir/a?utm_id=2');
  });
});

describe('resources', () => {
  test.each([
    ['<img src=a srcset="b,c 1x, d 2x,e"><source srcset=f>', 'text/html', 'a b,c d e f'],
    [
      '<link rel=stylesheet href=a><link rel="shortcut icon" href=b><link rel=canonical href=no><script src=c></script>',
      'text/html',
      'a b c',
    ],
    ['<style>@import "a"; p{background:url(b)}</style><p style="background: url(\'c\')">', 'text/html', 'a b c'],
    [
      '<iframe src=a></iframe><meta http-equiv=Refresh content="0; URL=\'b\'"><img src="data:,x"><img src="">',
      'text/html',
      'a:frame b:refresh',
    ],
    ['/* url(no) */ a{content:"url(no)";b:URL( "a\\62" )} @import url(c);', 'text/css', 'ab c'],
  ])('%s', async (body, type, expected) => {
    const { resources } = (await read(body, {}, type)).outlinks;
    expect(
      resources.map(({ url, role }) => `${url.split('/').at(-1)}${role === 'asset' ? '' : `:${role}`}`).join(' '),
    ).toBe(expected);
  });
});

test.each([
  ['text/html', '%PDF-1.4', 'pdf'],
  ['text/html', 'GIF89a', 'asset'],
  ['', ' <!DOCTYPE html>', 'html'],
  ['', 'words', 'text'],
  ['text/plain', '<html>', 'text'],
  ['application/vnd.ms-excel', 'x', 'document'],
])('%j that starts with %j is %s', async (type, body, kind) => expect((await read(body, {}, type)).kind).toBe(kind));

describe('what counts as a change', () => {
  const differ = async (before, after, rules?, type?) =>
    (await read(before, rules, type)).fingerprint !== (await read(after, rules, type)).fingerprint;
  const renumbered = (html, rules?) => differ(html.replace('#', '170001'), html.replace('#', '170002'), rules);

  test.each([
    '<a href="out?id=1&_wpnonce=#">x</a>',
    '<a href="out?csrf_token=#&id=1">x</a>',
    '<a href="out?token=#">x</a>',
    '<a href="out?authenticity_token=#">x</a>',
    '<a href="big.jpg?v=#">x</a>',
    '<iframe src="form?nonce=#"></iframe>',
    '<img src="logo.png?v=#">',
    '<img src="logo.png?#">',
    '<img src="camera?t=1700#">',
    '<img src="photo?X-Amz-Signature=#">',
  ])('the token in %s does not', async (html) => expect(await renumbered(html)).toBe(false));

  test.each([
    '<a href="https://www.youtube.com/watch?v=#">x</a>',
    '<iframe src="player?v=#"></iframe>',
    '<img src="thumbnail.php?v=#">',
    '<img src="photo.jpg?id=#">',
    '<a href="topic?t=#">x</a>',
    '<a href="voir?annonce=#">x</a>',
    '<a href="item?token_id=#">x</a>',
    '<a href="item?id=#&token=a">x</a>',
  ])('the identifier in %s does', async (html) => expect(await renumbered(html)).toBe(true));

  test('a token that the site keeps does', async () => {
    expect(await renumbered('<a href="coin?token=#">x</a>', { keepParams: ['token'] })).toBe(true);
  });

  test.each([
    ['<a href=a>One</a>\n<a href=b>Two</a>', '<a href=a>One</a><a href=b>Two</a>', 'text/html'],
    ['<p>吾輩は猫で\nある。名前はまだ無い。', '<p>吾輩は猫である。名前は\nまだ無い。', 'text/html'],
    ['<title>猫で\nある</title>', '<title>猫である</title>', 'text/html'],
    ['猫で\nある', '猫であ\r\n\u3000る', 'text/plain'],
  ])('the white space in %j does not, and a letter does', async (before, after, type) => {
    expect([await differ(before, after, {}, type), await differ(before, `${after}!`, {}, type)]).toEqual([false, true]);
  });

  test('tokens stay in the URLs to fetch', async () => {
    expect((await read('<a href="a?token=1">x</a><img src="b.png?v=2">')).outlinks).toMatchObject({
      links: [{ to: 'http://site.test/dir/a?token=1' }],
      resources: [{ url: 'http://site.test/dir/b.png?v=2' }],
    });
  });
});

describe('rules', () => {
  const html =
    '<title>T</title><nav><a href=n>Nav</a></nav><main>One <span class=ad>Buy</span><main>two</main></main><b>x</b><b>y</b>';

  test.each([
    [{ ignore: ['.ad', 'nav'] }, ['One', 'two', 'xy']],
    [{ only: ['main'], ignore: ['.ad'] }, ['One', 'two']],
    [{ only: ['b'] }, ['x', 'y']],
  ])('%j leave out text and keep links', async (rules, lines) => {
    expect(await read(html, rules)).toMatchObject({ title: 'T', lines, outlinks: { links: [{ texts: ['Nav'] }] } });
  });

  test('a selector that matches nothing gives what the streaming reader gives', async () => {
    const streamed = await read(html);
    expect(await read(html, { ignore: ['blink'] })).toEqual({
      ...streamed,
      unmatched: ['blink'],
      watchedOutlinks: streamed.outlinks,
    });
  });

  test.each(['', 'p[', 'a:nonsense'])('%j is refused as a selector', (selector) => {
    expect(() => checkSelector(selector)).toThrow(/not a CSS selector/);
  });
});

test.each([{}, { ignore: ['.ad'] }])('a page nested 200,000 deep is read, under rules %j', async (rules) => {
  const { lines, outlinks } = await read(
    `${'<div><b>'.repeat(100_000)}<script>no</script><a href=a>deep</a>${'</i>'.repeat(1000)}`,
    rules,
  );
  expect([lines, outlinks.links[0].texts]).toEqual([['deep'], ['deep']]);
});
