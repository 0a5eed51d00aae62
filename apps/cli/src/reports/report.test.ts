import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, test } from 'vitest';
import { jsonLines, terminal } from '../../../../test/command.ts';
import { day, HOME, response } from '../../../dashboard/src/testing/dashboards.ts';
import { recordExample } from '../../../dashboard/src/testing/example.ts';

async function userWith(record: (history: History) => Promise<unknown>) {
  const user = terminal();
  const db = await open(user.db);
  await record(await History.open(db));
  await db.close();
  return user;
}

test.each(['broken', 'removed', 'redirects', 'statuses', 'ranks', 'pages'])(
  'the %s report has the rows of the dashboard',
  async (name) => {
    const { start, ok, json } = await userWith(recordExample);
    const { url } = await jsonLines(start('serve', '--port', '0', '--json'))();
    const [path, query] = name === 'pages' ? ['pages', 'under=site.test'] : [`site/${name}`, 'host=site.test'];
    const { items } = await (await fetch(`${url}api/${path}?${query}`)).json();
    expect(items.length).toBeGreaterThan(0);
    expect(await json('report', name, 'site.test')).toEqual(
      items.map(({ carriers, ...item }) => ({ ...item, linkedFrom: carriers })),
    );
    const csv = await (await fetch(`${url}${path}.csv?${query}`)).text();
    expect((await ok('report', name, 'site.test', '--csv')).out).toBe(csv);
    const { out } = await ok('report', name, HOME);
    for (const item of items) expect(out).toContain(item.url);
  },
);

test('a report is as of a time, and says when it has nothing to list', async () => {
  const { ok } = await userWith(recordExample);
  expect((await ok('report', 'broken', 'site.test')).out).toContain(`404  ${HOME}old\n  linked from ${HOME}  Old\n`);
  expect(await ok('report', 'broken', 'site.test', '--at', '2024-01-15')).toMatchObject({
    out: '',
    err: 'This report has nothing to list for site.test.\n',
  });
});

test('long lists are whole, and crawled text stays text', async () => {
  const count = 1005;
  const { ok, json } = await userWith(async (history) => {
    await history.record(response('/gone', day(1), '', 404));
    const linking = (n: number) => response(`/${n}`, day(1), '<a href="/gone">=1 \x1b[2J</a>');
    await Promise.all(Array.from({ length: count }, (_, n) => history.record(linking(n))));
  });
  const [{ linkedFrom }] = await json('report', 'broken', 'site.test');
  expect([linkedFrom.length, new Set(linkedFrom.map(({ from }) => from)).size]).toEqual([count, count]);
  expect(await json('report', 'statuses', 'site.test')).toHaveLength(count + 1);
  const { out } = await ok('report', 'broken', 'site.test', '--csv');
  expect(out.split("'=1 \\u001b[2J\r\n")).toHaveLength(count + 1);
  expect((await ok('report', 'broken', 'site.test')).out).not.toContain('\x1b');
});

test('a host that is not stored is a failure, and an unknown report is bad usage', async () => {
  const { run } = await userWith(recordExample);
  for (const name of ['broken', 'pages'])
    expect(await run('report', name, 'typo.test', '--csv')).toMatchObject({
      code: 1,
      out: '',
      err: expect.stringContaining('typo.test'),
    });
  expect(await run('report', 'slow', 'site.test')).toMatchObject({ code: 2, err: expect.stringContaining('ranks') });
  expect((await run('report', 'broken', 'site.test', '--csv', '--json')).code).toBe(2);
});
