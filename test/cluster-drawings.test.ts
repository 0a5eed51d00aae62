import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, test } from 'vitest';
import { closedAfterTest } from '../packages/engine/src/testing/databases.ts';
import { cellsOf, day, drawn, HOME, newHistory, response } from '../packages/history/src/testing/histories.ts';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';

test.skipIf(!cluster)('a cluster keeps, trims and erases drawn pages and screenshots as a directory does', async () => {
  const url = `${HOME}#/fees`;
  const site = { seed: HOME, areas: [{ prefix: 'test.site:http/' }], rules: {}, settings: {}, addedAt: 0 };
  const stagesOf = async (history) => {
    const cells = () => cellsOf(history, ['webtable.drawings']);
    await history.sites.save([site]);
    for (const [n, html] of ['ten', 'twenty', 'twenty '].entries())
      await history.record(drawn(response(url, day(n), 'shell'), html, `png of ${html}`));
    await history.reindex();
    const recorded = await cells();
    await history.retain({ ...site, retention: { maxVersions: 1 } });
    const trimmed = await cells();
    const { items } = await history.search('twenty');
    await history.erase(url);
    return { recorded, trimmed, found: items.map((hit) => hit.url), erased: await cells() };
  };
  const onCluster = await stagesOf(await History.open(closedAfterTest(await open(newLocation()))));
  expect(onCluster).toMatchObject({ found: [url], erased: [] });
  expect(onCluster).toEqual(await stagesOf(await newHistory()));
});
