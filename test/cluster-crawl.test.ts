import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { crawl, listWorkers } from '@webtable/crawler';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, test, vi } from 'vitest';
import { HOME, links, prose, serveWeb } from '../packages/crawler/src/testing/web.ts';
import { closedAfterTest } from '../packages/engine/src/testing/databases.ts';
import { cluster, connect, killPrimary, onFirstShard } from '../packages/mongodb/src/testing/cluster.ts';
import { finished, jsonLines, terminal } from './command.ts';

const [HOSTS, PAGES, PER_HOST] = [20, 20, 2];
const client = connect();
const home = (host) => `http://site${host % HOSTS}.test/`;
/** Enough for the balancer to move a range, even once it is compressed. */
const padding = (seed) => createHash('shake128', { outputLength: 24_000 }).update(`${seed}`).digest('base64');

/** Some pages are linked only from another host, so they are found only if workers hand URLs on. */
async function web() {
  const [unanswered, peaks] = [new Map(), new Map()];
  const served = await serveWeb({
    async '*'({ headers, url }, response) {
      const [host, n] = [Number(/\d+/.exec(headers.host)), Number(url.slice(1))];
      unanswered.set(host, (unanswered.get(host) ?? 0) + 1);
      peaks.set(host, Math.max(peaks.get(host) ?? 0, unanswered.get(host)));
      await Promise.race([sleep(served.latencyMs), new Promise((resolve) => response.on('close', resolve))]);
      unanswered.set(host, unanswered.get(host) - 1);
      const onward = [2 * n + 1, 2 * n + 2].filter((next) => next < PAGES);
      const hrefs = onward.map((next) => home(next % 3 === 0 ? host + 7 : host) + next);
      return `<title>${host} ${n}</title><p>${prose(host * PAGES + n)}</p>${links('/', ...hrefs)}<!--${padding(host * PAGES + n)}-->`;
    },
  });
  return Object.assign(served, { peaks, latencyMs: 0 });
}

async function contentsOf(location) {
  const history = await History.open(closedAfterTest(await open(location, { readOnly: true })));
  const { items } = await history.pages.list({ limit: 10_000 });
  const anchors = await (await history.db.table('webtable')).scan({ families: ['anchor'], versions: 'all' }).toArray();
  const hosts = [];
  for await (const { pages, versions } of history.hosts()) hosts.push([pages, versions]);
  return {
    pages: items.map(({ url, status, title, digest, versions }) => ({ url, status, title, digest, versions })),
    links: anchors.flatMap((row) => row.cells().map(({ qualifier, value }) => [row.key, qualifier, value])),
    hosts,
  };
}

test.skipIf(!cluster)(
  'three workers store what one embedded crawl does, though a worker and a primary are killed',
  async () => {
    const site = await web();
    const command = [
      ...['crawl', ...Array.from({ length: HOSTS }, (_, host) => home(host))],
      ...['--connect-to', `::127.0.0.1:${site.port}`, '--per-host', `${PER_HOST}`, '--concurrency', '12'],
    ];
    const alone = terminal();
    await alone.ok(...command);
    const expected = await contentsOf(alone.db);
    expect(expected.pages).toHaveLength(HOSTS * PAGES);

    const { name, location } = await onFirstShard(client);
    const db = closedAfterTest(await open(location));
    const { start, json, ok } = terminal({ db: location });
    // Slow at first, so that the crawl lasts until all three have hosts.
    site.latencyMs = 1000;
    site.peaks.clear();
    const [victim, ...others] = [1, 2, 3].map(() => start(...command));
    const endings = others.map(finished);
    const working = async () => (await listWorkers(db)).filter(({ hosts, counts }) => hosts > 0 && counts.fetched > 0);
    await vi.waitFor(async () => expect(await working()).toHaveLength(3), { timeout: 90_000, interval: 300 });
    victim.kill('SIGKILL');
    await killPrimary();
    site.latencyMs = 30;
    for (const { code, err } of await Promise.all(endings)) expect(code, err).toBe(0);

    expect(await contentsOf(location)).toEqual(expected);
    expect(Math.max(...site.peaks.values())).toBe(PER_HOST);
    const owners = async () => {
      const $match = { ns: `${name}.cells` };
      const [{ shards }] = await client
        .db('admin')
        .aggregate([{ $shardedDataDistribution: {} }, { $match }])
        .toArray();
      return shards.filter(({ ownedSizeBytes }) => ownedSizeBytes > 500_000).length;
    };
    await vi.waitFor(async () => expect(await owners()).toBe(2), { timeout: 90_000, interval: 1000 });

    const word = prose(45).split(' ')[3];
    const found = async (user) => (await user.json('search', word)).map(({ url }) => url).sort();
    expect(await found({ json })).toEqual(await found(alone));
    expect(await found({ json })).toContain(`${home(2)}5`);
    expect(await json('changes', 'site3.test')).toHaveLength(PAGES);
    await ok('export', `${alone.cwd}/out.warc.gz`);
    const again = terminal();
    await again.ok('import', `${alone.cwd}/out.warc.gz`, '--no-index');
    expect(await contentsOf(again.db)).toEqual(expected);
    const { url } = await jsonLines(start('serve', '--port', '0', '--json'))();
    for (const path of ['', 'pages', 'changes', `search?q=${word}`, 'crawls'])
      expect(await (await fetch(url + path)).text(), path).toMatch(/site\d+\.test/);
  },
  600_000,
);

test.skipIf(!cluster)(
  'two crawls of one process share a host, and the second keeps it when the first stops',
  async () => {
    const page = ({ url }) => sleep(20).then(() => prose(Number(url.slice(3))));
    const list = (count) => links(...Array.from({ length: count }, (_, n) => `${n}`));
    const site = await serveWeb({ '/a/': list(3000), '/b/': list(5), '/c/': list(30), '*': page });
    const history = await History.open(closedAfterTest(await open((await onFirstShard(client)).location)));
    const start = (folder, perHost, options = {}) =>
      crawl(history, {
        seeds: [HOME + folder],
        settings: { connectTo: [`::127.0.0.1:${site.port}`], perHost },
        ...options,
      });
    const stop = new AbortController();
    const long = start('a/', 1, { signal: stop.signal });
    await vi.waitFor(() => expect(site.hits('/a/0')).toHaveLength(1), { timeout: 60_000 });

    expect([await start('b/', 8), site.peak]).toMatchObject([{ new: 6 }, 1]);
    const warnings = [];
    const onEvent = ({ type, message }) =>
      type === 'warning' ? warnings.push(message) : type === 'visit' && stop.abort();
    expect([await start('c/', 1, { onEvent }), await long]).toMatchObject([{ new: 31 }, { stopped: true }]);
    expect([warnings, await listWorkers(history.db)]).toEqual([[], []]);
  },
  300_000,
);
