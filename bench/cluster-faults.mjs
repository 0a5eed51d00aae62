// Four crawlers and two streams of transactions work on a sharded cluster while members and workers are killed and links
// are cut. It then checks what was stored and sent. Last it plants a fault for each check, which that check must find.
// It needs Linux, with unshare, nsenter and ip, and either root or user namespaces.
// Usage: node bench/cluster-faults.mjs [faults]
import { randomInt } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { deploy } from './cluster/deployment.mjs';
import { checkLedger, openLedger } from './cluster/ledger.mjs';
import { addHost, isolate, OWN_ADDRESS } from './cluster/network.mjs';
import { checkHistory, serveSites, URLS } from './cluster/watched-sites.mjs';
import { scratch } from './frame/measure.mjs';
import { atLeast, atMost, formatTable } from './frame/tables.mjs';

const FAULTS = Number(process.argv[2] ?? 100);
const [WORKERS, WRITERS, FAULTS_PER_EDITION] = [4, 2, 5];
const LULL_MS = 20_000;
const [CRAWLER, WRITER] = ['crawl-worker', 'ledger-writer'].map((name) =>
  fileURLToPath(new URL(`cluster/${name}.mjs`, import.meta.url)),
);
/** One cut in five outlasts a worker's lease. */
const cutMs = () => (randomInt(5) === 0 ? randomInt(16_000, 25_000) : randomInt(1000, 7000));
const restMs = () => randomInt(1000, 5000);

await isolate();
const pick = (items) => items[randomInt(items.length)];
const log = (text) => console.error(`${`${Math.round(performance.now() / 1000)}`.padStart(5)} s  ${text}`);

const { url, routers, sets } = await deploy(scratch());
const location = `${url}/faults`;
const sites = await serveSites(OWN_ADDRESS);
const db = await open(location);
const [history, ledger] = [await History.open(db), await openLedger(db)];
await history.alerts.add({ target: `http://${OWN_ADDRESS}:${sites.port}/alerts`, minor: true });

const failures = [];

/** A host whose program is started again until it succeeds, as a service manager would. */
async function addClient(name, onLine = () => {}) {
  const client = { host: await addHost(name), child: undefined };
  client.run = async (args, onStart) => {
    for (let failed = 0; failed < 20; ) {
      const child = client.host.run(process.execPath, args);
      client.child = child;
      onStart?.(child);
      readline.createInterface(child.stdout).on('line', onLine);
      const [[status, signal], said] = await Promise.all([once(child, 'close'), child.stderr.toArray()]);
      client.child = undefined;
      if (status === 0) return;
      if (signal !== 'SIGKILL') log(`${name} failed (${failures.push(++failed)}): ${said.join('').trim().slice(-600)}`);
      await sleep(1000);
    }
    throw new Error(`${name} keeps failing.`);
  };
  return client;
}

const outcomes = new Map();
const [workers, writers, visits] = [[], [], []];
for (let n = 1; n <= WORKERS; n++) workers.push(await addClient(`worker${n}`, (line) => visits.push(line.split(' '))));
for (let n = 1; n <= WRITERS; n++)
  writers.push(await addClient(`writer${n}`, (line) => outcomes.set(...line.split(' '))));

const CRAWL = [CRAWLER, location, `${OWN_ADDRESS}:${sites.port}`];
const crawlEdition = () => Promise.all(workers.map((worker) => worker.run(CRAWL)));

async function kill(member) {
  await member.kill();
  await sleep(restMs());
  await member.restart();
  return member;
}

async function killClient(clients) {
  for (; ; await sleep(100)) {
    const client = pick(clients);
    if (client.child?.kill('SIGKILL')) return client;
  }
}

async function cut(victim) {
  victim.host.cut();
  await sleep(cutMs());
  victim.host.mend();
  return victim;
}

const [config, ...shards] = sets;
/** Each with how many of every 20 faults it makes. */
const KINDS = [
  ["a shard's primary killed", 5, async () => kill(await pick(shards).primary())],
  ['a router or the config server killed', 2, async () => kill(pick([...routers, await config.primary()]))],
  ['a crawler killed', 4, () => killClient(workers)],
  ['a writer of transactions killed', 1, () => killClient(writers)],
  ["a shard's primary cut off", 3, async () => cut(await pick(shards).primary())],
  ['a router cut off', 1, () => cut(pick(routers))],
  ['a crawler cut off', 3, () => cut(pick(workers))],
  ['a writer of transactions cut off', 1, () => cut(pick(writers))],
];

const made = new Map(KINDS.map(([kind]) => [kind, 0]));
const deck = [];
let faults = 0;

