import { onTestFinished, test } from 'vitest';
import { scratch } from '../packages/crawler/src/testing/web.ts';
import { LocalCluster } from '../packages/mongodb/src/index.ts';
import { cluster } from '../packages/mongodb/src/testing/cluster.ts';
import { exampleSite } from './guides/site.ts';
import { followGuide, freePorts } from './guides/transcript.ts';

// The guide starts and stops a cluster, so it cannot use the one that the other tests share.
test.skipIf(!cluster)('the guide to growing to a cluster prints what it shows', { timeout: 600_000 }, async () => {
  const cwd = scratch();
  onTestFinished(() => LocalCluster.at(`${cwd}/webtable-cluster`).stop(), 120_000);
  await followGuide('grow-to-a-cluster', {
    cwd,
    pages: exampleSite(),
    ports: { 27100: (await freePorts(7)) + 1 },
    steps: { 'a site is stored': ({ run }) => run('webtable crawl example.org') },
  });
});
