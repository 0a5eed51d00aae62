import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test } from 'vitest';
import { cluster, newLocation } from '../../../../packages/mongodb/src/testing/cluster.ts';
import { jsonLines, terminal } from '../../../../test/command.ts';
import { limits } from '../limits.ts';
import { day, HOME, response } from '../testing/dashboards.ts';

test.skipIf(!cluster)(
  'the threads of the built command read a cluster, and see what is written after they start',
  async () => {
    const location = newLocation();
    const db = await open(location);
    onTestFinished(() => db.close());
    const history = await History.open(db);
    const { url } = await jsonLines(terminal({ db: location }).start('serve', '--port', '0', '--json'))();
    for (const [index, text] of ['First', 'Second'].entries()) {
      const body = `<p>${text}</p><!--${'x'.repeat(2 * limits.heldResponseBytes)}-->`;
      await history.record(response('/', day(index + 1), body));
      expect((await (await fetch(`${url}api/page/text?url=${HOME}`)).json()).items).toEqual([text]);
      expect((await (await fetch(`${url}web/2030id_/${HOME}`)).text()) === body).toBe(true);
      expect(await (await fetch(`${url}table/rows?table=webtable`)).text()).toContain(text);
    }
  },
);
