// 2,000 scheduled crawls in one `serve`: do its memory and its processor time for a crawl stay flat? It reads /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { inScratch, median, webtableCommand } from './frame/measure.mjs';
import { atMost, formatTable } from './frame/tables.mjs';

const [SITES, CRAWLS, PARTS] = [8, 2000, 5];
const TICK_MS = 10;

// Each site has three pages, and one of them differs at every tenth crawl.
const visits = new Map();
let crawls = 0;
const server = http.createServer(({ url, headers: { host } }, response) => {
  if (url === '/robots.txt') return response.writeHead(404).end();
  if (url === '/') {
    crawls++;
    visits.set(host, (visits.get(host) ?? 0) + 1);
  }
  const body = url === '/' ? `<a href=/a>a</a> <a href=/b>b</a> Edition ${Math.floor(visits.get(host) / 10)}` : url;
  response.writeHead(200, { 'content-type': 'text/html' }).end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

function usageOf(pid) {
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  const kb = Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  return { cpuMs: (user + system) * TICK_MS, mb: (kb * 1024) / 1e6, crawls };
}

const parts = await inScratch(async (db) => {
  const webtable = (...words) => spawn(process.execPath, [webtableCommand, ...words, '--db', db, '--json']);
  const seeds = Array.from({ length: SITES }, (_, site) => `http://site${site}.test/`);
  for (const seed of seeds)
    await once(webtable('crawl', seed, '--connect-to', `::127.0.0.1:${server.address().port}`), 'exit');
  const serve = webtable('serve', '--port', '0');
  try {
    const { url } = JSON.parse((await once(serve.stdout, 'data'))[0]);
    for (const seed of seeds)
      await fetch(`${url}api/crawls/site`, { method: 'POST', body: new URLSearchParams({ seed, every: '1s' }) });
    const found = [];
    for (let start = usageOf(serve.pid); found.length < PARTS; start = usageOf(serve.pid)) {
      const samples = [];
      while (crawls < start.crawls + CRAWLS / PARTS) {
        await sleep(250);
        const askedMs = performance.now();
        const { ok } = await fetch(`${url}health`);
        if (!ok) throw new Error('The health route failed.');
        samples.push({ ...usageOf(serve.pid), waitMs: performance.now() - askedMs });
      }
      const end = samples.at(-1);
      found.push({
        cpuMs: (end.cpuMs - start.cpuMs) / (end.crawls - start.crawls),
        mb: median(samples.map(({ mb }) => mb)),
        waitMs: Math.max(...samples.map(({ waitMs }) => waitMs)),
      });
    }
    return found;
  } finally {
    serve.kill();
    await once(serve, 'exit');
  }
});
server.close();

// The first part is left out of the comparison, since the compiler and the caches are still warming up.
const targets = [
  atMost('processor time for a crawl, last part against second', parts.at(-1).cpuMs / parts[1].cpuMs, 1.2),
  atMost('memory, last part against second', parts.at(-1).mb / parts[1].mb, 1.1),
];
const size = CRAWLS / PARTS;
console.log(
  formatTable({
    title: `${CRAWLS.toLocaleString('en')} scheduled crawls of ${SITES} small sites`,
    columns: ['crawls', 'processor ms each', 'MB', 'slowest /health, ms'],
    rows: parts.map(({ cpuMs, mb, waitMs }, part) => [`${part * size + 1}–${(part + 1) * size}`, cpuMs, mb, waitMs]),
    targets,
  }),
);
if (targets.some(({ met }) => !met)) process.exitCode = 1;
