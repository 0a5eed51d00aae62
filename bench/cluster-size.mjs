// Imports archives of real versions into a local cluster, reads every record back, and weighs what MongoDB holds.
import { inDatabase, onCluster, runWorkers } from './cluster/databases.mjs';
import { have } from './frame/peers.mjs';
import { atLeast } from './frame/tables.mjs';
import { checkImported } from './import/stored.mjs';
import { archivesIn } from './import/warc-files.mjs';

const RATIO = 20;

/** The documents of a database as BSON, before MongoDB compresses them. */
async function documentBytes(database) {
  const { dataSize } = await database.stats();
  return dataSize;
}

export default async function* clusterSize({ archives }) {
  if (!have('warcio', 'time')) return;
  const { plain: files, bytes } = archivesIn(archives);
  const rows = await onCluster({}, (cluster) =>
    inDatabase(cluster, async (location, database) => {
      const weigh = async (label, ...command) => {
        const [{ seconds }] = await runWorkers(1, location, ...command);
        await checkImported({ directory: location, files });
        const stored = await documentBytes(database);
        return [label, seconds, stored / 1e6, bytes / stored];
      };
      return [await weigh('import', 'import', ...files), await weigh('compact', 'compact')];
    }),
  );
  yield {
    title: `${Math.round(bytes / 1e6)} MB of archives on a cluster`,
    columns: ['after', 'seconds', 'MB of documents', 'ratio'],
    rows,
    targets: [atLeast('archives against documents', rows[0].at(-1), RATIO)],
  };
}
