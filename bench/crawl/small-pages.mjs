// A generated site of small articles, the same on every run.
import fs from 'node:fs';
import path from 'node:path';

const SECTIONS = 20;
const SYLLABLES = 'an be ca do el fi go hu in jo ka le mi no or pa qui re so ta ul ve wo xi ya zo'.split(' ');

function generator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x6d2b79f5) | 0;
    return (state >>> 0) / 2 ** 32;
  };
}

/** 20,000 words, of which a few are used most, as in any language. */
const WORDS = Array.from({ length: 20_000 }, (_, rank) =>
  Array.from(rank.toString(26), (digit) => SYLLABLES[Number.parseInt(digit, 26)]).join(''),
);
const words = (random, count) =>
  Array.from({ length: count }, () => WORDS[Math.floor(WORDS.length ** random()) - 1]).join(' ');

export const pathOf = (page) => (page === 0 ? '/index.html' : `/${WORDS[30 + (page % SECTIONS)]}/${page}.html`);
const titleOf = (page) => words(generator(-1 - page), 4);
const link = (page) => `<li><a href="${pathOf(page)}">${titleOf(page)}</a></li>`;

/** About 3 KB with 12 links: a menu of five, four onward, and three to any page. `site` varies the text. */
export function pageOf(page, pages, site = 0) {
  const random = generator(site * pages + page);
  const onward = [1, 2, 3, 4].map((step) => (4 * page + step) % pages);
  const related = [1, 2, 3].map(() => Math.floor(random() * pages));
  const paragraphs = [1, 2, 3, 4, 5].map(() => `<p>${words(random, 40)} <em>${words(random, 3)}</em>.</p>`);
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${titleOf(page)}</title></head>
<body>
<nav class="menu"><ul>${[0, 1, 2, 3, 4].map(link).join('')}</ul></nav>
<main><article><h1>${titleOf(page)}</h1>
${paragraphs.join('\n')}
</article><aside class="related"><ul>${[...onward, ...related].map(link).join('\n')}</ul></aside></main>
<footer><p>Generated for a benchmark.</p></footer>
</body>
</html>
`;
}

/** The pairs of different pages of which one links to the other. */
export function countLinks(pages) {
  let count = 0;
  for (let page = 0; page < pages; page++)
    count += new Set([`href="${pathOf(page)}"`, ...pageOf(page, pages).match(/href="[^"]*"/g)]).size - 1;
  return count;
}

export function writeSite(folder, pages) {
  for (let page = 0; page < pages; page++) {
    const file = path.join(folder, pathOf(page));
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, pageOf(page, pages));
  }
  return folder;
}
