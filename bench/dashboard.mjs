// Times every screen on a table of 100,000 pages, one of which has 10,000 versions and one 100,000 backlinks. Then asks
// eight at a time for every view of a 50 MB page, and measures the longest stall of the server's event loop.
// The targets are 200 ms for a screen or a stall, and 500 MB for the server on the table. It exits 1 if one is missed.
//
//   node bench/dashboard.mjs [--only screens|large] [DIRECTORY]
//
// With a directory, the databases are built in it once and kept for the next run.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { exists, open } from '@webtable/engine';
import { History } from '@webtable/history';
import { webtableCommand } from './frame/measure.mjs';

const [PAGES, VERSIONS, RUNS, PAUSE_MS] = [100_000, 10_000, 5, 250];
const [TARGET_MS, TARGET_MB] = [200, 500];
const HOME = 'https://big.test/';
const [BUSY, LARGE, HUGE] = [`${HOME}busy`, `${HOME}large`, `${HOME}huge`];
const [HUGE_BYTES, AT_ONCE] = [50e6, 8];
const [START, HOUR] = [Date.UTC(2024, 0, 1) * 1000, 3_600_000_000];

let seed = 1;
function random(below) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}
const words = (count) => Array.from({ length: count }, () => `w${(random(150) * random(150)).toString(36)}`).join(' ');
const urlOf = (n) => `${HOME}section-${n % 40}/part-${n % 1000}/page-${n}`;

const link = (url) => `<a href="${url}">${words(2)}</a> `;
const capture = (url, time, body, status = 200, headers = []) => ({
  url,
  time,
  status,
  headers: [['content-type', 'text/html'], ...headers],
  body: Buffer.from(body),
});

function* manyPages() {
  yield capture(HOME, START, `<title>Home</title>${link(BUSY)}${link(urlOf(1))}`);
  for (let n = 0; n < PAGES; n++) {
    const links = [
      HOME,
      `https://other-${random(300)}.test/`,
      ...Array.from({ length: 8 }, () => urlOf(random(PAGES))),
    ];
    const body = `<title>Page ${n}</title><p>${words(60)}<p>${words(60)}<nav>${links.map(link).join('')}</nav>`;
    yield capture(urlOf(n), START + n * 500_000, body);
  }
  for (let n = 0; n < PAGES; n += 100) {
    yield capture(urlOf(n), START + 2000 * HOUR + n, '', 404);
    yield capture(urlOf(n + 1), START + 2000 * HOUR + n, '', 301, [['location', urlOf(n + 2)]]);
  }
  const paragraphs = Array.from({ length: 30 }, () => words(30));
  for (let n = 0; n < VERSIONS; n++) {
    paragraphs[1 + random(paragraphs.length - 1)] = words(30);
    yield capture(BUSY, START + n * HOUR, `<title>Busy</title>${link(HOME)}<p>${paragraphs.join('\n<p>')}`);
  }
  for (const time of [START, START + HOUR])
    yield capture(LARGE, time, Array.from({ length: 22_000 }, () => `<p>${words(50)}</p>`).join('\n'));
  yield capture('https://other-1.test/', START, link(HOME));
}

/** Two versions, which differ in one paragraph of each thousand. */
function* hugePage() {
  yield capture(HOME, START, `<title>Home</title>${link(HUGE)}`);
  const paragraphs = [];
  for (let bytes = 0; bytes < HUGE_BYTES; bytes += paragraphs.at(-1).length)
    paragraphs.push(`<p>${words(50)} ${link(urlOf(random(PAGES)))}</p>\n`);
  yield capture(HUGE, START, paragraphs.join(''));
  yield capture(HUGE, START + HOUR, paragraphs.map((old, n) => (n % 1000 ? old : `<p>${words(50)}</p>\n`)).join(''));
}

async function build(directory, queue) {
  console.error(`Building the table in ${directory}…`);
  const db = await open(directory);
  const history = await History.open(db);
  const work = async () => {
    for (const capture of queue) await history.record(capture);
  };
  await Promise.all(Array.from({ length: 16 }, work));
  await history.updateDerived();
  await db.close();
}

const PAGE_VIEWS = ['', '/text', '/blame', '/source', '/backlinks', '/links', '/visits', '/row'];
const SITE_VIEWS = ['', '/tree', '/statuses', '/broken', '/redirects', '/removed', '/ranks'];
const SCREENS = [
  '/?',
  '/crawls?',
  '/pages?',
  `/pages?under=${HOME}section-7/`,
  ...SITE_VIEWS.map((view) => `/site${view}?host=big.test`),
  ...[BUSY, HOME].flatMap((url) => PAGE_VIEWS.map((view) => `/page${view}?url=${url}`)),
  ...['text', 'source', 'links', 'rendered'].map((mode) => `/diff?url=${BUSY}&from=2024-02&mode=${mode}`),
  '/changes?',
  `/changes?under=${HOME}section-7/`,
  '/search?q=w2s+w5k',
  '/search?q=w0',
  '/changes/all?',
  '/changes.atom?',
  '/table?',
  '/table/rows?table=webtable',
  '/table/cells?table=webtable&key=test.big/&family=anchor',
];

