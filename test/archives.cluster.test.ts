import path from 'node:path';
import { open } from '@webtable/engine';
import { exportWarc, History, importArchives } from '@webtable/history';
import { expect, test } from 'vitest';
import { closedAfterTest, temporaryDirectory } from '../packages/engine/src/testing/databases.ts';
import { day, newHistory, response } from '../packages/history/src/testing/histories.ts';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';

async function contentsOf(history: History) {
  const pages = [];
  for await (const { url } of history.pages.visited())
    pages.push([url, await history.pages.versions(url).toArray(), await history.pages.screenshots(url)]);
  return { pages, changes: await history.changes().toArray() };
}

test.skipIf(!cluster)('drawn routes and their screenshots pass through a cluster unchanged', async () => {
  const [first, last] = [await newHistory(), await newHistory()];
  for (const route of ['/', '/#/fees', '/#/tides'])
    for (const [n, text] of ['never', 'never', 'may', 'will'].entries())
      await first.record({
        ...response(route, day(n + 1), n === 2 ? '' : '<div id=app></div>', n === 2 ? 304 : 200),
        drawn: { html: Buffer.from(`<p>We ${text} sell at ${route}</p>`), screenshot: Buffer.from(text) },
      });
  await first.updateDerived();
  const remote = await History.open(closedAfterTest(await open(await newLocation())));
  for (const [from, to] of [
    [first, remote],
    [remote, last],
  ]) {
    const file = path.join(temporaryDirectory(), 'site.wacz');
    await exportWarc(from, file);
    expect(await importArchives(to, [file])).toMatchObject({ captures: 12, skipped: {} });
    expect(await contentsOf(to)).toEqual(await contentsOf(first));
  }
});
