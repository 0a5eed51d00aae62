// Runs the benchmarks and prints their tables. It exits 1 if a target is missed, or a peer is missing.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { drawChart } from './frame/chart.mjs';
import { formatTable } from './frame/tables.mjs';

/** Each is NAME.mjs, whose default export takes the options and yields tables. */
const SUITES = ['crawl', 'engine', 'size', 'import'];
/** The same, but they run only when named. */
const LONG_SUITES = ['render', 'render-memory', 'bigtable', 'cluster-size'];
/** Each is NAME.mjs too, and prints for itself. They run only when named. */
const SCRIPTS = [
  'crawl-scale',
  'engine-memory',
  'archives',
  'dashboard',
  'serve',
  'search',
  'cluster',
  'cluster-spread',
  'cluster-faults',
  'local-index',
];
const CHART = fileURLToPath(new URL('../docs/images/performance.svg', import.meta.url));

const USAGE = `Usage: npm run bench -- [NAME…] [OPTION…]

Without a name it runs ${SUITES.join(', ')}. There are also ${[...LONG_SUITES, ...SCRIPTS].join(', ')}.

  --rounds N     how many times each contender runs (5)
  --rows N       for engine and bigtable: the rows of the smaller table (200000)
  --pages N      for render and render-memory: the pages of the site (200 and 2000)
  --manual DIR   for crawl: only the site that starts at DIR/index.html
  --history DIR  for size: real versions too, listed in DIR/index.tsv as file, URL and time under a heading
  --archives DIR for import and cluster-size: the .warc, .warc.gz and .warc.xz files in DIR
  --json FILE    saves the results, keeping those of other suites that FILE holds
  --chart        draws docs/images/performance.svg; with --json and no name, from FILE alone`;

function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function parse() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const options = {
    rounds: text,
    rows: text,
    pages: text,
    manual: text,
    history: text,
    archives: text,
    json: text,
    chart: flag,
    help: flag,
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

function count(name, text) {
  return /^[1-9]\d*$/.test(text) ? Number(text) : refuse(`--${name} takes a whole number above 0, not "${text}".`);
}

const { values, positionals } = parse();
if (values.help) {
  console.log(USAGE);
  process.exit();
}
const unknown = positionals.find((name) => ![...SUITES, ...LONG_SUITES, ...SCRIPTS].includes(name));
if (unknown) refuse(`There is no benchmark "${unknown}".`);
if (values.manual && !fs.existsSync(path.join(values.manual, 'index.html')))
  refuse(`--manual takes a folder with an index.html, and ${values.manual} has none.`);
if (positionals.includes('cluster-size') && !values.archives) refuse('cluster-size needs --archives DIR.');
const options = {
  rounds: count('rounds', values.rounds ?? '5'),
  rows: count('rows', values.rows ?? '200000'),
  pages: values.pages && count('pages', values.pages),
  manual: values.manual,
  history: values.history,
  archives: values.archives,
};

const saved = values.json && fs.existsSync(values.json);
const results = saved ? JSON.parse(fs.readFileSync(values.json, 'utf8')) : { suites: {} };
const names = positionals.length > 0 || (saved && values.chart) ? positionals : SUITES;
const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.versions.node}`;

for (const name of names) {
  const file = new URL(`${name}.mjs`, import.meta.url);
  console.log(`## ${name}\n`);
  if (SCRIPTS.includes(name)) {
    if (spawnSync(process.execPath, [fileURLToPath(file)], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
    continue;
  }
  console.log(`On ${machine}. Medians of ${options.rounds}.\n`);
  const tables = [];
  for await (const table of (await import(file)).default(options)) {
    console.log(formatTable(table));
    tables.push(table);
    if (table.targets?.some(({ met }) => !met)) process.exitCode = 1;
  }
  if (tables.length === 0) {
    console.log(`${name} was not measured.\n`);
    continue;
  }
  results.suites[name] = { machine, rounds: options.rounds, tables };
  if (values.json) fs.writeFileSync(values.json, `${JSON.stringify(results, null, 2)}\n`);
}

if (values.chart) {
  fs.mkdirSync(path.dirname(CHART), { recursive: true });
  fs.writeFileSync(CHART, drawChart(results));
  console.log(`Drew ${path.relative('.', CHART)}.`);
}
