// Two services on one directory meet each other as two processes would: by the lock and the socket.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HOME, links, scratch, serveWeb } from '../../crawler/src/testing/web.ts';
import { http, warcRecord } from '../../history/src/testing/warcs.ts';
import { readDatabase, runSchedules, Service } from './index.ts';
import { receive, send } from './socket/channel.ts';
import { connect } from './socket/folder.ts';

const until = (check) => vi.waitFor(check, { timeout: 30_000 });

function serviceOn(directory) {
  const service = new Service(directory);
  onTestFinished(() => service.close());
  return service;
}

/** A holder that is busy with a crawl which never ends, and a guest. */
async function busy(routes = {}, directory = scratch()) {
  const web = await serveWeb({ 'http://slow.test/': () => {}, ...routes });
  const settings = { connectTo: [`::127.0.0.1:${web.port}`], delayMs: 0 };
  const [holder, guest] = [serviceOn(directory), serviceOn(directory)];
  const held = holder.run('crawl', { seeds: ['http://slow.test/'], settings });
  await until(() => expect(web.hits('http://slow.test/')).toHaveLength(1));
  const read = (work) => readDatabase(directory, async (db) => work(await History.open(db)));
  return { web, settings, directory, holder, guest, held, read };
}

test('every command works while another process crawls, with its events, its result and its errors', async () => {
  const { guest, settings, read, holder } = await busy({ '/': '<p id=clock>1' });
  const types = [];
  const onEvent = ({ type }) => types.push(type);
  expect(await guest.run('crawl', { seeds: [HOME], settings }, { onEvent })).toMatchObject({ new: 1 });
  expect(types).toEqual(['start', 'visit', 'indexing', 'end']);
  await guest.run('editSite', { site: HOME, rules: { ignore: ['#clock'] } });
  await guest.run('retention', { site: HOME, retention: { maxChanges: 2 } });
  expect(await read(({ sites }) => sites.get(HOME))).toMatchObject({
    rules: { ignore: ['#clock'] },
    retention: { maxChanges: 2 },
  });
  expect(await guest.run('reindex', {})).toEqual({ pages: 1, versions: 1 });
  await guest.run('createTable', { table: 't', families: { a: { value: 'bytes' } } });
  await guest.run('mutateRow', { table: 't', row: 'r', mutation: { put: { a: { q: Buffer.from([0, 255]) } } } });
  expect([...(await read(async ({ db }) => (await db.table('t')).value('r', 'a', 'q')))]).toEqual([0, 255]);
  expect((await guest.run('compact', {})).bytesAfter).toBeGreaterThan(0);
  expect(await guest.run('forget', { site: HOME, purge: true })).toEqual({ seed: HOME, purged: 1 });
  await expect(guest.run('forget', { site: HOME })).rejects.toMatchObject({ name: 'WebtableError', code: 'NOT_FOUND' });
  expect(holder.jobs.map(({ progress }) => progress.phase)).toEqual(['crawling']);
});

test('an import is handed over with its pipes, and its files keep the names that were typed', async () => {
  const { guest, directory, read } = await busy();
  const typed = path.relative('.', path.join(scratch(), 'cut.warc'));
  const record = (url) => warcRecord('response', url, 1, http('text'));
  fs.writeFileSync(typed, Buffer.concat([record('/a'), record('/b').subarray(0, 150)]));
  const chunks = (async function* () {
    yield record('/piped');
  })();
  const { captures, problems } = await guest.run('import', { sources: [typed, { name: 'a pipe', chunks }] });
  expect([captures, problems[0].file, problems[0].message.startsWith(typed)]).toEqual([2, typed, true]);
  expect(await read(({ pages }) => pages.version(`${HOME}piped`))).toBeDefined();
  expect(fs.readdirSync(path.join(directory, 'service'))).toEqual([expect.stringMatching(/^socket-/)]);
});

test('a file that the holder does not find at its path is copied for it', async () => {
  const { guest } = await busy();
  const file = path.join(scratch(), 'in.warc');
  fs.writeFileSync(file, warcRecord('response', '/a', 1, http('text')));
  const sources = [{ name: 'in.warc', path: file, identity: 'as another mount shows it' }];
  expect(await guest.run('import', { sources })).toMatchObject({ captures: 1, damaged: 0 });
});

test("stopping a guest stops its own crawl, and not the holder's", async () => {
  const { guest, holder, settings, web } = await busy({ '/': () => {} });
  const stopper = new AbortController();
  const crawl = guest.run('crawl', { seeds: [HOME], settings }, { signal: stopper.signal });
  await until(() => expect(web.hits('/')).toHaveLength(1));
  expect(holder.jobs).toHaveLength(2);
  stopper.abort();
  expect(await crawl).toMatchObject({ stopped: true });
  await until(() => expect(holder.jobs.map(({ progress }) => progress.phase)).toEqual(['crawling']));
});

test('when the holder leaves, its guest finishes, and tells of one crawl', async () => {
  let hangs = true;
  const { guest, holder, settings, web, directory } = await busy({
    '/': links('/a', '/b', 'http://other.test/'),
    '/a': 'a',
    '/b': () => (hangs ? undefined : 'b'),
  });
  const types = [];
  const crawl = guest.run('crawl', { seeds: [HOME], settings }, { onEvent: ({ type }) => types.push(type) });
  await until(() => expect([web.hits('/b').length, types.filter((type) => type === 'visit').length]).toEqual([1, 2]));
  hangs = false;
  await holder.close();
  expect(await crawl).toMatchObject({ new: 3, stopped: false, resumed: false, skipped: { 'out-of-scope': 1 } });
  expect(types.filter((type) => type === 'start' || type === 'end')).toEqual(['start', 'end']);
  expect(fs.readdirSync(directory).filter((name) => /^(?:service|lock)/.test(name))).toEqual([]);
});

