import { check } from '@webtable/engine';
import { describe, expect, test } from 'vitest';
import { openForTest } from '../../engine/src/testing/databases.ts';
import { times } from '../../engine/src/testing/random.ts';
import { hashOf } from './placement.ts';
import { cluster, connect, newName, OF_TABLES } from './testing/cluster.ts';
import { proxyFor } from './testing/proxy.ts';

const client = connect();

/** How many of a database's cells each shard has. */
async function cellsByShard(name) {
  const cells = client.db(name).collection('cells');
  const { executionStats } = await cells.find(OF_TABLES).explain('executionStats');
  return executionStats.executionStages.shards.map(({ nReturned }) => nReturned).sort((a, b) => a - b);
}

describe.skipIf(!cluster)('a new database', () => {
  test('spreads rows whose keys only rise, and asks one shard for a row', async () => {
    const name = newName();
    const proxy = await proxyFor(`${cluster.url}/${name}`);
    const table = await (await openForTest(proxy.location)).table('t', { f: { value: 'text' } });
    await Promise.all(times(400, (n) => table.put(`log ${1000 + n}`, { f: { '': '' } })));
    expect((await cellsByShard(name))[0]).toBeGreaterThan(160);
    await table.get('log 1000');
    const { filter } = proxy.commands.findLast(({ find }) => find === 'cells');
    const { queryPlanner } = await client.db(name).collection('cells').find(filter).explain();
    expect(queryPlanner.winningPlan.shards).toHaveLength(1);
  });

  test("spreads one row's columns in a family that says so, even once it is altered", async () => {
    const name = newName();
    const db = await openForTest(`${cluster.url}/${name}`);
    const table = await db.table('t', { f: { value: 'text', qualifier: 'integer', spread: true } });
    await table.put('r', { f: times(200, (n) => [n, 'early']) });
    await db.alterFamily('t', 'f', { compression: 'deflate' });
    await table.put('r', { f: times(200, (n) => [200 + n, 'late']) });
    expect((await cellsByShard(name))[0]).toBeGreaterThan(140);
    const qualifiers = table.columns('r', 'f').map(({ qualifier }) => qualifier);
    expect([await qualifiers.toArray(), await table.value('r', 'f', 200)]).toEqual([times(400), 'late']);
    expect((await check(`${cluster.url}/${name}`)).problems).toEqual([]);
    expect(table.schema().families).toMatchObject([{ spread: true }]);
  });

  test('has its gates placed by the hash that MongoDB uses', async () => {
    const places = ['', 'org.example/\x00\x01', 'caf\xc3\xa9\x00\x01\xff'];
    const pipeline = [{ $documents: places.map((r) => ({ r })) }, { $set: { hash: { $toHashedIndexKey: '$r' } } }];
    const found = await client.db('admin').aggregate(pipeline, { useBigInt64: true }).toArray();
    expect(places.map(hashOf)).toEqual(found.map(({ hash }) => hash));
  });
});
