// Starts one cluster for all the test files that need it, or says that they are skipped.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LocalCluster } from '../packages/mongodb/src/index.ts';

export default async function setup(project) {
  // A cluster that `webtable cluster start` made saves starting one for each run. Tests kill and restart its members.
  const given = process.env.WEBTABLE_TEST_CLUSTER_DIR;
  if (!given && spawnSync('mongos', ['--version']).error) {
    return () =>
      console.warn(
        'Skipped the tests that need MongoDB: the cluster backend, copying to a cluster, and crawling with several processes.\nTo run them, put mongod and mongos 8.0 on the PATH. See docs/guides/grow-to-a-cluster.md.',
      );
  }
  const directory = given ?? fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-cluster-'));
  const cluster = await LocalCluster.start(directory, { port: 0 });
  project.provide('cluster', { url: cluster.url, directory });
  return async () => {
    if (given) return;
    await cluster.stop();
    fs.rmSync(directory, { recursive: true });
  };
}