test('commands that start together on no database all finish', async () => {
  const directory = path.join(scratch(), 'a-long-name-'.repeat(10));
  const run = async (table) => {
    const service = new Service(directory);
    await service.run('createTable', { table, families: { a: { value: 'text' } } }).finally(() => service.close());
  };
  await Promise.all(['a', 'b', 'c', 'd', 'e'].map(run));
  expect(await readDatabase(directory, (db) => db.tables())).toHaveLength(5);
});

test('only the owner can reach the socket, and nothing is sent to one that others could have made', async () => {
  const { directory, guest } = await busy({}, path.join(scratch(), 'a-long-name-'.repeat(10)));
  const folder = path.join(directory, 'service');
  expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
  await guest.run('compact', {});
  fs.chmodSync(folder, 0o777);
  await expect(guest.run('compact', {})).rejects.toMatchObject({ code: 'LOCKED' });
});

test("a program's own writer takes no commands, and is named", async () => {
  const directory = scratch();
  const db = await open(directory);
  onTestFinished(() => db.close());
  await expect(serviceOn(directory).run('compact', {})).rejects.toThrow(`Process ${process.pid} is writing`);
});

test.each([
  ['another protocol', (socket) => send(socket, { protocol: 0, name: 'compact', input: {} })],
  ['an unknown command', (socket) => send(socket, { protocol: 1, name: 'toString', input: {} })],
  ['bytes that are no message', (socket) => socket.write('GET / HTTP/1.1\r\n\r\n')],
])('%s is refused, and the holder goes on', async (_, speak) => {
  const { directory, guest } = await busy();
  const { socket } = await connect(directory);
  speak(socket);
  expect((await receive(socket).next()).value.error.message).toContain('another release');
  await once(socket.destroy(), 'close');
  await guest.run('compact', {});
});

test('a crawl that never ends delays no schedule, and is not begun a second time', async () => {
  const directory = scratch();
  const web = await serveWeb({ 'http://slow.test/': () => {}, '/': 'quick' });
  const service = serviceOn(directory);
  const settings = { connectTo: [`::127.0.0.1:${web.port}`], delayMs: 0, everyMs: 1000 };
  const db = await open(directory);
  const site = (seed) => ({ seed, areas: [], rules: {}, settings, addedAt: 0 });
  await (await History.open(db)).sites.save([site(HOME), site('http://slow.test/')]);
  await db.close();
  const reader = await open(directory, { readOnly: true });
  const schedules = runSchedules(service, () => History.open(reader));
  await until(() => expect(web.hits('/').length).toBeGreaterThanOrEqual(3));
  expect([web.hits('http://slow.test/').length, schedules.failure]).toEqual([1, undefined]);

  // Nor does an update of derived data that never ends, as after a very large import.
  const update = vi.spyOn(History.prototype, 'updateDerived');
  update.mockImplementation(({ signal }) => once(signal, 'abort'));
  onTestFinished(() => update.mockRestore());
  await until(() => expect(update.mock.calls.length).toBeGreaterThanOrEqual(2));
  await schedules.stop();
  await service.close();
  await reader.close();
  expect(service.jobs).toEqual([]);
});

test('a request whose sender has gone before the holder read it does nothing', async () => {
  const { directory, guest } = await busy();
  const { socket } = await connect(directory);
  const input = { table: 't', families: { a: { value: 'text' } } };
  send(socket, { protocol: 1, name: 'createTable', input });
  await once(socket.end().resume(), 'close');
  expect((await guest.run('createTable', input)).name).toBe('t');
});

async function imported(service, count) {
  const records = Array.from({ length: count }, (_, n) => warcRecord('response', `/${n}`, 1, http(`page ${n}`)));
  const file = path.join(scratch(), 'in.warc');
  fs.writeFileSync(file, Buffer.concat(records));
  return (options) => service.run('import', { sources: [file] }, options);
}

test('an import that is taken over does not call its own captures repeated', async () => {
  const { guest, holder } = await busy();
  const run = await imported(guest, 300);
  expect(await run({ onEvent: () => holder.close() })).toMatchObject({ captures: 300, repeated: 0 });
});

test('a purge that is stopped leaves the site, and the pages that it had not reached', async () => {
  const { guest, holder, read } = await busy();
  await (await imported(guest, 5))();
  await guest.run('editSite', { site: 'site.test', rules: {} });
  const stopper = new AbortController();
  const erase = vi.spyOn(History.prototype, 'erase').mockImplementationOnce(async () => {
    stopper.abort();
    await until(() => expect(holder.jobs.at(-1).signal.aborted).toBe(true));
    return false;
  });
  onTestFinished(() => erase.mockRestore());
  await expect(guest.run('forget', { site: HOME, purge: true }, { signal: stopper.signal })).rejects.toThrow('abort');
  expect(
    await read(async ({ pages, sites }) => [(await pages.list()).items.length, await sites.get(HOME)]),
  ).toMatchObject([5, { seed: HOME }]);
});

test("a crawl of all sites that hangs on one delays no other's schedule", async () => {
  const { holder, web, settings, directory } = await busy({ '/': 'quick' });
  await holder.run('crawl', { seeds: [HOME], settings, schedule: { everyMs: 1000 } });
  void holder.run('crawl', {});
  const reader = await open(directory, { readOnly: true });
  const schedules = runSchedules(holder, () => History.open(reader));
  await until(() => expect(web.hits('/').length).toBeGreaterThanOrEqual(4));
  await schedules.stop();
  await reader.close();
});
