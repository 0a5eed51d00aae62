// Memory through one long crawl in which every page is drawn.
import { serveFolder } from './crawl/nginx.mjs';
import { median, scratch } from './frame/measure.mjs';
import { have } from './frame/peers.mjs';
import { atMost } from './frame/tables.mjs';
import { writeSite } from './render/site.mjs';
import { crawlWith } from './render/webtable.mjs';

export default async function* renderMemory({ pages = 2000 }) {
  if (!have('nginx', 'chromium', 'react')) return;
  const server = await serveFolder(writeSite(scratch(), pages, 1));
  const samples = [];
  await crawlWith('--render-all', server.url, pages, (sample) => samples.push(sample)).finally(server.stop);
  const rows = ['first', 'second', 'third', 'last'].map((name, quarter) => {
    const part = samples.slice((quarter * samples.length) / 4, ((quarter + 1) * samples.length) / 4);
    const [own, browser] = ['ownMb', 'browserMb'].map((field) => median(part.map((sample) => sample[field])));
    return [`${name} quarter`, own, browser, own + browser];
  });
  yield {
    title: `Memory over ${pages.toLocaleString('en')} drawn pages`,
    columns: ['median of the', 'Webtable, MB', 'the browser, MB', 'both, MB'],
    rows,
    targets: [atMost('the last quarter against the first', rows[3][3] / rows[0][3], 1.15)],
  };
}