async function makeFaults(count) {
  for (const last = Math.min(FAULTS, faults + count); faults < last; ) {
    if (deck.length === 0) deck.push(...KINDS.flatMap(([kind, share, make]) => Array(share).fill([kind, make])));
    const [[kind, make]] = deck.splice(randomInt(deck.length), 1);
    await sleep(restMs());
    const { host } = await make();
    made.set(kind, made.get(kind) + 1);
    log(`fault ${++faults}, edition ${sites.edition}, ${outcomes.size} transactions: ${kind} (${host.name})`);
  }
}

// The first crawl sends no alert, so the faults begin after it.
await crawlEdition();
let calm = false;
const writing = writers.map((writer) => writer.run([WRITER, location], (child) => calm && child.stdin.end()));
const progress = new EventEmitter();
const crawling = (async () => {
  while (!calm) {
    sites.edition++;
    await crawlEdition();
    progress.emit('edition');
  }
})();
while (faults < FAULTS) {
  await makeFaults(FAULTS_PER_EDITION);
  // Without a lull, the faults would keep one crawl from ending, and few would meet its index or its alert.
  await Promise.race([once(progress, 'edition'), sleep(LULL_MS)]);
}
calm = true;
for (const { child } of writers) child?.stdin.end();
await Promise.all([crawling, ...writing]);
// A message that a killed worker was sending waits for its lease, and then for any crawl.
for (let tries = 0; tries < 10 && (await history.alerts.due()).length > 0; tries++) await workers[0].run(CRAWL);

const check = async () => ({
  ...(await checkLedger(ledger, outcomes)),
  ...(await checkHistory(history, sites, visits)),
});
const found = await check();

const idsThatWere = (wanted) => [...outcomes].flatMap(([id, outcome]) => (outcome === wanted ? id : []));
const acknowledged = idsThatWere('acknowledged');
const counts = [...new Set(outcomes.values())].map((outcome) => [
  `transactions: ${outcome}`,
  idsThatWere(outcome).length,
]);
const [pages, hosts, search] = await Promise.all(['', '.hosts', '.search'].map((end) => db.table(`webtable${end}`)));
const firstOf = (table) => table.keys({ prefix: 'test.', limit: 1 }).toArray();
const [[page], [host]] = await Promise.all([pages, hosts].map(firstOf));
const alert = sites.messages.find(({ changes }) => changes.some(({ kind }) => kind === 'changed'));
/** What each check looks for, and how to plant one. */
const CHECKS = {
  counters: ['counters doubled or short', () => ledger.accounts.increment('0', 'count', '')],
  balances: ['balances that a transaction overwrote', () => ledger.accounts.put('0', { coins: { '': 0.5 } })],
  torn: ['transactions stored in part', () => ledger.receipts.put('alone', { entry: { '': {} } })],
  lost: ['acknowledged transactions lost', () => ledger.entries.delete(acknowledged[0])],
  refused: ['refused transactions stored', () => outcomes.set(acknowledged[1], 'UNAVAILABLE')],
  versions: ['versions of pages lost', () => pages.delete(page, { family: 'contents' })],
  visits: ['visits that were printed and lost', () => pages.delete(page, { family: 'visit' })],
  hostCounts: ["hosts' counters doubled or short", () => hosts.increment(host, 'count', 'pages')],
  doubledAlerts: ['changes told in two messages', () => sites.messages.push({ ...alert, id: 'another' })],
  missingAlerts: ['changes without an alert', () => sites.messages.splice(0)],
  unfound: ['pages that a search gets wrong', () => search.delete('*', { family: 'manifest' })],
};
const rows = [];
for (let before = found; rows.length < Object.keys(CHECKS).length; ) {
  const [key, [name, plant]] = Object.entries(CHECKS)[rows.length];
  await plant();
  const after = await check();
  rows.push([name, found[key], after[key] - before[key]]);
  before = after;
}

const targets = [
  atMost('faults found', Math.max(...Object.values(found)), 0, ''),
  atMost('programs that failed', failures.length, 0, ''),
  atLeast('checks that find a planted fault', rows.filter(([, , planted]) => planted > 0).length, rows.length, ''),
];
const work = [
  ...made,
  ...counts,
  [`editions of ${URLS.length} pages crawled`, sites.edition],
  ['visits printed', visits.length],
];
console.log(formatTable({ title: `${FAULTS} faults`, columns: ['what', 'times'], rows: work }));
console.log(formatTable({ title: 'Checks', columns: ['check', 'found', 'after planting one'], rows, targets }));
process.exit(targets.every(({ met }) => met) ? 0 : 1);
