// Times indexing, search and the feed. Run it after a build. It exits 1 if a query misses the target.
//
//   node bench/search.mjs                  on a generated table of 100,000 pages
//   node bench/search.mjs --db DIR         the same, keeping the table in DIR for the next run
//   node bench/search.mjs --files DIR      only recording against indexing, on a folder of HTML files
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { exists, open } from '@webtable/engine';
import { History } from '@webtable/history';

const PAGES = 100_000;
const PAGE_WORDS = 250;
const VOCABULARY = 200_000;
const FOOTER_EDITS = 20_000;
const OWN_EDITS = 5000;
const VERSIONS = 10_000;
const ROUNDS = 7;
const TARGET_MS = 200;
const HOME = 'https://large.test/';
const START = Date.UTC(2024, 0, 1) * 1000;
const DAY = 86_400e6;

const peakMb = () => Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);
const word = (rank) => `w${rank.toString(36)}`;
const urlOf = (page) => (page === 0 ? HOME : `${HOME}s${page % 100}/${page}`);

/** Words follow Zipf's law, as in real text. Every page links to the home page and to four others. */
function html(page, footer, note = '') {
  let seed = page + 1;
  const random = () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return seed / 2 ** 32;
  };
  const words = (count) => Array.from({ length: count }, () => word(Math.floor(VOCABULARY ** random()))).join(' ');
  const paragraphs = Array.from({ length: 5 }, () => `<p>${words(PAGE_WORDS / 5)}</p>`).join('');
  const others = Array.from({ length: 4 }, () => Math.floor(random() * PAGES));
  const links = others.map((other) => `<li><a href="${urlOf(other)}">Article ${other}</a>`).join('');
  return `<title>${words(4)}</title><a href="/">Front page</a>${paragraphs}<p>${note}</p><ul>${links}</ul><p>All rights reserved, ${footer}.</p>`;
}

const capture = (url, time, body) => ({
  url,
  time,
  status: 200,
  headers: [['content-type', 'text/html']],
  body: Buffer.from(body),
});

/** Records the captures as a crawl would, a few at a time, and updates derived data. */
async function crawl(history, name, count, captureAt) {
  const began = performance.now();
  let next = 0;
  const work = async () => {
    while (next < count) await history.record(captureAt(next++));
  };
  await Promise.all(Array.from({ length: 8 }, work));
  const recorded = performance.now();
  await history.updateDerived();
  const seconds = (from, to) => ((to - from) / 1000).toFixed(1);
  console.log(
    `${name}: recorded ${count} in ${seconds(began, recorded)} s, indexed in ${seconds(recorded, performance.now())} s; peak RSS ${peakMb()} MB`,
  );
}

async function writing(directory, work) {
  const db = await open(directory);
  await work(await History.open(db));
  await db.flush();
  for (const { name, families } of await db.tables()) {
    const bytes = families.reduce((sum, family) => sum + family.storedBytes, 0);
    if (/^webtable(\.search|\.feed)?$/.test(name)) console.log(`${name}: ${(bytes / 1e6).toFixed(1)} MB`);
  }
  await db.close();
}

async function generate(history) {
  await crawl(history, 'First crawl', PAGES, (page) => capture(urlOf(page), START + page * 1e5, html(page, 2024)));
  await crawl(history, 'Second crawl', FOOTER_EDITS + OWN_EDITS, (page) =>
    capture(urlOf(page), START + DAY + page * 1e5, html(page, 2025, page < FOOTER_EDITS ? '' : `Correction ${page}`)),
  );
  await crawl(history, 'One busy page', VERSIONS, (version) =>
    capture(`${HOME}busy`, START + 2 * DAY + version * 600e6, html(PAGES, 2025, `Bulletin ${version}`)),
  );
}

async function measure(directory) {
  const db = await open(directory, { readOnly: true });
  const history = await History.open(db);
  const [firstCrawl] = (await history.feed({ until: START + DAY - 1 })).items;
  assert.equal(firstCrawl.count, PAGES);
  const search = (query, options) => async () => (await history.search(query, options)).total;
  const feed = (options) => async () => (await history.feed(options)).items.reduce((sum, { count }) => sum + count, 0);
  const cases = {
    'search: a rare word': search(word(150_000)),
    'search: a word on 1 page in 50': search(word(1000)),
    'search: a word on every page': search(word(1)),
    'search: three words on nearly every page': search(`${word(1)} ${word(2)} ${word(3)}`),
    'search: a phrase of common words': search(`"${word(1)} ${word(2)}"`),
    'search: a phrase on every page': search('"all rights reserved"'),
    'search: the text of 100,000 backlinks': search('front page'),
    'search: a common word, in one folder': search(word(1), { under: `${HOME}s7/` }),
    'search: a common word, as of mid-crawl': search(word(1), { at: START + (PAGES / 2) * 1e5 }),
    'search: a vanished phrase, at any time': search('"reserved 2024"', { ever: true }),
    'search: a word in 10,000 versions': search('bulletin'),
    'feed: the latest': feed({}),
    'feed: the first crawl': feed({ until: START + DAY - 1 }),
    'feed: as of mid-crawl': feed({ until: START + (PAGES / 2) * 1e5 }),
    'feed: one edit on 20,000 pages': feed({ until: START + DAY + FOOTER_EDITS * 1e5 - 1 }),
    'feed: one folder': feed({ under: `${HOME}s7/`, until: START + 2 * DAY - 1 }),
    'feed: one quiet page': feed({ under: urlOf(PAGES - 1) }),
    'feed: the last pages of the first crawl': async () =>
      (await history.feedPages(firstCrawl.id, { cursor: String(PAGES - 50) })).items.length,
  };
  const rows = {};
  for (const [name, run] of Object.entries(cases)) {
    const times = [];
    const cpu = process.cpuUsage();
    let pages;
    for (let round = 0; round < ROUNDS; round++) {
      const began = performance.now();
      pages = await run();
      times.push(Math.round(performance.now() - began));
    }
    const { user, system } = process.cpuUsage(cpu);
    rows[name] = {
      pages,
      'first ms': times[0],
      'median ms': times.sort((a, b) => a - b)[ROUNDS >> 1],
      'mean CPU ms': Math.round((user + system) / ROUNDS / 1000),
    };
    if (rows[name]['median ms'] > TARGET_MS) process.exitCode = 1;
  }
  console.table(rows);
  console.log(`The reader's peak RSS was ${peakMb()} MB.`);
  await db.close();
}

const { values } = parseArgs({ options: { db: { type: 'string' }, files: { type: 'string' } } });
const directory = values.db ?? fs.mkdtempSync(path.join(tmpdir(), 'webtable-bench-'));
try {
  if (values.files) {
    const files = fs.readdirSync(values.files, { recursive: true }).filter((file) => file.endsWith('.html'));
    const read = (index) =>
      capture(
        new URL(files[index], HOME).href,
        START + index * 1e4,
        fs.readFileSync(path.join(values.files, files[index])),
      );
    await writing(directory, (history) => crawl(history, values.files, files.length, read));
  } else if (await exists(directory)) await measure(directory);
  else {
    await writing(directory, generate);
    // In a process of its own, which starts with nothing in memory.
    process.exitCode =
      spawnSync(process.execPath, [process.argv[1], '--db', directory], { stdio: 'inherit' }).status ?? 1;
  }
} finally {
  if (!values.db) fs.rmSync(directory, { recursive: true });
}