/** `webtable serve`, as users run it. `usage` gives its figures since it began to listen. */
async function startServer(directory) {
  const server = fork(webtableCommand, ['serve', '--db', directory, '--port', '0', '--json'], {
    execArgv: ['--import', import.meta.resolve('./dashboard/probe.mjs')],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const { url: origin } = JSON.parse((await once(server.stdout, 'data'))[0]);
  const time = async (screen) => {
    const start = performance.now();
    const response = await fetch(new URL(screen, origin), { headers: { accept: 'text/html' } });
    for await (const _ of response.body);
    if (!response.ok) throw new Error(`${screen} answered ${response.status}.`);
    return Math.round(performance.now() - start);
  };
  const usage = async () => {
    server.send('usage');
    return (await once(server, 'message'))[0];
  };
  await usage();
  return { time, usage, stop: () => server.kill() };
}

async function measureScreens(directory) {
  const { time, usage, stop } = await startServer(directory);
  const rows = {};
  const sample = async (screen) => {
    const times = [];
    while (times.length < RUNS) times.push(await time(screen));
    rows[screen] = { first: times[0], median: times.toSorted((a, b) => a - b)[RUNS >> 1], worst: Math.max(...times) };
  };
  /** JSON waits for a report. Meanwhile another screen must still answer. */
  const report = async (screen) => {
    const [shown, meanwhile] = [await time(screen), []];
    let done = false;
    const finished = time(`/api${screen}`).finally(() => {
      done = true;
    });
    do {
      meanwhile.push(await time('/pages'));
      await sleep(PAUSE_MS);
    } while (!done);
    rows[`${screen}, while it is worked out`] = { first: shown, worst: Math.max(shown, ...meanwhile) };
    console.log(`${screen} was ready after ${await finished} ms`);
  };
  try {
    console.log(`The first request after starting took ${await time('/')} ms`);
    for (const asOf of ['', '&at=2024-06-30']) {
      await report(`/site?host=big.test${asOf}`);
      await report(`/page/blame?url=${BUSY}${asOf}`);
      for (const screen of SCREENS) await sample(screen + asOf);
    }
    for (const route of ['web/20240601', 'web/20240601if_', 'timegate']) await sample(`/${route}/${BUSY}`);
    await sample(`/cdx?url=big.test/*&limit=100`);
    for (const mode of ['text', 'source']) await sample(`/diff?url=${LARGE}&mode=${mode}`);
    const slow = Object.keys(rows).filter((screen) => rows[screen].worst > TARGET_MS);
    const { peakMb: peak } = await usage();
    console.table(rows);
    console.log(`Over ${TARGET_MS} ms at worst: ${slow.join(', ') || 'none'}`);
    console.log(`Peak memory: ${peak} MB (target ${TARGET_MB})`);
    if (slow.length > 0 || peak > TARGET_MB) process.exitCode = 1;
  } finally {
    stop();
  }
}

/** Each has a query, so that a parameter can be added which makes it a request of its own. */
const HUGE_VIEWS = [
  ...['text', 'source', 'links'].map((mode) => `/diff?url=${HUGE}&mode=${mode}`),
  ...['', '/text', '/source', '/links', '/row'].map((view) => `/page${view}?url=${HUGE}`),
  `/api/page/blame?url=${HUGE}`,
  '/table/rows?table=webtable',
  '/table/cells?table=webtable&key=test.big/huge&family=contents',
  '/api/site?host=big.test',
  '/changes?',
  '/search?q=w0',
];

async function measureLarge(directory) {
  const batches = {
    'the same diff': () => HUGE_VIEWS[0],
    ...Object.fromEntries(HUGE_VIEWS.map((view) => [view, (n) => `${view}&at=${2030 + n}`])),
    ...Object.fromEntries(['if_', 'id_'].map((mode) => [`/web/…${mode}`, (n) => `/web/${2030 + n}${mode}/${HUGE}`])),
  };
  const rows = {};
  for (const [name, screenOf] of Object.entries(batches)) {
    const { time, usage, stop } = await startServer(directory);
    try {
      const times = await Promise.all(Array.from({ length: AT_ONCE }, (_, n) => time(screenOf(n))));
      rows[name] = { lastAnswerMs: Math.max(...times), ...(await usage()) };
    } finally {
      stop();
    }
  }
  console.table(rows);
  const stalled = Object.keys(rows).filter((name) => rows[name].longestStallMs > TARGET_MS);
  console.log(`Stalled for over ${TARGET_MS} ms: ${stalled.join(', ') || 'none'}`);
  if (stalled.length > 0) process.exitCode = 1;
}

const CASES = {
  screens: { captures: manyPages, measure: measureScreens },
  large: { captures: hugePage, measure: measureLarge },
};

const { values, positionals } = parseArgs({
  options: { only: { type: 'string' }, build: { type: 'string' } },
  allowPositionals: true,
});
const [given] = positionals;
if (values.build) await build(given, CASES[values.build].captures());
else {
  const root = given ?? fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-bench-'));
  try {
    for (const name of values.only ? [values.only] : Object.keys(CASES)) {
      const directory = path.join(root, name);
      // In a process of its own, since a child would inherit this one's peak memory.
      if (!(await exists(directory))) await once(fork(import.meta.filename, ['--build', name, directory]), 'exit');
      await CASES[name].measure(directory);
    }
  } finally {
    if (!given) fs.rmSync(root, { recursive: true });
  }
}
