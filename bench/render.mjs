// Drawing pages beside Crawlee's PlaywrightCrawler, with the same browser. The CPU time includes the browser's processes.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { findBrowser } from '@webtable/crawler';
import { serveFolder } from './crawl/nginx.mjs';
import { inScratch, interleave, medians, scratch } from './frame/measure.mjs';
import { have } from './frame/peers.mjs';
import { atLeast, atMost } from './frame/tables.mjs';
import { measureTree } from './render/process-tree.mjs';
import { pathOf, writeSite } from './render/site.mjs';
import { crawlWith } from './render/webtable.mjs';

const CRAWLEE = fileURLToPath(new URL('render/crawlee.mjs', import.meta.url));

async function compare(title, flag, shellEvery, { pages, rounds }) {
  const server = await serveFolder(writeSite(scratch(), pages, shellEvery));
  const contenders = {
    webtable: () => crawlWith(flag, server.url, pages),
    crawlee: () =>
      inScratch(async (cwd) => {
        const result = await measureTree([CRAWLEE, new URL(pathOf(0), server.url).href, findBrowser()], { cwd });
        assert.equal(Number(result.stdout), pages, 'Crawlee read another number of pages.');
        return { ...result, drawn: pages };
      }),
  };
  const results = await interleave(contenders, rounds).finally(server.stop);
  const [webtable, crawlee] = [medians(results.webtable), medians(results.crawlee)];
  const row = (label, { seconds, cpuSeconds, drawn }) => [label, seconds, cpuSeconds / pages, drawn];
  return {
    title: `${title}: ${pages.toLocaleString('en')} pages`,
    columns: ['', 'seconds', 'CPU seconds a page', 'pages drawn'],
    rows: [row(`Webtable ${flag}`, webtable), row('Crawlee', crawlee)],
    targets: [
      shellEvery === 1
        ? atMost('CPU time against Crawlee', webtable.cpuSeconds / crawlee.cpuSeconds, 1)
        : atLeast('speed against Crawlee', crawlee.seconds / webtable.seconds, 5),
    ],
  };
}

export default async function* render({ rounds, pages = 200 }) {
  if (!have('nginx', 'chromium', 'react', 'crawlee-playwright')) return;
  yield await compare('Every page needs its script', '--render-all', 1, { pages, rounds });
  yield await compare('One page in twenty needs it', '--render', 20, { pages, rounds });
}
