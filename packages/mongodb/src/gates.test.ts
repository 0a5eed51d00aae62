import { EventEmitter, once } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { openForTest, refused } from '../../engine/src/testing/databases.ts';
import { times } from '../../engine/src/testing/random.ts';
import { EVERY_GATE } from './gates.ts';
import { LocalCluster } from './local/local-cluster.ts';
import { cluster, connect, newLocation, onFirstShard, splitAt } from './testing/cluster.ts';
import { proxyFor } from './testing/proxy.ts';

const SCHEMA = { f: { value: 'text' } };
const INDEXED = { indexes: { i: { families: ['f'], key: (row) => row.value('f', '') } } };
const client = connect();

async function opened(location, options) {
  const db = await openForTest(location, options);
  return { db, table: await db.table('t', SCHEMA) };
}

describe.skipIf(!cluster)('gates', () => {
  test('lie on the shard of the rows that are written, and leave only their time behind', async () => {
    const { name, location } = await onFirstShard(client);
    const ahead = Date.UTC(2100, 0) * 1000;
    const { db, table } = await opened(location, { clock: () => ahead });
    await splitAt(client, name, 'm');
    const writesByShard = async () => {
      const shards = await client
        .db(name)
        .collection('cells')
        .aggregate([{ $collStats: { latencyStats: {} } }])
        .toArray();
      return Object.fromEntries(shards.map(({ shard, latencyStats }) => [shard, latencyStats.writes.ops]));
    };
    const meta = () => client.db(name).collection('meta').find().toArray();
    const local = LocalCluster.at(cluster.directory);
    const [before, metaBefore, counted] = [await writesByShard(), await meta(), await local.writes()];
    for (const n of times(20)) await table.put(`z${n}`, { f: { '': '' } });
    const after = await writesByShard();
    expect([after.shard1 - before.shard1, after.shard2 - before.shard2 >= 20]).toEqual([0, true]);
    expect(await meta()).toEqual(metaBefore);
    expect((await local.writes())[1].inserted - counted[1].inserted).toBeGreaterThanOrEqual(20);
    await db.close();
    expect(await client.db(name).collection('cells').countDocuments(EVERY_GATE)).toBe(0);
    expect((await openForTest(location)).timestamp()).toBeGreaterThan(ahead + 19);
  });

  test.each([
    ['opens its gate', (_, { updates }) => updates?.[0].upsert],
    ['passes its gate', (_, { updates, autocommit }) => updates && autocommit === false],
    ['commits', (name) => name === 'commitTransaction'],
  ])('keep a writer that stalls as it %s from writing past a new index', async (_, isStalled) => {
    const location = newLocation();
    const proxy = await proxyFor(location);
    const { table } = await opened(proxy.location);
    const alarm = new EventEmitter();
    // It hears nothing of the schema either.
    proxy.fault = (name, command) =>
      (isStalled(name, command) || (alarm.listenerCount('wake') > 0 && command.find === 'meta')) && once(alarm, 'wake');
    const late = table.put('r', { f: { '': 'late' } });
    await vi.waitFor(() => expect(alarm.listenerCount('wake')).toBeGreaterThan(0), 20_000);
    const indexed = await (await openForTest(location)).table('t', SCHEMA, INDEXED);
    proxy.fault = () => {};
    alarm.emit('wake');
    await refused(late, 'INDEX_UNAVAILABLE');
    expect(await indexed.keys().toArray()).toEqual([]);
  });

  test('of a process of format 2 are raised when the database is upgraded, and its cells stay', async () => {
    const location = newLocation();
    const db = client.db(new URL(location).pathname.slice(1));
    await (await opened(location)).table.put('r', { f: { '': 'old' } });
    const old = await db.collection('meta').findOneAndUpdate({}, { $set: { format: 2 }, $unset: { spread: '' } });
    expect(await (await opened(location)).table.value('r', 'f', '')).toBe('old');
    expect(await db.collection('meta').findOne()).toMatchObject({ format: 3, tables: old.tables });
    expect((await db.collection('cells').findOne(EVERY_GATE)).epoch).toBeGreaterThan(old.epoch);
  });

  test('of a process of format 2 are raised by the next opener, if the one that upgraded was cut off', async () => {
    const location = newLocation();
    const db = client.db(new URL(location).pathname.slice(1));
    await (await opened(location)).table.put('r', { f: { '': 'old' } });
    const old = await db.collection('meta').findOneAndUpdate({}, { $set: { format: 2 } });
    const proxy = await proxyFor(location);
    proxy.fault = (_, { update }) => update === 'cells' && { errmsg: 'Cut off', code: 2 };
    await refused(openForTest(proxy.location), 'IO_FAILED', 'Cut off');
    const gateEpoch = async () => (await db.collection('cells').findOne(EVERY_GATE)).epoch;
    expect(await db.collection('meta').findOne()).toMatchObject({ format: 3 });
    expect(await gateEpoch()).toBeLessThanOrEqual(old.epoch);
    await openForTest(location);
    expect(await gateEpoch()).toBeGreaterThan(old.epoch);
    expect(await db.collection('meta').findOne()).not.toHaveProperty('upgrading');
  });

  test('that another process has cleared away are opened again', async () => {
    const location = newLocation();
    const [one, other] = [await opened(location), await opened(location)];
    await one.table.put('r', { f: { a: '' } });
    await other.db.compact();
    await one.table.put('r', { f: { b: '' } });
    expect((await other.table.get('r')).cells()).toHaveLength(2);
  });
});
