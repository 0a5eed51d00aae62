import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, test } from 'vitest';
import { closedAfterTest } from '../packages/engine/src/testing/databases.ts';
import { day, HOME, response } from '../packages/history/src/testing/histories.ts';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';

test.skipIf(!cluster)(
  'an image that one process finds replaced is a change of the pages that another stored',
  async () => {
    const location = newLocation();
    const one = await History.open(closedAfterTest(await open(location)));
    const other = await History.open(closedAfterTest(await open(location)));
    const image = (n) => response('logo', day(n) + 5, `picture ${n}`, 200, { 'content-type': 'image/png' });
    for (const path of ['a', 'b']) await one.record(response(path, day(1), '<img src=logo>'));
    for (const n of [1, 2]) await other.record(image(n));
    await Promise.all([one.updateDerived(), other.updateDerived()]);
    expect((await one.feed({ kinds: ['changed'] })).items).toMatchObject([
      { count: 2, difference: { part: 'images' } },
    ]);

    await one.erase(`${HOME}logo`);
    await other.updateDerived();
    expect(await one.changes({ kinds: ['changed'] }).toArray()).toEqual([]);
  },
);
