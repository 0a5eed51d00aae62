import { expect, test } from 'vitest';
import { prose } from '../testing/web.ts';
import { surveyMarkup } from './markup.ts';

const APP = '<script type="module" src="/app.js"></script>';
const survey = (html) => surveyMarkup(Buffer.from(html));

test.each([
  `<title>Shop</title><div id="root"></div>${APP}`,
  `<noscript>You need to enable JavaScript. ${prose(1)}</noscript><div id=x></div>${APP}`,
  `<nav><img src=logo.png><a href=/>Home</a></nav><main>\n</main><footer>${prose(1)}</footer>${APP}`,
  `<h1>Shop</h1><div class="wide" id="__next"><!-- app --></div>${APP}`,
  `<app-root>Loading…</app-root>${APP}`,
  `<div class=spinner><img src=wait.gif>Loading, please wait</div>${APP}`,
  '<SCRIPT>location.replace("/en/")</SCRIPT>',
])('%j looks empty', (html) => expect(survey(html).looksEmpty).toBe(true));

test.each([
  '<div id="root"></div>',
  '<div id="root"></div><script type="application/ld+json">{}</script>',
  `<p>Closed today.</p>${APP}`,
  `<main>本日休業</main>${APP}`,
  `<img src="comic.png">${APP}`,
  `<iframe src="/film"></iframe>${APP}`,
  `<meta http-equiv="Refresh" content="0; url=/new">${APP}`,
  `<div id="root"><h1>Drawn on the server</h1></div>${APP}`,
  `<div id="app"></div><p>${[1, 2, 3, 4, 5].map(prose)}</p>${APP}`,
])('%j does not look empty', (html) => expect(survey(html).looksEmpty).toBe(false));

test("placeholders are a template's empty elements, and not the targets of links", () => {
  const html = `<span id="intro"></span><span id="old"></span><h2>Intro</h2><b id="price">…</b><p>Text</p><ul class="reviews"> </ul>`;
  expect(survey(html).placeholders).toEqual(['b#price', 'ul.reviews']);
});

test.each(['<script', '<!--', '<a ', '<', '<div id="', '<style>'])('a page of nothing but %j is surveyed', (part) => {
  expect(survey(part.repeat(200_000)).placeholders).toEqual([]);
});
