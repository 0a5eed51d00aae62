import { expect, test } from 'vitest';
import { ALERTS, ALERTS_TABLE } from '../schema/alerts.ts';
import { day, HOME, newHistory, response } from '../testing/histories.ts';

test('patterns and top-level names are refused, and a stored host of one word is not', async () => {
  const history = await newHistory();
  for (const url of [HOME, 'http://wiki:8080/']) await history.record(response(url, day(1), 'Text'));
  for (const typed of ['*', '*.site.test', 'site.test/*', 'test', 'test.'])
    await expect(history.erasures.plan(typed), typed).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  expect(await history.erasures.plan('wiki')).toMatchObject({ pages: 1 });
});

test('an erased domain leaves the state of its webhook', async () => {
  const history = await newHistory();
  const table = await history.db.table(ALERTS_TABLE, ALERTS);
  await table.put('hook', { state: { '': { revision: 'first', seeds: [HOME, 'http://other.test/'] } } });
  await history.erasures.remove(await history.erasures.plan('site.test'));
  expect((await table.value('hook', 'state', '')).seeds).toEqual(['http://other.test/']);
});
