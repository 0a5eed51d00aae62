import { WebtableError } from '@webtable/engine';
import { type Backend, type ClusterSettings, EMPTY_CATALOG } from '@webtable/engine/backend';
import { ClusterBackend } from './cluster-backend.ts';
import { Connection } from './connection.ts';
import { FORMAT, SHARD_KEY } from './documents.ts';
import { limits } from './limits.ts';
import { SchemaKeeper } from './schema-keeper.ts';

/** Fails at once if nothing answers, since the URL may be wrong. */
async function connect(connection: Connection): Promise<{ sharded: boolean }> {
  const hello = await connection.db.command({ hello: 1 }).catch((error: unknown) => {
    throw connection.failure('connect to', error);
  });
  if (hello.msg === 'isdbgrid' || hello.setName) return { sharded: !hello.setName };
  throw new WebtableError(
    'UNSUPPORTED',
    `${connection.shown} is a lone server, which has no transactions. Use a replica set or a sharded cluster.`,
  );
}

function isCreated(connection: Connection): Promise<boolean> {
  const { db, schema, cells, shown } = connection;
  return connection.persist('look in', async () => {
    const found = await schema.findOne({ _id: 'schema' }, { projection: { format: 1 } });
    if (found && found.format > FORMAT)
      throw new WebtableError('NEWER_FORMAT', `${shown} was written by a newer Webtable. Upgrade to open it.`);
    if (found) return true;
    const ours = [schema.collectionName, cells.collectionName];
    const other = (await db.listCollections({}, { nameOnly: true }).toArray()).find(({ name }) => !ours.includes(name));
    if (!other) return false;
    throw new WebtableError(
      'NOT_A_DATABASE',
      `${shown} holds other data, such as the collection "${other.name}". End the URL in a name that is not in use.`,
    );
  });
}

/** Each step may be repeated, by this process or another. The schema comes last, and says that all are done. */
function create(connection: Connection, sharded: boolean): Promise<void> {
  const { client, db, cells, gates, schema } = connection;
  return connection.persist('create', async () => {
    const storageEngine = { wiredTiger: { configString: 'block_compressor=zstd' } };
    await db.createCollection(cells.collectionName, { storageEngine });
    if (sharded) await client.db('admin').command({ shardCollection: cells.namespace, key: SHARD_KEY });
    await gates.bulkWrite(
      Array.from({ length: limits.gates }, (_, _id) => ({
        updateOne: { filter: { _id }, update: { $setOnInsert: { epoch: 0, clock: 0, passes: 0 } }, upsert: true },
      })),
    );
    const catalog = JSON.stringify(EMPTY_CATALOG);
    await schema.updateOne(
      { _id: 'schema' },
      { $setOnInsert: { format: FORMAT, epoch: 0, revision: 0, catalog, guarded: [], dropped: [] } },
      { upsert: true },
    );
  });
}

/** For the engine's `check` and `repair`. */
export const howToCheck = 'On a cluster, run MongoDB\'s "validate" command on the collection "cells".';

/** For the engine's `exists`. */
export async function holdsDatabase(url: string): Promise<boolean> {
  const connection = new Connection(url);
  try {
    await connect(connection);
    return await isCreated(connection);
  } finally {
    await connection.close();
  }
}

/** For the engine's `open`. */
export async function openBackend(url: string, settings: ClusterSettings): Promise<Backend> {
  const connection = new Connection(url);
  try {
    const { sharded } = await connect(connection);
    if (!(await isCreated(connection))) {
      if (settings.readOnly || !settings.create)
        throw new WebtableError('NOT_FOUND', `There is no database at ${connection.shown}.`);
      await create(connection, sharded);
    }
    return new ClusterBackend(connection, await SchemaKeeper.open(connection, settings.clock), settings);
  } catch (error) {
    await connection.close();
    throw error;
  }
}
