import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { crawl } from '@webtable/crawler';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { DEMO_DATES, DEMO_RULES, DEMO_SEEDS, demoResponse } from './sites/index.ts';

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
    for (era of DEMO_DATES.keys()) await crawl(history, { seeds: DEMO_SEEDS, settings, signal });
  } finally {
    await db.close();
  }
  return () => server.close().closeAllConnections();
}
