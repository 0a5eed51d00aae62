import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { open } from '@webtable/engine';
import { describe, expect, test, vi } from 'vitest';
import { HOME, links, serveWeb, typed } from '../packages/crawler/src/testing/web.ts';
import { finished, jsonLines, terminal } from './command.ts';

async function setUp(routes) {
  const web = await serveWeb(routes);
  const pinned = ['--connect-to', `::127.0.0.1:${web.port}`];
  return { web, pinned, ...terminal() };
}

test('a site is crawled twice, and its past is read back', async () => {
  const image = Buffer.from([0, 255, 13, 10, 27]);
  const { web, pinned, db, ok, json, run } = await setUp({
    '/': '<title>Home</title><a href=tea>Our tea</a><img src=i>',
    '/tea': '<h1>Tea</h1><p>Costs four',
    '/i': typed('image/png', image),
  });
  const first = await ok('crawl', HOME, ...pinned);
  expect([first.out, first.err]).toEqual([
    expect.stringMatching(/^Fetched 3 URLs in .* 3 new, 0 changed/),
    `Created a database in ${fs.realpathSync(db)}\n`,
  ]);
  Object.assign(web.routes, { '/': '<title>Home</title>', '/tea': '<h1>Tea</h1><p>Costs nine' });
  expect(await json('crawl')).toMatchObject([
    { fetched: 3, new: 0, changed: 2, unchanged: 1, gone: 0, failed: 0, skipped: {}, failedSeeds: [] },
  ]);

  const [newer, older] = await json('log', 'site.test/tea');
  expect(newer).toMatchObject({ status: 200, size: 25, digest: expect.stringMatching(/^sha256:/), change: 'changed' });
  expect(await json('ls', 'site.test', '--at', '2001')).toEqual([]);
  expect((await json('ls', `${HOME}t`)).map(({ key, versions }) => [key, versions])).toEqual([
    ['test.site:http/tea', 2],
  ]);
  expect((await ok('cat', `${HOME}tea`, '--at', older.time, '--text')).out).toBe('Tea\nCosts four\n');
  expect((await ok('cat', `${HOME}i`)).bytes).toEqual(image);
  expect((await ok('diff', `${HOME}tea`)).out).toBe(
    `--- ${HOME}tea\t${older.time}\n+++ ${HOME}tea\t${newer.time}\n@@ -1,2 +1,2 @@\n Tea\n-Costs four\n+Costs nine\n`,
  );
  expect((await ok('links', `${HOME}tea`, '--at', older.time)).out).toBe(`${HOME}  Our tea\n`);
  expect(await json('links', HOME, '--out')).toEqual([]);
  expect(await run('log', `${HOME}coffee`)).toMatchObject({ code: 1, out: '', err: `${HOME}coffee is not stored.\n` });

  expect(await json('sites')).toMatchObject([{ seed: HOME, scope: 'prefix' }]);
  await ok('forget', 'site.test', '--purge');
  expect([await json('sites'), await json('ls')]).toEqual([[], []]);
});

test('crawled text cannot act on a terminal', async () => {
  const evil = 'a\x1b]0;b\x07\u009b\u202e';
  const { web, pinned, ok, json } = await setUp({
    '/': `<title>${evil}</title><a href=http://other.test/>${evil}</a>`,
  });
  await ok('crawl', HOME, ...pinned);
  web.routes['/'] += 'more';
  await ok('crawl');
  for (const args of [['ls'], ['ls', '--json'], ['cat', HOME, '--text'], ['links', HOME, '--out'], ['diff', HOME]]) {
    expect((await ok(...args)).out).toMatch(/^[^\x1b\x07\u009b\u202e]*a\\u001b[^\x1b\x07\u009b\u202e]*$/);
  }
  expect((await json('ls'))[0].title).toBe(evil);
});

