// Crawls into a local cluster: slow hosts with one worker and with three, quick hosts with and without a limit on pages,
// and a real manual. It also builds an index with one process and with three, and measures what a page takes on a shard.
// A rate runs from the first answer until every page is stored. The search index is built afterwards.
// Usage: node bench/cluster.mjs [rounds] [workers, limit, manual or index; all by default] [directory of a running cluster]
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { inDatabase, onCluster, runWorkers, storedPages, withHistory, writesDuring } from './cluster/databases.mjs';
import { HOSTS, serveHosts } from './cluster/many-hosts.mjs';
import { serveFolder } from './crawl/nginx.mjs';
import { interleave, medians } from './frame/measure.mjs';
import { have, POSTGRES_DOCS } from './frame/peers.mjs';
import { atLeast, formatTable } from './frame/tables.mjs';

const [rounds, only, directory] = [Number(process.argv[2] ?? 3), process.argv[3] ?? 'all', process.argv[4]];
const LATENCY_MS = 100;
const POLL_MS = 25;

/**
 * Crawls without the index, and resolves to the pages stored in a second. `answered()` gives how many the server has sent
 * so far. Looking costs the cluster something, so it begins only at the last answer.
 */
function rateOf(location, workers, args, pages, answered) {
  return withHistory(location, async (history) => {
    let [over, startedMs] = [false, undefined];
    const crawled = runWorkers(workers, location, 'crawl', ...args, '--no-index');
    crawled.catch(() => {}).then(() => (over = true));
    for (; ; await sleep(POLL_MS)) {
      const [last, askedMs, answers] = [over, performance.now(), answered()];
      if (answers > 0) startedMs ??= askedMs - POLL_MS;
      if (answers >= pages && (await storedPages(history)) >= pages) break;
      if (last) await crawled.then(() => assert.fail(`Fewer than ${pages} pages were stored.`));
    }
    const rate = (1000 * pages) / (performance.now() - startedMs);
    const seconds = Math.max(...(await crawled).map((run) => run.seconds));
    assert.equal(answered(), pages);
    return { pages, rate, seconds };
  });
}

async function crawlHosts(location, workers, { pagesEach, pages = HOSTS * pagesEach, latencyMs }, ...flags) {
  let answers = 0;
  const onRequest = (path) => path !== '/robots.txt' && answers++;
  const { args, stop } = await serveHosts({ pagesEach, latencyMs, onRequest });
  return rateOf(location, workers, [...args, ...flags], pages, () => answers).finally(stop);
}

async function compare(cluster, contenders) {
  const runs = Object.entries(contenders).map(([name, run]) => [name, () => inDatabase(cluster, run)]);
  const results = await interleave(Object.fromEntries(runs), rounds);
  return Object.entries(results).map(([name, each]) => ({ name, ...medians(each) }));
}

/** Three workers get three times the pages, so that both runs last about as long. */
async function workers(cluster) {
  const crawl = (count) => (location) =>
    crawlHosts(location, count, { pagesEach: 15 * count, latencyMs: LATENCY_MS }, '--concurrency', '1');
  const [one, three] = await compare(cluster, { 1: crawl(1), 3: crawl(3) });
  return {
    title: `${HOSTS} hosts that answer in ${LATENCY_MS} ms, with one request at a time for each worker`,
    columns: ['workers', 'pages', 'pages/s'],
    rows: [one, three].map(({ name, pages, rate }) => [name, pages, rate]),
    targets: [atLeast('three workers against one', three.rate / one.rate, 2.4)],
  };
}

async function limit(cluster) {
  const pages = HOSTS * 60;
  const [free, limited] = await compare(cluster, {
    none: (location) => crawlHosts(location, 3, { pagesEach: 60 }),
    '--max-pages': (location) => crawlHosts(location, 3, { pagesEach: 65, pages }, '--max-pages', `${pages}`),
  });
  return {
    title: `Three workers and ${HOSTS} hosts that answer at once`,
    columns: ['limit', 'pages', 'pages/s'],
    rows: [free, limited].map(({ name, pages, rate }) => [name, pages, rate]),
    targets: [atLeast('with a limit against without', limited.rate / free.rate, 0.7)],
  };
}

