import { createHash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { Clock, tuning } from '@webtable/engine/backend';
import { Long, MongoClient } from 'mongodb';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openForTest, refused, take } from '../../../engine/src/testing/databases.ts';
import { times } from '../../../engine/src/testing/random.ts';
import { openBackend } from '../open.ts';
import { cluster, connect, killPrimary, newLocation, newName, onFirstShard, splitAt } from '../testing/cluster.ts';
import { proxyFor } from '../testing/proxy.ts';

const SCHEMA = { f: { value: 'text', compression: 'deflate' }, n: { value: 'counter' } };
const client = connect();

const noise = (seed) => createHash('shake128', { outputLength: 700_000 }).update(`${seed}`).digest('base64');

async function opened(location) {
  const db = await openForTest(location);
  return { db, table: await db.table('t', SCHEMA) };
}

/** Two openers of a table whose rows `a` and `z` are on different shards. */
async function split() {
  const { name, location } = await onFirstShard(client);
  const writers = await Promise.all(times(2, () => opened(location)));
  await splitAt(client, name, 'm');
  return { location, writers };
}

/** Takes the next number in `a`, and writes it to `z` too, until `isDone`. */
async function countUp({ db, table }, isDone) {
  while (!isDone()) {
    const old = await table.value('a', 'f', '');
    const next = { f: { '': `${Number(old ?? 0) + 1}` } };
    const batch = db.batch().expect(table, 'a', 'f', '', old).put(table, 'z', next).put(table, 'a', next);
    await batch.commit().catch((error) => expect(error.code).toBe('CONFLICT'));
  }
}

/** What is heard of row `r` when `rival` commits after `write` has read what it deletes. */
async function race(write, rival) {
  const location = newLocation();
  const { db, table } = await opened(location);
  await table.put('r', { f: { old: '' }, n: { '': 100 } });
  const proxy = await proxyFor(location);
  const writer = await opened(proxy.location);
  const watcher = table.watch();
  await table.put('start', { f: { '': '' } });
  const met = vi.fn(() => rival(table, db));
  proxy.fault = (name, { txnNumber }) => name === 'delete' && txnNumber && met.mock.calls.length === 0 && met();
  await write(writer);
  await table.put('end', { f: { '': '' } });
  const heard = [];
  for await (const change of watcher) {
    if (change.row === 'end') break;
    if (change.row === 'start') heard.length = 0;
    else heard.push(change);
  }
  return {
    table,
    heardOf: (name) => heard.filter(({ family }) => family === name).map(({ kind, value }) => value ?? kind),
  };
}

/** Sends one shard a command about its part of a transaction, as the coordinator would. */
async function tellShard(shard, { lsid, txnNumber }, command) {
  const { host } = await client.db('config').collection('shards').findOne({ _id: shard });
  const direct = new MongoClient(`mongodb://${host.split('/')[1]}/?replicaSet=${shard}`);
  onTestFinished(() => direct.close());
  const session = direct.startSession();
  session.serverSession.id = lsid;
  session.advanceClusterTime((await client.db('admin').command({ ping: 1 })).$clusterTime);
  const fields = { txnNumber: Long.fromNumber(txnNumber), autocommit: false, writeConcern: { w: 'majority' } };
  session.serverSession.txnNumber = txnNumber;
  return direct.db('admin').command({ ...command, ...fields }, { session });
}

/** Prepares it on both shards, and gives a function that commits it on one. As in a real commit, both get the same time. */
async function prepare(transaction) {
  const on = async (shard) => (await tellShard(shard, transaction, { prepareTransaction: 1 })).prepareTimestamp;
  const [one, other] = [await on('shard1'), await on('shard2')];
  const commitTimestamp = one.greaterThan(other) ? one : other;
  return (shard) => tellShard(shard, transaction, { commitTransaction: 1, commitTimestamp });
}