describe('bad input gets one sentence, and creates nothing', () => {
  test.each([
    [2, 'htp://site.test', 'crawl', 'htp://site.test'],
    [2, '--max-pages', 'crawl', HOME, '--max-pages', '0'],
    [2, '--max-size', 'crawl', HOME, '--max-size', '1GB'],
    [2, '--ignore', 'crawl', HOME, '--ignore', 'p['],
    [2, '--header', 'crawl', HOME, '--header', 'sesame'],
    [2, 'Did you mean --scope', 'crawl', HOME, '--scoep', 'host'],
    [2, '--port is for the dashboard', 'crawl', HOME, '--port', '8080'],
    [1, 'missing.txt could not be read', 'crawl', '--seeds', 'missing.txt'],
    [1, 'no database', 'crawl'],
    [1, 'no database', 'ls'],
    [2, 'day or the month first', 'ls', '--at', '03/04/2024'],
    [2, 'needs a token', 'serve', '--host', '192.0.2.1'],
  ])('exit %i, naming %s', async (code, mention, ...args) => {
    const { cwd, run, pinned } = await setUp({});
    const result = await run(...args, ...(args[0] === 'crawl' ? pinned : []));
    expect([result.code, result.err.split('\n'), fs.readdirSync(cwd)]).toEqual([
      code,
      [expect.stringContaining(mention), ''],
      [],
    ]);
    expect(result.err).not.toContain('sesame');
  });

  test('a list of seeds in the place of a URL', async () => {
    const { cwd, run, pinned } = await setUp({});
    fs.writeFileSync(`${cwd}/seeds.txt`, HOME);
    expect(await run('crawl', 'seeds.txt', ...pinned)).toMatchObject({
      code: 2,
      err: expect.stringContaining('--seeds'),
    });
    expect(fs.readdirSync(cwd)).toEqual(['seeds.txt']);
  });

  test('a port that is taken', async () => {
    const { web, pinned, cwd, run } = await setUp({});
    for (const args of [['serve'], ['demo'], ['crawl', HOME, '--serve', ...pinned]]) {
      expect(await run(...args, '--port', String(web.port))).toMatchObject({
        code: 1,
        err: expect.stringMatching(/^Port \d+ is already in use[^\n]*\n$/),
      });
    }
    expect([fs.readdirSync(cwd), web.requests]).toEqual([[], []]);
  });

  test('a directory that holds something else, and a second writer', async () => {
    const { pinned, cwd, db, run } = await setUp({ '/': 'leaf' });
    fs.writeFileSync(path.join(cwd, 'photo.jpg'), '');
    expect(await run('crawl', HOME, ...pinned, '--db', '.')).toMatchObject({
      code: 1,
      err: expect.stringMatching(/^[^\n]*not a [^\n]*database[^\n]*\n$/),
    });
    expect(fs.readdirSync(cwd)).toEqual(['photo.jpg']);
    await using _ = await open(db);
    expect(await run('crawl', HOME, ...pinned)).toMatchObject({
      code: 1,
      err: expect.stringMatching(/^[^\n]*writ[^\n]*\n$/),
    });
  });
});

test('a crawl fails only if no seed could be fetched, and names each that could not', async () => {
  const { pinned, run } = await setUp({
    '/': { status: 403 },
    'http://fine.test/': links('big'),
    'http://fine.test/big': 'x'.repeat(2000),
  });
  const some = await run('crawl', HOME, 'http://fine.test/', '--max-size', '1kB', ...pinned);
  expect([some.code, some.err]).toEqual([
    0,
    expect.stringMatching(
      /fine.test\/big is larger than --max-size.*\nCould not crawl http:\/\/site.test\/: the server answered 403/,
    ),
  ]);
  expect(await run('crawl', HOME, '--max-size', '1kB', ...pinned)).toMatchObject({
    code: 1,
    out: '',
    err: `Could not crawl ${HOME}: the server answered 403 Forbidden.\n`,
  });
});

