// A site whose pages form a tree. Some are an empty shell that React fills in from data, and the others are served whole.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const APP = `
import { createElement as h } from 'react';
import { createRoot } from 'react-dom/client';
const root = document.getElementById('root');
if (root)
  fetch(location.pathname.replace('.html', '.json'))
    .then((response) => response.json())
    .then(({ clauses, links }) =>
      createRoot(root).render(
        h('main', null,
          clauses.map((clause, key) => h('p', { key }, clause)),
          links.map((href) => h('a', { key: href, href }, href)))));`;

const word = (n) => ((n * 2_654_435_761) % 2 ** 32).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);

/** Words that only this clause of this page has. */
export const clauseOf = (page, clause) =>
  Array.from({ length: 12 }, (_, index) => word(1 + page * 400 + clause * 12 + index)).join(' ');

export const pathOf = (page) => `/pages/${page}.html`;

/** One page in `shellEvery` needs its script, and nothing in its URL says so. Every page loads that script. */
export function writeSite(folder, pages, shellEvery) {
  const write = (name, text) => fs.writeFileSync(path.join(folder, name), text);
  fs.mkdirSync(path.join(folder, 'pages'));
  const stdin = { contents: APP, resolveDir: fileURLToPath(new URL('..', import.meta.url)) };
  buildSync({ stdin, bundle: true, minify: true, outfile: path.join(folder, 'app.js') });
  write('style.css', 'body { max-width: 50em; margin: auto; font: 16px/1.4 sans-serif } p { margin: 0 }');
  for (let page = 0; page < pages; page++) {
    const clauses = Array.from({ length: 20 }, (_, clause) => clauseOf(page, clause));
    const links = Array.from({ length: 8 }, (_, index) => 8 * page + index + 1)
      .filter((child) => child < pages)
      .map(pathOf);
    const whole = [...clauses.map((text) => `<p>${text}</p>`), ...links.map((to) => `<a href="${to}">${to}</a>`)];
    const isShell = page % shellEvery === shellEvery - 1;
    if (isShell) write(pathOf(page).replace('.html', '.json'), JSON.stringify({ clauses, links }));
    const body = isShell ? '<div id="root"></div>' : `<main>${whole.join('')}</main>`;
    const head = '<!doctype html><title>Terms</title><link rel="stylesheet" href="/style.css">';
    write(pathOf(page), `${head}${body}<script src="/app.js"></script>`);
  }
  return folder;
}
