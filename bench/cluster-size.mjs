// Imports archives of real versions into a local cluster, reads every record back, and weighs what MongoDB holds.
import { inDatabase, onCluster, runWorkers } from './cluster/databases.mjs';
import { have } from './frame/peers.mjs';
import { atLeast } from './frame/tables.mjs';
import { checkImported } from './import/stored.mjs';
import { archivesIn } from './import/warc-files.mjs';

const RATIO = 20;
/** A document's id starts with the number of its family. */
const STORE_DIGITS = 6;

/** The documents of the pages' bodies and of the whole database, as BSON, before MongoDB compresses them. */
async function documentBytes(database) {
  const { tables } = JSON.parse((await database.collection('meta').findOne({ _id: 'schema' })).tables);
  const { id } = tables.find(({ name }) => name === 'webtable').families.find(({ name }) => name === 'contents');
  const $match = { _id: new RegExp(`^${id.toString(36).padStart(STORE_DIGITS, '0')}`) };
  const $group = { _id: null, contents: { $sum: { $bsonSize: '$$ROOT' } } };
  const [{ contents }] = await database.collection('cells').aggregate([{ $match }, { $group }]).toArray();
  return { contents, all: (await database.stats()).dataSize };
}

export default async function* clusterSize({ archives }) {
  if (!have('warcio', 'time')) return;
  const { plain: files, bytes } = archivesIn(archives);
  const { contents, all } = await onCluster({}, (cluster) =>
    inDatabase(cluster, async (location, database) => {
      await runWorkers(1, location, 'import', ...files);
      await checkImported({ directory: location, files });
      return documentBytes(database);
    }),
  );
  yield {
    title: `${Math.round(bytes / 1e6)} MB of archives, as an import leaves them on a cluster`,
    columns: ['', 'MB of documents', 'ratio'],
    rows: [
      ['the family `contents`', contents / 1e6, bytes / contents],
      ['everything, with the search index', all / 1e6, bytes / all],
    ],
    targets: [atLeast('the archives against `contents`', bytes / contents, RATIO)],
  };
}
