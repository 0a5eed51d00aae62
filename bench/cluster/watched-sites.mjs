// Sites whose every page changes with each edition, the receiver of their alerts, and the checks of what crawls stored.
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { urlOf } from '@webtable/engine/web';

/** An alert lists up to 100 pages. */
const [HOSTS, PAGES] = [12, 8];
const LATENCY_MS = 300;

const homeOf = (host) => `http://site${host % HOSTS}.test/`;
export const SEEDS = Array.from({ length: HOSTS }, (_, host) => homeOf(host));
export const URLS = SEEDS.flatMap((home) => Array.from({ length: PAGES }, (_, n) => `${home}${n || ''}`));

const wordOf = (edition) => `edition${edition}`;

/** The last page of each site is linked only from another, so that workers have to hand URLs on. */
function page(host, n, edition) {
  const onward = n < PAGES - 2 ? `/${n + 1}` : `${homeOf(host + 1)}${PAGES - 1}`;
  const terms = `Under ${wordOf(edition)} of these terms, we keep your letters for ${edition + 1} years.`;
  // The index looks at every page whose links have changed, so these make enough work for the workers to share it.
  const outside = Array.from(
    { length: 8 },
    (_, link) => `<a href="//site${host}.test:81/${edition}/${n}/${link}">A law</a>`,
  );
  return `<title>Terms ${host} ${n}</title><main><p>${terms}</p><a href="${onward}">More terms</a>${outside}</main>`;
}

/** Gives `{ port, edition, messages }`. Set `edition` between crawls. */
export async function serveSites(address) {
  const sites = { edition: 1, messages: [] };
  const server = http.createServer(async (request, response) => {
    if (request.method === 'POST')
      return json(request).then(
        (message) => response.end(`${sites.messages.push(message)}`),
        () => response.destroy(),
      );
    if (request.url === '/robots.txt') return response.writeHead(404).end();
    await sleep(LATENCY_MS);
    const body = page(Number(/\d+/.exec(request.headers.host)), Number(request.url.slice(1)), sites.edition);
    return response.writeHead(200, { 'content-type': 'text/html' }).end(body);
  });
  await once(server.listen(0, address), 'listening');
  return Object.assign(sites, { port: server.address().port });
}

/** How many faults of each kind there are once every edition has been crawled. `visits` are those that workers printed. */
export async function checkHistory(history, { edition: editions, messages }, visits) {
  const table = await history.db.table('webtable');
  const rows = await table.scan({ families: ['contents', 'version', 'visit'], versions: 'all' }).toArray();
  const cells = (family) => rows.flatMap((row) => row.versions(family, ''));
  const editionsIn = (row) =>
    new Set(row.versions('contents', '').map(({ value }) => /edition\d+/.exec(Buffer.from(value))[0])).size;

  const counted = { pages: 0, versions: 0, visits: 0 };
  for await (const host of history.hosts()) for (const name of Object.keys(counted)) counted[name] += host[name];
  const stored = { pages: rows.length, versions: cells('version').length, visits: cells('visit').length };

  const activity = (await (await history.db.table('webtable.activity')).get('*')).cells();
  const sumOf = (period, name) =>
    activity.reduce(
      (sum, { family, qualifier, value }) => sum + (family === period && qualifier[1] === name ? value : 0),
      0,
    );
  const isMiscounted = (name) =>
    [counted[name], sumOf('day', name), sumOf('minute', name)].some((n) => n !== stored[name]);

  // A later crawl would store a lost version again, but its worker would then have told of it twice.
  const unstored = rows.map((row) => {
    const own = visits.filter(([url]) => url === urlOf(row.key));
    const versions = own.filter(([, outcome]) => outcome === 'new' || outcome === 'changed');
    return Math.max(
      0,
      own.length - row.versions('visit', '').length,
      versions.length - row.versions('version', '').length,
    );
  });

  // A message may be sent again, under the same id.
  const told = [...new Map(messages.map(({ id, changes }) => [id, changes])).values()]
    .flat()
    .filter(({ kind }) => kind === 'changed');
  const distinct = new Set(told.map(({ url, time }) => `${url} ${time}`)).size;

  let unfound = 0;
  for (let edition = 1; edition <= editions; edition++) {
    const total = async (ever) => (await history.search(wordOf(edition), { ever, limit: 1 })).total;
    unfound += Math.abs(URLS.length - (await total(true)));
    unfound += Math.abs((edition === editions ? URLS.length : 0) - (await total(false)));
  }
  return {
    versions: URLS.length * editions - rows.reduce((sum, row) => sum + editionsIn(row), 0),
    visits: unstored.reduce((sum, each) => sum + each),
    hostCounts: Object.keys(counted).filter(isMiscounted).length,
    missingAlerts: Math.abs(URLS.length * (editions - 1) - distinct),
    doubledAlerts: told.length - distinct,
    unfound,
  };
}