describe.skipIf(!cluster)('watching a cluster', () => {
  test('the batches of several writers come whole and in order, across shards and an election', async () => {
    const { location, writers } = await split();
    const watcher = (await opened(location)).table.watch();
    const seen = [];
    let goal = Infinity;
    const watching = (async () => {
      for await (const { row, value } of watcher) seen.push(row + value);
    })();
    const writing = Promise.all(writers.map((writer) => countUp(writer, () => seen.length >= goal)));
    await vi.waitFor(() => expect(seen.length).toBeGreaterThan(20), 60_000);
    await killPrimary();
    goal = 2 * Number(await writers[0].table.value('a', 'f', '')) + 20;
    await writing;
    const last = Number(await writers[0].table.value('a', 'f', ''));
    await vi.waitFor(() => expect(seen.at(-1)).toBe(`a${last}`), 60_000);
    watcher.close();
    await watching;
    expect(seen).toEqual(times(last, (n) => [`z${n + 1}`, `a${n + 1}`]).flat());
  });

  test('a follower gets exactly the batches that its view lacks, and hears that it is current while nothing is written', async () => {
    const { location, writers } = await split();
    const backend = await openBackend(location, { clock: new Clock(), readOnly: true, consistency: 'quorum' });
    onTestFinished(() => backend.close());
    const [store] = backend.catalog().tables[0].families;
    const everything = { span: { start: '', end: '\u0100' }, maxColumns: tuning.pageColumns };
    const versions = { since: -Infinity, until: Infinity, count: 1 };
    let done = false;
    const writing = Promise.all(writers.map((writer) => countUp(writer, () => done)));
    const followers = [];
    while (followers.length < 8) {
      await backend.sharing.refresh();
      const follower = { batches: [], asOfMs: 0 };
      const { view, catchUp } = backend.sharing.follow([store.id], {
        changed: (mutations) => follower.batches.push(mutations.map(({ value }) => Number(value))),
        current: (asOfMs) => (follower.asOfMs = asOfMs),
        ended() {},
      });
      const { values } = await view.read({ store, versions, ...everything });
      await catchUp();
      followers.push(Object.assign(follower, { first: Number(values[0] ?? 0) + 1, catchUp }));
    }
    done = true;
    await writing;
    const last = Number(await writers[0].table.value('a', 'f', ''));
    await Promise.all(followers.map(({ catchUp }) => catchUp()));
    for (const { batches, first } of followers)
      expect(batches).toEqual(times(last + 1 - first, (n) => [first + n, first + n]));
    const quietMs = performance.now();
    await vi.waitFor(() => expect(followers[0].asOfMs).toBeGreaterThan(quietMs), 30_000);
  });

  test('writes that share a transaction are all announced, even those that leave no document', async () => {
    const { db, table } = await opened(newLocation());
    const watcher = table.watch();
    const values = ['small', 'm'.repeat(9000), ...times(2, noise), 'l'.repeat(1_500_000)];
    await Promise.all([
      ...values.map((value) => table.put('r', { f: { '': value } }, { timestamp: 1 })),
      table.delete('r', { family: 'f' }),
      db.batch().increment(table, 'r', 'n', '', 2).increment(table, 'r', 'n', '', 3).commit(),
    ]);
    await db.compact();
    await table.put('end', { f: { '': 'end' } });
    const changes = await take(watcher, 9);
    expect(changes.map(({ value, kind }) => value ?? kind)).toEqual([...values, 'delete', 2, 5, 'end']);
  });

  test('the last that is heard of a counter is its total, whoever added at the same time', async () => {
    const { writers } = await split();
    const watcher = writers[0].table.watch();
    await Promise.all(
      writers.map(async ({ db, table }) => {
        for (const _ of times(15)) await db.batch().increment(table, 'a', 'n', '').commit();
      }),
    );
    expect((await take(watcher, 30)).at(-1).value).toBe(30);
  });

  test.each([
    ['a row', ({ table }) => table.delete('r'), 'delete', 'new'],
    ['a family', ({ table }) => table.delete('r', { family: 'f' }), 'delete', 'm'.repeat(9000)],
    ['a column', ({ table }) => table.delete('r', { family: 'f', qualifier: 'old' }), 'delete', 'new'],
    ['a range', ({ table }) => table.deleteRows({ prefix: 'r' }), 'delete-rows', 'l'.repeat(1_500_000)],
  ])('a cell that outlives the deletion of %s is heard again after it', async (_, write, kind, value) => {
    const { table, heardOf } = await race(write, (rival) => rival.put('r', { f: { old: value } }));
    expect(await table.value('r', 'f', 'old')).toBe(value);
    expect(heardOf('f')).toEqual([value, kind, value]);
  });

  test('the cells that a batch puts after its delete are heard once', async () => {
    const { heardOf } = await race(
      ({ db, table }) =>
        db
          .batch()
          .delete(table, 'r', { family: 'f' })
          .put(table, 'r', { f: { own: 'own' } })
          .commit(),
      (rival) => rival.put('r', { f: { other: 'other' } }),
    );
    expect(heardOf('f')).toEqual(['other', 'delete', 'other', 'own']);
  });

  test.each([
    ['put', ({ table }) => table.put('r', { n: { '': 10 } }), [101, 11]],
    ['deleted', ({ table }) => table.delete('r', { family: 'n' }), [101, 'delete', 1]],
  ])('the last that is heard of a counter is its total, if it is %s while another adds', async (_, write, totals) => {
    const { table, heardOf } = await race(write, (rival, db) => db.batch().increment(rival, 'r', 'n', '').commit());
    expect(await table.value('r', 'n', '')).toBe(totals.at(-1));
    expect(heardOf('n')).toEqual(totals);
  });

  test('a delete is heard before a later put, though the shard with its gate commits late', async () => {
    const { location, writers } = await split();
    const [{ table }] = writers;
    const proxy = await proxyFor(location);
    const deleter = await opened(proxy.location);
    const watcher = table.watch();
    await deleter.table.put('a', { f: { '': 'gate' } });
    await table.put('z', { f: { '': 'old' } });
    proxy.fault = async (name, command) => {
      if (name !== 'commitTransaction') return;
      const commitOn = await prepare(command);
      await commitOn('shard2');
      await table.put('z', { f: { '': 'new' } });
      await commitOn('shard1');
      return { ok: 1, errmsg: 'committed already' };
    };
    await deleter.table.delete('z', { family: 'f' });
    expect((await take(watcher, 4)).map(({ kind, value }) => value ?? kind)).toEqual(['gate', 'old', 'delete', 'new']);
  });

  test('a cell that outlives a delete is not heard before its batch, which committed earlier and is announced later', async () => {
    const { location, writers } = await split();
    const [{ table }] = writers;
    const proxies = await Promise.all(times(2, () => proxyFor(location)));
    const [deleter, putter] = await Promise.all(proxies.map((proxy) => opened(proxy.location)));
    const watcher = table.watch();
    await deleter.table.put('z', { f: { old: 'old' } });
    const [prepared, deleted] = [new EventEmitter(), new EventEmitter()];
    proxies[1].fault = async (name, command) => {
      if (name !== 'commitTransaction') return;
      const commitOn = await prepare(command);
      prepared.emit('done');
      await once(deleted, 'done');
      for (const shard of ['shard1', 'shard2']) await commitOn(shard);
      return { ok: 1, errmsg: 'committed already' };
    };
    const batch = putter.db.batch().put(putter.table, 'a', { f: { '': 'first' } });
    const put = vi.fn(() => batch.put(putter.table, 'z', { f: { new: 'second' } }).commit());
    proxies[0].fault = (name, { txnNumber }) =>
      name === 'delete' && txnNumber && put.mock.calls.length === 0 && put() && once(prepared, 'done');
    await deleter.table.delete('z', { family: 'f' });
    deleted.emit('done');
    await put.mock.results[0].value;
    const heard = (await take(watcher, 4)).map(({ kind, value }) => value ?? kind);
    expect(heard).toEqual(['old', 'delete', 'first', 'second']);
  });

  test('a watcher goes on after a cut, and says so when the cluster has forgotten its place', async () => {
    const location = newLocation();
    const direct = await opened(location);
    const proxy = await proxyFor(location);
    const watcher = (await opened(proxy.location)).table.watch();
    const put = (row) => direct.table.put(row, { f: { '': '' } });
    await put('before');
    expect(await take(watcher, 1)).toMatchObject([{ row: 'before' }]);
    const cut = vi.fn(() => 'cut');
    proxy.fault = (_, { getMore, pipeline }) => (getMore || pipeline) && cut();
    await vi.waitFor(() => expect(cut.mock.calls.length).toBeGreaterThan(6), 30_000);
    await put('during');
    proxy.fault = () => {};
    expect(await take(watcher, 1)).toMatchObject([{ row: 'during' }]);
    const forgotten = { code: 286, errmsg: 'Resume of change stream was not possible' };
    proxy.fault = (_, { getMore, pipeline }) => (getMore || pipeline) && forgotten;
    await refused(watcher.next(), 'WATCH_LAGGED', 'lost changes', 'further behind');
  });

  test('a watcher says so when the database is dropped', async () => {
    const name = newName();
    const { table } = await opened(`${cluster.url}/${name}`);
    const watcher = table.watch();
    await table.put('r', { f: { '': '' } });
    await take(watcher, 1);
    await client.db(name).dropDatabase();
    await refused(watcher.next(), 'NOT_FOUND', 'dropped');
  });
});
