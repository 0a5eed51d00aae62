// How fast `webtable import` stores archives, beside warcio.js only reading them, and how large it leaves the database.
// Every record is read back.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { serveFolder } from './crawl/nginx.mjs';
import {
  directoryBytes,
  inProcess,
  inScratch,
  interleave,
  medians,
  most,
  scratch,
  timeCommand,
  webtableCommand,
} from './frame/measure.mjs';
import { have, PYTHON_DOCS } from './frame/peers.mjs';
import { atLeast, atMost } from './frame/tables.mjs';
import { archivesIn, bothForms, writeWarc } from './import/warc-files.mjs';
import { edited } from './size/edits.mjs';

const READER = fileURLToPath(new URL('import/warcio-reader.mjs', import.meta.url));
const STORED = new URL('import/stored.mjs', import.meta.url);
const [SHARE_OF_WARCIO, OVER_COMPACTED] = [0.33, 1.3];
const FEW_PAGES = 5;

const webtable = (...args) => timeCommand(process.execPath, [webtableCommand, ...args]);

/** The Python docs as a crawl exports them, and the URL and text of each page. */
async function exportedCrawl() {
  const [db, file] = [scratch(), path.join(scratch(), 'crawl.warc.gz')];
  const server = await serveFolder(PYTHON_DOCS);
  try {
    await webtable('crawl', `${server.url}index.html`, '--db', db, '--no-index', '--delay', '0');
    await webtable('export', file, '--with-assets', '--db', db);
    const served = server.served().filter(({ status, path }) => status === 200 && path.endsWith('.html'));
    const pages = [...new Set(served.map(({ path }) => path))].sort().map((name) => ({
      name,
      url: new URL(name, server.url).href,
      html: fs.readFileSync(path.join(PYTHON_DOCS, name), 'latin1'),
    }));
    return { file, pages };
  } finally {
    await server.stop();
  }
}

async function importInto(db, files) {
  const result = await webtable('import', ...files, '--db', db, '--json');
  const { captures, repeated } = JSON.parse(result.stdout);
  assert(captures > repeated, 'The import stored nothing new.');
  // In a process of its own, since the next child would inherit this one's peak memory.
  assert.equal(captures, await inProcess(STORED, 'checkImported', { directory: db, files }));
  return result;
}

async function rates(title, { plain, gzipped, bytes }, rounds) {
  const [rows, targets] = [[], []];
  for (const [form, files] of Object.entries({ '.warc.gz': gzipped, '.warc': plain })) {
    const results = await interleave(
      {
        Webtable: () => inScratch((db) => importInto(db, files)),
        'warcio.js': () => timeCommand(process.execPath, [READER, ...files]),
      },
      rounds,
    );
    for (const [name, each] of Object.entries(results)) {
      const { seconds, cpuSeconds } = medians(each);
      rows.push([`${name}, ${form}`, bytes / 1e6 / seconds, seconds, cpuSeconds, most(each, 'peakMb')]);
    }
    const [ours, theirs] = Object.values(results).map((each) => medians(each).seconds);
    targets.push(atLeast(`${form}, against warcio.js`, theirs / ours, SHARE_OF_WARCIO));
  }
  return {
    title: `Importing ${title}: ${Math.round(bytes / 1e6)} MB unpacked`,
    columns: ['', 'MB a second', 'seconds', 'CPU seconds', 'peak MB'],
    rows,
    targets,
  };
}

/** Imports into `db`, and compacts a copy of it. */
async function sizeRow(label, db, files) {
  const before = new Set(fs.readdirSync(db));
  await importInto(db, files);
  const written = fs.readdirSync(db).filter((name) => name.endsWith('.cells') && !before.has(name));
  const writtenBytes = written.reduce((sum, name) => sum + fs.statSync(path.join(db, name)).size, 0);
  const compactedBytes = await inScratch(async (copy) => {
    fs.cpSync(db, copy, { recursive: true });
    await webtable('compact', '--db', copy);
    return directoryBytes(copy);
  });
  const bytes = directoryBytes(db);
  return [label, bytes / 1e6, writtenBytes / 1e6, compactedBytes / 1e6, bytes / compactedBytes];
}

async function sizes({ file, pages }, given) {
  const edition = (some, days) =>
    writeWarc(
      some.map(({ name, url, html }) => ({ url, html: edited(html, `${name}/${days}`) })),
      new Date(Date.now() - days * 86_400_000),
    );
  const db = scratch();
  const rows = [
    await sizeRow('a crawl’s export', db, [file]),
    await sizeRow('then another version of each page', db, [edition(pages, 2)]),
    await sizeRow(`then another version of ${FEW_PAGES} pages`, db, [edition(pages.slice(0, FEW_PAGES), 1)]),
  ];
  if (given) rows.push(await sizeRow('the given archives', scratch(), given.gzipped));
  return {
    title: 'The database as an import leaves it',
    columns: ['', 'MB', 'MB in new files', 'MB after `compact`', 'ratio'],
    rows,
    targets: rows.map((row) => atMost(`${row[0]}, against its size after \`compact\``, row.at(-1), OVER_COMPACTED)),
  };
}

export default async function* imports({ rounds, archives }) {
  if (!have('warcio', 'nginx', 'time', 'python3.11-doc')) return;
  const given = archives && archivesIn(archives);
  const crawl = await exportedCrawl();
  yield await rates('a crawl’s export of the Python docs', bothForms([crawl.file]), rounds);
  if (given) yield await rates('the given archives', given, rounds);
  yield await sizes(crawl, given);
}
