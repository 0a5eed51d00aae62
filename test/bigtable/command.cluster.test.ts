import { expect, test } from 'vitest';
import { HOME, serveWeb } from '../../packages/crawler/src/testing/web.ts';
import { cluster, newLocation } from '../../packages/mongodb/src/testing/cluster.ts';
import { terminal } from '../command.ts';
import { setCell, startServer } from './tables.ts';

test.runIf(cluster)('two servers and a crawl share a cluster', async () => {
  const user = terminal({ db: newLocation() });
  const servers = [await startServer(user), await startServer(user)];
  const [here, there] = servers.map(({ table }) => table('birds'));
  await here.create();
  await there.mutate('gannet', setCell('f:colour', 'white'));
  expect(await here.values()).toEqual(['white']);
  const counts = await Promise.all(Array.from({ length: 20 }, (_, n) => [here, there][n % 2].increment('heron')));
  expect(new Set(counts).size).toBe(20);
  const claim = { rowKey: Buffer.from('nest'), falseMutations: [setCell('f:owner', 'wren')] };
  const claims = await Promise.all(
    Array.from({ length: 10 }, (_, n) => [here, there][n % 2].send('CheckAndMutateRow', claim)),
  );
  expect(claims.filter(([{ predicateMatched }]) => !predicateMatched)).toHaveLength(1);

  await here.send('ModifyColumnFamilies', { modifications: [{ id: 'g', create: {} }] });
  await there.mutate('gannet', setCell('g:', 'new'));

  const web = await serveWeb({ '/': 'Welcome' });
  await user.ok('crawl', HOME, '--connect-to', `::127.0.0.1:${web.port}`);
  expect(await servers[0].table('webtable').values()).toContain('Welcome');
});
