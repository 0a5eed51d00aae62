// The cluster that the `cluster` project starts for all its test files, if MongoDB is installed.
import { randomUUID } from 'node:crypto';
import { MongoClient } from 'mongodb';
import { afterAll, expect, inject, onTestFinished, vi } from 'vitest';
import { EVERY_GATE } from '../gates.ts';
import { LocalCluster } from '../local/local-cluster.ts';

export const cluster = inject('cluster');

export const newName = () => `test-${randomUUID().slice(0, 8)}`;
export const newLocation = () => `${cluster.url}/${newName()}`;

/** A client for the tests of one file. */
export function connect() {
  const client = cluster && new MongoClient(cluster.url);
  afterAll(() => client?.close());
  return client;
}

/** Shards a new database by ranges, as the first release did, so that a test can say where its rows lie. */
export const shardByRanges = (client, name) =>
  client.db('admin').command({ shardCollection: `${name}.cells`, key: { r: 1, _id: 1 } });

/** After `shardByRanges`, moves the rows from `row` on to the other shard, and keeps the balancer from undoing it. */
export async function splitAt(client, name, row) {
  const config = client.db('config');
  const { primary } = await config.collection('databases').findOne({ _id: name });
  await config.collection('collections').updateOne({ _id: `${name}.cells` }, { $set: { noBalance: true } });
  const toShard = primary === 'shard1' ? 'shard2' : 'shard1';
  // A shard moves one range at a time, and the balancer may be moving one.
  const move = { moveRange: `${name}.cells`, min: { r: row, _id: '' }, toShard };
  await vi.waitFor(() => client.db('admin').command(move), { timeout: 50_000, interval: 200 });
}

/** Empties a database, which is far quicker than sharding a new one. */
export async function empty(client, name) {
  const meta = client.db(name).collection('meta');
  const schema = { tables: '{"nextId":1,"tables":[]}', guarded: [], dropped: [], spread: [] };
  await Promise.all([
    client.db(name).collection('cells').deleteMany({}),
    meta.updateOne({ _id: 'schema' }, { $set: schema }),
    meta.updateMany({ clock: { $gt: 0 } }, { $set: { clock: 0 } }),
  ]);
}

/** The documents of a database's tables: all but the gates. */
export const OF_TABLES = { _id: { $gt: EVERY_GATE._id.$lt } };

/** A new database, sharded by ranges, whose rows start on the shard of three. */
export async function onFirstShard(client) {
  const name = newName();
  await client.db('admin').command({ enableSharding: name, primaryShard: 'shard1' });
  await shardByRanges(client, name);
  return { name, location: `${cluster.url}/${name}` };
}

/** The members of the shard of three, once it has a primary and two secondaries. */
function wholeShard() {
  const look = async () => {
    const members = (await LocalCluster.at(cluster.directory).members()).filter(({ set }) => set === 'shard1');
    expect(members.map(({ role }) => role).sort()).toEqual(['primary', 'secondary', 'secondary']);
    return members;
  };
  return vi.waitFor(look, { timeout: 60_000, interval: 500 });
}

/** Kills the primary of the shard of three. The test does not end until that shard is whole again. */
export async function killPrimary() {
  onTestFinished(() => LocalCluster.start(cluster.directory).then(wholeShard), 200_000);
  process.kill((await wholeShard()).find(({ role }) => role === 'primary').pid, 'SIGKILL');
}
