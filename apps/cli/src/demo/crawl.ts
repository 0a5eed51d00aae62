import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type CrawlOptions, crawl } from '@webtable/crawler';
import { open, WebtableError } from '@webtable/engine';
import { History } from '@webtable/history';
import { tell } from '../terminal/output.ts';
import { DEMO_DATES, DEMO_DRAWN, DEMO_RULES, DEMO_SEEDS, demoResponse } from './sites/index.ts';

/** Resolves to whether there was a browser to draw it. */
async function drawSite(history: History, options: CrawlOptions): Promise<boolean> {
  try {
    await crawl(history, { ...options, seeds: [DEMO_DRAWN.seed], rendering: { render: 'needed', screenshots: true } });
    return true;
  } catch (error) {
    if (!(error instanceof WebtableError && (error.code === 'NOT_FOUND' || error.code === 'UNAVAILABLE'))) throw error;
    tell(`The demo leaves out its site that scripts draw. ${error.message}`);
    return false;
  }
}

/**
 * Serves the demo's sites on loopback, and crawls them as they were at each of its dates, with the database's clock set
 * to that date. They stay up as they last were, until the function that it resolves to is called.
 */
export async function crawlDemo(directory: string, signal: AbortSignal): Promise<() => void> {
  let era = 0;
  const server = createServer((request, response) => {
    const { status, headers, body } = demoResponse(
      URL.parse(`http://${request.headers.host}${request.url}`) ?? new URL('http://unknown.test/'),
      era,
    );
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  const settings = { connectTo: [`::127.0.0.1:${(server.address() as AddressInfo).port}`] };
  const db = await open(directory, { clock: () => Date.parse(DEMO_DATES[era] as string) * 1000 });
  try {
    const history = await History.open(db);
    for (const [host, rules] of Object.entries(DEMO_RULES)) await history.sites.saveHostRules(host, rules);
    let hasBrowser = true;
    for (era of DEMO_DATES.keys()) {
      await crawl(history, { seeds: DEMO_SEEDS, settings, signal });
      if (hasBrowser && DEMO_DRAWN.eras.some((drawn) => drawn === era))
        hasBrowser = await drawSite(history, { settings, signal });
    }
  } finally {
    await db.close();
  }
  return () => server.close().closeAllConnections();
}
