import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

test('every screen that needs a lost body says so, and none shows the older one in its place', async () => {
  const { history, html } = await newDashboard();
  await history.record(response('/', day(1), 'We never sell.'));
  await history.record(response('/', day(2), 'We sell.'));
  await history.updateDerived();
  const table = await history.db.table('webtable');
  await table.delete('test.site:http/', { family: 'contents', qualifier: '', timestamp: day(2) });
  await history.reindex({ onFailure() {} });
  const screens = ['/page', '/page/text', '/page/source', '/page/blame', '/diff'].map((path) => `${path}?url=${HOME}`);
  for (const path of [...screens, '/changes', '/changes.atom', `/web/2030id_/${HOME}`, `/web/2030if_/${HOME}`]) {
    const shown = await html(path);
    expect([path, shown.includes('is lost'), shown.includes('never')]).toEqual([path, true, false]);
  }
});
