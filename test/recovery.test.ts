// The built command, after the things that go wrong with stored history.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HOME, serveWeb } from '../packages/crawler/src/testing/web.ts';
import { jsonLines, terminal } from './command.ts';

async function site(user = terminal()) {
  const web = await serveWeb({});
  const flags = ['--connect-to', `::127.0.0.1:${web.port}`, '--delay', '0'];
  const crawl = (body, ...more) => {
    web.routes['*'] = body;
    return user.ok('crawl', ...(more.length ? more : [HOME]), ...flags);
  };
  return { ...user, web, flags, crawl };
}

test('a flipped bit costs one body, which every command says, until a crawl stores it again', async () => {
  const { crawl, ok, run, json, db, cwd } = await site();
  const files = () => fs.readdirSync(db).filter((name) => name.endsWith('.cells'));
  await crawl('<p>We never sell.');
  await ok('compact');
  const before = files();
  await crawl('<p>We sell.<!-- unmistakable -->');
  // A table that is made and compacted flushes the log, and merges nothing of the others.
  await ok('table', 'create', 'other', 'a');
  await ok('compact', 'other');
  const [name] = files().filter(
    (each) => !before.includes(each) && fs.readFileSync(path.join(db, each)).includes('unmistakable'),
  );
  const bytes = fs.readFileSync(path.join(db, name));
  bytes[bytes.indexOf('unmistakable')] ^= 1;
  fs.writeFileSync(path.join(db, name), bytes);

  expect((await ok('check', '--repair', 'repaired')).out).toContain(`${HOME} has lost the body of its version from`);
  fs.rmSync(db, { recursive: true });
  fs.renameSync(path.join(cwd, 'repaired'), db);
  for (const words of [['cat', HOME], ['diff', HOME], ['reindex'], ['export', 'out.warc']]) {
    const { code, out, err } = await run(...words);
    expect([words, code, err, out]).toEqual([
      words,
      1,
      expect.stringContaining('is lost'),
      expect.not.stringMatching(/never/),
    ]);
  }
  expect(await run('check')).toMatchObject({ code: 1, err: expect.stringContaining('1 damaged page') });
  expect(await json('changes', '--kind', 'changed')).toHaveLength(1);

  expect((await crawl('<p>We sell.<!-- unmistakable -->')).err).toContain('is stored again');
  expect((await ok('diff', HOME)).out).toContain('-We never sell.\n+We sell.');
  await ok('check');
});

test('after a crawl under a clock years ahead, the dashboard names it and goes on with the schedule', async () => {
  const user = await site();
  const { crawl, ok, run, start, web, db, cwd } = user;
  fs.writeFileSync(path.join(cwd, 'ahead.cjs'), 'const { now } = Date; Date.now = () => now() + 3650 * 864e5;');
  const command = [process.execPath, '-r', path.join(cwd, 'ahead.cjs'), path.resolve('apps/cli/dist/webtable.js')];
  web.routes['*'] = 'two';
  await terminal({ command, db }).ok('crawl', HOME, ...user.flags);
  const server = start('serve', '--port', '0', '--json');
  const { url } = await jsonLines(server)();
  expect(await (await fetch(url)).text()).toContain('webtable clock --fix');

  web.routes['*'] = 'three';
  await fetch(`${url}api/crawls/site`, { method: 'POST', body: new URLSearchParams({ seed: HOME, every: '1h' }) });
  const runs = async () => (await (await fetch(`${url}api/crawls`)).json()).runs.filter(({ summary }) => summary);
  await expect.poll(runs, { timeout: 40_000 }).toHaveLength(2);
  server.kill();
  await new Promise((resolve) => server.once('exit', resolve));
  expect(await ok('cat', HOME, '--at', 'now')).toMatchObject({ out: 'three', err: expect.stringContaining('clock') });

  expect((await run('clock')).code).toBe(1);
  expect((await ok('clock', '--fix')).out).toBe('Moved 1 visit of 1 page out of the future.\n');
  await ok('clock');
  expect((await crawl('four')).err).not.toContain('clock');
  expect(await ok('cat', HOME)).toMatchObject({ out: 'four', err: '' });
});

test('a limit on versions says what it costs, and one on changes keeps them', async () => {
  const { crawl, ok, run, json } = await site();
  for (const [n, word] of ['old', 'new', 'new', 'new'].entries())
    await crawl(`<p>${word}<p id=clock>${n}`, HOME, '--ignore', '#clock');
  expect((await ok('retention', HOME, '--max-versions', '2', '--dry-run')).err).toContain(
    'would remove 2 changes for good, 2 of them to keep versions that are no change',
  );
  expect(await run('retention', HOME, '--max-age', '6M')).toMatchObject({
    code: 2,
    err: expect.stringContaining('ambiguous'),
  });
  await ok('retention', HOME, '--max-changes', '2');
  await crawl('<p>new<p id=clock>9');
  expect((await json('log', HOME)).map(({ change }) => change)).toEqual([undefined, 'changed', 'new']);
});

test('a rule on the second seed of a folder applies to all that it crawls', async () => {
  const { crawl, ok, json } = await site();
  const body = (n) => `<a href=/a>a</a><p id=clock>${n}`;
  await crawl(body(1));
  await crawl(body(2), `${HOME}index.html`);
  await ok('rules', `${HOME}index.html`, '--ignore', '#clock');
  expect(await json('changes', '--kind', 'changed')).toEqual([]);
  expect((await ok('rules', HOME)).err).toContain(`shares its pages with ${HOME}index.html, whose rules apply`);
});
