import { type CheckReport, type IndexReport, WebtableError } from '@webtable/engine';
import { type Backend, Clock, type ClusterSettings, EMPTY_CATALOG } from '@webtable/engine/backend';
import { checkCluster } from './check.ts';
import { ClusterBackend } from './cluster-backend.ts';
import { Connection } from './connection.ts';
import { FORMAT, UPGRADE_NOTICE } from './documents.ts';
import { isFailure } from './failures.ts';
import { SHARD_KEY } from './placement.ts';
import { checkFormat, SchemaKeeper } from './schema-keeper.ts';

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
    if (found) checkFormat(found, shown);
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

async function createCells({ db, cells }: Connection): Promise<void> {
  const storageEngine = { wiredTiger: { configString: 'block_compressor=zstd' } };
  await db
    .createCollection(cells.collectionName, { storageEngine })
    .catch((error: unknown) => {
      // Atlas chooses the compression itself.
      if (!isFailure(error, 'atlas')) throw error;
      return db.createCollection(cells.collectionName);
    })
    .catch((error: unknown) => {
      // It exists with other options, so an administrator has made it.
      if (!isFailure(error, 'collectionExists')) throw error;
    });
}

async function shardCells({ client, cells, shown }: Connection): Promise<void> {
  try {
    await client.db('admin').command({ shardCollection: cells.namespace, key: SHARD_KEY });
  } catch (cause) {
    // An administrator has chosen another key, such as ranges of the same fields.
    if (isFailure(cause, 'shardedOtherwise')) return;
    if (!isFailure(cause, 'unauthorized')) throw cause;
    throw new WebtableError(
      'IO_FAILED',
      `Could not create ${shown}: this user may not shard a collection. Open it once as a user who has the role enableSharding, or atlasAdmin on Atlas.`,
      { cause },
    );
  }
}

/** Each step may be repeated, by this process or another. The schema comes last, and says that all are done. */
function create(connection: Connection, sharded: boolean): Promise<void> {
  return connection.persist('create', async () => {
    await createCells(connection);
    if (sharded) await shardCells(connection);
    const empty = { epoch: 0, revision: 0, tables: JSON.stringify(EMPTY_CATALOG), guarded: [], dropped: [] };
    await connection.schema.updateOne(
      { _id: 'schema' },
      { $setOnInsert: { format: FORMAT, catalog: UPGRADE_NOTICE, ...empty } },
      { upsert: true },
    );
  });
}

/** For the engine's `repair`. */
export const howToCheck =
  'On a cluster, write the damaged values again or delete them, or restore a backup with "webtable copy".';

const notFound = ({ shown }: Connection): WebtableError =>
  new WebtableError('NOT_FOUND', `There is no database at ${shown}.`);

/** For the engine's `check`. */
export async function check(url: string, checkIndexes: () => Promise<IndexReport>): Promise<CheckReport> {
  const connection = new Connection(url);
  try {
    await connect(connection);
    if (!(await isCreated(connection))) throw notFound(connection);
    return await checkCluster(connection, (await SchemaKeeper.open(connection, new Clock())).catalog, checkIndexes);
  } finally {
    await connection.close();
  }
}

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
      if (settings.readOnly || !settings.create) throw notFound(connection);
      await create(connection, sharded);
    }
    const schema = await SchemaKeeper.open(connection, settings.clock);
    if (!settings.readOnly) await schema.upgrade();
    // Read after the schema, so that a reset of the clock between the two is noticed at the next refresh.
    await schema.refreshClock();
    return new ClusterBackend(connection, schema, settings, sharded);
  } catch (error) {
    await connection.close();
    throw error;
  }
}
