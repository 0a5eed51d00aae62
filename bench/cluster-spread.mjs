// How evenly the shards of a local cluster take the writes of a new database, by MongoDB's own counters. Nothing is split
// or moved by hand.
// Usage: node bench/cluster-spread.mjs [directory of a running cluster, in place of new ones of two and four shards]
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { open } from '@webtable/engine';
import { inDatabase, onCluster, runWorkers, storedPages, withHistory, writesDuring } from './cluster/databases.mjs';
import { HOSTS, serveHosts } from './cluster/many-hosts.mjs';
import { serveFolder } from './crawl/nginx.mjs';
import { have, POSTGRES_DOCS } from './frame/peers.mjs';
import { atMost, formatTable } from './frame/tables.mjs';

const [PAGES_EACH, WORKERS] = [100, 4];
const [ACCOUNTS, TRANSFERS, OPENERS, LANES] = [1000, 500, 2, 4];

async function crawl(location, workers, leastPages, args) {
  await runWorkers(workers, location, 'crawl', ...args);
  await withHistory(location, async (history) => {
    assert.ok((await storedPages(history)) >= leastPages);
    assert.equal((await history.search('page')).pending, false);
  });
}

async function crawlManual(location) {
  const server = await serveFolder(POSTGRES_DOCS);
  await crawl(location, 1, 1000, [`${server.url}index.html`]).finally(server.stop);
}

async function crawlHosts(location) {
  const { args, stop } = await serveHosts({ pagesEach: PAGES_EACH });
  await crawl(location, WORKERS, HOSTS * PAGES_EACH, args).finally(stop);
}

/** Each reads and writes two accounts, and adds a row to a log whose keys only rise. */
async function transfer(location) {
  let made = 0;
  const opener = async () => {
    const db = await open(location);
    const accounts = await db.table('accounts', { coins: { value: 'number', keep: { versions: 1 } } });
    const log = await db.table('log', { entry: { value: 'json' } });
    const lane = async () => {
      while (made < TRANSFERS) {
        const [key, from, to] = [`${++made}`.padStart(8, '0'), `${randomInt(ACCOUNTS)}`, `${randomInt(ACCOUNTS)}`];
        await db.transaction(async (transaction) => {
          const table = transaction.of(accounts);
          const add = async (row, by) =>
            table.put(row, { coins: { '': by + ((await table.value(row, 'coins', '')) ?? 0) } });
          await add(from, -1);
          await add(to, 1);
          await transaction.of(log).put(key, { entry: { '': { from, to } } });
        });
      }
    };
    await Promise.all(Array.from({ length: LANES }, lane)).finally(() => db.close());
  };
  await Promise.all(Array.from({ length: OPENERS }, opener));
}

const WORK = {
  ...(have('nginx', 'postgresql-doc-15') && { 'one manual, with the index': crawlManual }),
  [`${HOSTS} hosts and ${WORKERS} workers, with the index`]: crawlHosts,
  [`${TRANSFERS} transactions`]: transfer,
};

const rows = [];
for (const which of process.argv[2] ? [{ directory: process.argv[2] }] : [{ shards: 2 }, { shards: 4 }])
  await onCluster(which, async (cluster) => {
    for (const [name, work] of Object.entries(WORK)) {
      const startMs = performance.now();
      const writes = await inDatabase(cluster, (location) => writesDuring(cluster, () => work(location)));
      const share = writes.reduce((sum, each) => sum + each) / writes.length;
      rows.push([
        name,
        writes.length,
        (performance.now() - startMs) / 1000,
        writes.join(', '),
        Math.max(...writes) / share,
      ]);
    }
  });
const target = atMost('the busiest shard against its share', Math.max(...rows.map((row) => row.at(-1))), 1.3);
const columns = ['work', 'shards', 'seconds', 'documents written by each', 'the busiest against its share'];
console.log(formatTable({ title: 'Writes by shard', columns, rows, targets: [target] }));
if (!target.met) process.exitCode = 1;