async function sizesOf(database) {
  const $group = { _id: null, documents: { $sum: 1 }, bytes: { $sum: { $bsonSize: '$$ROOT' } } };
  const [{ documents, bytes }] = await database.collection('cells').aggregate([{ $group }]).toArray();
  await database.admin().command({ fsync: 1 });
  const { totalSize } = await database.command({ collStats: 'cells' });
  return { documents, bytes, totalSize };
}

async function manual(cluster) {
  if (!have('nginx', 'postgresql-doc-15')) return undefined;
  const server = await serveFolder(POSTGRES_DOCS);
  const args = [`${server.url}index.html`];
  const seen = new Set();
  const answered = () => {
    for (const { status, path } of server.served({ keep: true }))
      if (status === 200 && path.endsWith('.html')) seen.add(path);
    return seen.size;
  };
  try {
    // This crawl warms the servers up, and tells how many pages there are.
    await inDatabase(cluster, (location) => runWorkers(1, location, 'crawl', ...args, '--no-index'));
    const pages = answered();
    const [result] = await compare(cluster, {
      async manual(location, database) {
        server.served();
        seen.clear();
        const measured = {};
        const writes = await writesDuring(cluster, async () => {
          Object.assign(measured, await rateOf(location, 1, args, pages, answered));
          [{ seconds: measured.indexSeconds }] = await runWorkers(1, location, 'reindex', '--pending');
        });
        return { ...measured, ...(await sizesOf(database)), writes: writes.reduce((sum, each) => sum + each) };
      },
    });
    const { rate, seconds, indexSeconds, writes, documents, bytes, totalSize } = result;
    return {
      title: 'The PostgreSQL manual, with one worker. The sizes are for each page, with the index',
      columns: ['pages', 'pages/s', 'command, s', 'index, s', 'writes', 'documents', 'bytes', 'on disk'],
      rows: [[pages, rate, seconds, indexSeconds, ...[writes, documents, bytes, totalSize].map((all) => all / pages)]],
      targets: [atLeast('pages a second', rate, 180, '')],
    };
  } finally {
    await server.stop();
  }
}

/** The cores are shared, so the CPU time of each process shows how the work was divided better than the clock does. */
async function index(cluster) {
  const pagesEach = 200;
  const build = (count) => async (location) => {
    await crawlHosts(location, 1, { pagesEach });
    const runs = await runWorkers(count, location, 'reindex', '--pending');
    const { total, pending } = await withHistory(location, (history) => history.search('page'));
    assert.deepEqual([total, pending], [HOSTS * pagesEach, false]);
    const cpu = runs.map(({ cpuSeconds }) => cpuSeconds);
    return {
      seconds: Math.max(...runs.map(({ seconds }) => seconds)),
      most: Math.max(...cpu),
      least: Math.min(...cpu),
    };
  };
  const results = await compare(cluster, { 1: build(1), 3: build(3) });
  return {
    title: `Indexing ${HOSTS * pagesEach} pages`,
    columns: ['processes', 'seconds', 'CPU seconds of the busiest', 'of the least busy'],
    rows: results.map(({ name, seconds, most, least }) => [name, seconds, most, least]),
  };
}

const PARTS = { workers, limit, manual, index };
assert.ok(only === 'all' || only in PARTS, `There is no part "${only}".`);
await onCluster({ directory }, async (cluster) => {
  for (const part of only === 'all' ? Object.values(PARTS) : [PARTS[only]]) {
    const table = await part(cluster);
    if (table) console.log(formatTable(table));
    if (table?.targets?.some(({ met }) => !met)) process.exitCode = 1;
  }
});
