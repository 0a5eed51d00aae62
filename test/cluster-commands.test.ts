import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOME, scratch, serveWeb } from '../packages/crawler/src/testing/web.ts';
import { cluster, killPrimary, newLocation } from '../packages/mongodb/src/testing/cluster.ts';
import { jsonLines, terminal } from './command.ts';

const DIST = fileURLToPath(new URL('../apps/cli/dist', import.meta.url));

async function crawled(user) {
  const web = await serveWeb({ '/': '<title>Home</title>Welcome' });
  await user.ok('crawl', HOME, '--connect-to', `::127.0.0.1:${web.port}`);
}

test('a database in a directory works without the files that hold the driver', async () => {
  const copy = scratch();
  const hasDriver = (file) =>
    file.endsWith('.js') && fs.readFileSync(file, 'utf8').includes('MongoServerSelectionError');
  fs.cpSync(DIST, copy, { recursive: true, filter: (file) => !hasDriver(file) });
  expect(fs.readdirSync(copy).length).toBeLessThan(fs.readdirSync(DIST).length);
  const user = terminal({ command: [process.execPath, path.join(copy, 'webtable.js')] });
  await crawled(user);
  await user.ok('copy', user.db, 'second');
  const { url } = await jsonLines(user.start('serve', '--db', 'second', '--port', '0', '--json'))();
  expect(await (await fetch(`${url}pages`)).text()).toContain('Home');
});

test('no message shows a password, whatever is wrong with the URL', async () => {
  const server = net.createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const { run } = terminal();
  const urls = [
    `mongodb://ada:hunter2@${host}/pages?retryMs=200`,
    `mongodb://ada:hunter2%@${host}/pages`,
    `mongodb://ada:hunter2/x@${host}/pages`,
    `mongodb://ada:hunter2?x@${host}/pages`,
    `mongodb://ada:hunter2@${host}/pages?hunter2=1`,
    `mongodb://${host}/a.b?tlsCertificateKeyFilePassword=hunter2`,
    `mongo://ada:hunter2@${host}/pages`,
  ];
  const commands = [
    ...urls.map((url) => ['ls', '--db', url]),
    ['copy', urls[0], 'there'],
    ['check', '--db', urls[0]],
    [`--db=${urls[0]}`, 'ls'],
    ['cluster', 'status', urls[0]],
    ['cluster', 'start', urls[0]],
    ['import', urls[0]],
    ['ls', '--db', `mongodb:/ada:hunter2@${host}`],
  ];
  for (const command of commands) {
    const { code, out, err } = await run(...command);
    expect(code, err).toBeGreaterThan(0);
    expect(out + err).toMatch(/^[^\n]+[.']\n$/);
    expect(out + err).not.toMatch(/hunter2|fault of its own/);
  }
});

test('either side of a copy can come from WEBTABLE_DB', async () => {
  const user = terminal();
  await crawled(user);
  const second = terminal({ db: path.join(scratch(), 'second') });
  await second.ok('copy', '--from', user.db);
  await second.ok('copy', '--to', 'third');
  expect(await second.json('ls', '--db', 'third')).toEqual(await user.json('ls'));
  for (const [who, ...args] of [
    [user, '--to', 'there'],
    [second, 'there'],
    [second, 'here', '--to', 'there'],
  ])
    expect(await who.run('copy', ...args)).toMatchObject({ code: 2, err: expect.stringContaining('both places') });
});

test('a directory that is not a cluster is neither started nor stopped', async () => {
  const { cwd, run } = terminal();
  fs.writeFileSync(path.join(cwd, 'notes.txt'), '');
  expect(await run('cluster', 'stop')).toMatchObject({ code: 1, err: expect.stringContaining('There is no cluster') });
  expect(await run('cluster', 'start', '.')).toMatchObject({ code: 1, err: expect.stringContaining('other files') });
});

describe.skipIf(!cluster)('with a cluster', () => {
  test('a crawl is copied to it and back, and the dashboard shows it without the secrets of its URL', async () => {
    const location = `${newLocation()}?tlsCertificateKeyFilePassword=hunter2`;
    const user = terminal();
    const { start, json, ok, run } = user;
    await crawled(user);
    const empty = await jsonLines(start('serve', '--db', location, '--port', '0', '--json'))();
    const shown = async (page) => (await fetch(empty.url + page)).text();
    const said = [await shown(''), (await ok('copy', user.db, location)).out];
    expect(said.join()).toContain(cluster.url);
    for (const page of ['', 'changes.atom', 'tables']) said.push(await shown(page));
    expect(said[2]).toContain('site.test');
    expect(said.join()).not.toContain('hunter2');
    await ok('compact', '--db', location);
    await ok('reindex', '--db', location);
    expect((await ok('check', '--db', location)).out).toMatch(
      /^Checked \d+ cells of [\d,]+ bytes, and found no damage/,
    );
    expect((await run('check', '--repair', 'mended', '--db', location)).err).toContain('Only a directory');
    await ok('backup', 'saved', '--db', location);
    await ok('copy', location, 'back');
    for (const place of ['saved', 'back'])
      expect(await json('search', 'welcome', '--db', place)).toEqual(await json('search', 'welcome'));
  });

  test('status tells of a member that is down, and start brings it back', async () => {
    const { run, json } = terminal();
    await killPrimary();
    expect(await run('cluster', 'status', cluster.directory)).toMatchObject({
      code: 1,
      out: expect.stringMatching(/shard1-.*stopped/),
    });
    expect(await json('cluster', 'start', cluster.directory)).toMatchObject([{ url: cluster.url }]);
    expect(await json('cluster', 'status', cluster.directory)).toMatchObject([{ running: true }]);
  });
});
