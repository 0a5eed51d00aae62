import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test } from 'vitest';
import { day, response } from '../packages/history/src/testing/histories.ts';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';

test.skipIf(!cluster)('checked links, anchors and a noindex header are reported from a cluster', async () => {
  const db = await open(newLocation());
  onTestFinished(() => db.close());
  const history = await History.open(db);
  const html = '<a href="https://out.test/">Out</a><a href="#lost">Lost</a>';
  await history.record(response('/', day(1), html));
  await history.linkChecks.record('https://out.test/', day(2), { outcome: '404' });
  await history.record(response('/', day(3), html, 200, { 'x-robots-tag': 'noindex' }));
  await history.linkChecks.record('https://out.test/', day(4), { outcome: '200' });
  const found = async (at?: number) => {
    const { broken, unchecked, unindexed } = (await history.reports.site('site.test', at)).value;
    return [broken.map(({ outcome }) => outcome), unchecked.outside, unindexed.length];
  };
  expect([await found(day(1)), await found(day(2)), await found()]).toEqual([
    [['no-anchor'], 1, 0],
    [['no-anchor', '404'], 0, 0],
    [['no-anchor'], 0, 1],
  ]);
});