test('seeds come from standard input too', async () => {
  const { pinned, start } = await setUp({ '*': 'leaf' });
  const child = start('crawl', '--seeds', '-', '--json', ...pinned);
  child.stdin.end('url;name\r\nhttp://a.test/;A\r\nhttp://b.test/;B\r\n');
  expect(JSON.parse((await finished(child)).out)).toMatchObject({ seeds: 2, new: 2 });
});

test.each(['SIGINT', 'SIGKILL'])('after %s the same command fetches again only what was in flight', async (signal) => {
  const { web, pinned, start, json } = await setUp({
    '/': links(...Array.from({ length: 150 }, (_, n) => `p${n}`)),
    '*': () => sleep(20).then(() => links('/')),
  });
  const args = ['crawl', HOME, '--per-host', '3', ...pinned];
  const child = start(...args);
  const ended = finished(child);
  await vi.waitFor(() => expect(web.requests.length).toBeGreaterThan(50), { timeout: 30_000, interval: 5 });
  child.kill(signal);
  expect((await ended).code).toBe(signal === 'SIGINT' ? 130 : null);
  expect(await json(...args)).toMatchObject([{ resumed: true, queued: 0 }]);
  expect(await json('links', HOME)).toHaveLength(150);
  // In flight is whatever has been requested and not yet stored, which is up to four times --per-host.
  expect(web.requests.length).toBeLessThanOrEqual(151 + 2 + 4 * 3);
});

test('--every keeps crawling until it is stopped', async () => {
  let visits = 0;
  const { pinned, start } = await setUp({ '/': () => `Visit ${visits++}` });
  const child = start('crawl', HOME, '--every', '1s', '--json', ...pinned);
  const next = jsonLines(child);
  expect([await next(), await next()]).toMatchObject([{ new: 1 }, { changed: 1 }]);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('--serve shows the crawl while it runs, and frees the lock when it is done', async () => {
  let release: (body: string) => void;
  const { pinned, start, ok } = await setUp({
    '/': `<title>Early</title>${links('late')}`,
    '/late': () =>
      release
        ? 'late'
        : new Promise((resolve) => {
            release = resolve;
          }),
  });
  const next = jsonLines(start('crawl', HOME, '--serve', '--port', '0', '--json', ...pinned));
  const { url } = await next();
  await vi.waitFor(() => expect(release).toBeDefined(), { timeout: 30_000 });
  expect(await (await fetch(`${url}pages`)).text()).toContain('Early');
  release('late');
  expect(await next()).toMatchObject({ new: 2 });
  await vi.waitFor(() => ok('crawl'), { timeout: 30_000 });
});

test("the demo has a past of its own, leaves the user's database alone, and cleans up", async () => {
  const { cwd, start } = terminal({ db: 'mine' });
  const child = start('demo', '--port', '0', '--json');
  let messages = '';
  child.stderr.on('data', (chunk) => {
    messages += chunk;
  });
  const { url } = await jsonLines(child)();
  const { items } = await (await fetch(`${url}api/pages?limit=1000&at=2026-01`)).json();
  expect(items.find((page) => page.url === 'http://gullwick-council.test/lido')).toMatchObject({ status: 200 });
  expect(await (await fetch(`${url}api/pages?under=gullwick-council.test/lido`)).json()).toMatchObject({
    items: [{ change: 'gone' }],
  });
  child.kill('SIGINT');
  await once(child, 'exit');
  expect([fs.readdirSync(cwd), fs.existsSync(/--db (.*)/.exec(messages)[1])]).toEqual([[], false]);
});

test('every command has help with an example', async () => {
  const { ok } = terminal();
  const names = (await ok('--help')).out
    .split('Commands:')[1]
    .match(/^ {2}[a-z]+/gm)
    .map((name) => name.trim())
    .filter((name) => name !== 'help' && name !== 'webtable');
  expect(names).toEqual(
    expect.arrayContaining(['crawl', 'serve', 'demo', 'ls', 'cat', 'log', 'links', 'diff', 'sites', 'forget']),
  );
  for (const name of names)
    expect((await ok(name, '--help')).out).toMatch(new RegExp(`Examples?:\\n  webtable ${name}`));
});
