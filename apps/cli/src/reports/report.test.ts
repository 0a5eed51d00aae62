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
    err: expect.stringMatching(/^1 outside link was not checked.*\nThis report has nothing to list for site.test.\n$/),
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
  expect(out.split("'=1 \\u001b[2J,link,\r\n")).toHaveLength(count + 1);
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

const untidy = async (history: History) => {
  const www = (path: string) => `https://www.site.test${path}`;
  const home = '<title>A</title><a href="/b#lost">B</a><a href="https://out.test/">Out</a><img src="/lost.png">';
  for (const capture of [
    response('/', day(1), '', 301, { location: www('/') }),
    response(www('/'), day(1), home),
    response(www('/b'), day(1), '<title>A</title>'),
    response(www('/lost.png'), day(2), '', 404),
    response(www('/c'), day(2), '<meta name=robots content=noindex>'),
  ])
    await history.record(capture);
};

test('findings fail the command only when asked, and what was not checked is said', async () => {
  const { ok, run, json } = await userWith(untidy);
  const { out, err } = await ok('report', 'broken', 'site.test');
  expect(out).toContain('404  https://www.site.test/lost.png\n  used by https://www.site.test/\n');
  expect(out).toContain('no-anchor  https://www.site.test/b#lost\n  linked from https://www.site.test/\n');
  expect(err).toMatch(/the report of www\.site\.test.*\n1 outside link was not checked/);
  const codes = async (...flags: string[]) => {
    const names = ['broken', 'indexing', 'titles', 'orphans', 'removed', 'ranks'];
    const runs = names.map((name) => run('report', name, 'www.site.test', '--fail-on-findings', ...flags));
    return (await Promise.all(runs)).map(({ code }) => code);
  };
  expect(await codes('--csv')).toEqual([1, 1, 1, 1, 0, 2]);
  expect(await codes('--at', '2024-01-01')).toEqual([1, 0, 1, 0, 0, 2]);
  expect((await run('report', 'removed', 'www.site.test', '--at', '2020', '--fail-on-findings')).code).toBe(1);
  expect(await json('report', 'indexing', 'www.site.test')).toEqual([
    { url: 'https://www.site.test/c', problem: 'noindex', indexable: 'no (robots meta tag)' },
  ]);
  expect(await json('report', 'summary', 'www.site.test')).toContainEqual({ name: 'titles', count: 2 });
});

test('diff shows metadata, and compares two URLs apart from their hosts', async () => {
  const html = (host: string, fee: number) => `<p>The fee is ${fee}<p><a href="http://${host}/a">More</a>`;
  const { ok, json } = await userWith(async (history) => {
    await history.record(response('/', day(1), html('site.test', 3)));
    await history.record(response('/', day(3), html('site.test', 3), 200, { 'x-robots-tag': 'noindex' }));
    await history.record(response('http://staging.test/', day(1), html('staging.test', 3)));
    await history.record(response('http://staging.test/', day(2), html('staging.test', 5)));
  });
  expect((await ok('diff', HOME)).out).toContain('-Indexable: yes\n+Indexable: no (X-Robots-Tag header)\n');
  expect((await ok('diff', HOME, 'staging.test')).out).toContain('-The fee is 3\n+The fee is 5\n');
  expect((await json('diff', HOME, 'staging.test')).map(({ part }) => part)).toEqual(['text', 'metadata']);
  expect(await ok('diff', HOME, 'staging.test', '--to', '2024-01-01')).toMatchObject({
    out: '',
    err: expect.stringContaining('are the same'),
  });
});

test('a site that is down is a finding, and a partial crawl is said', async () => {
  const { run } = await userWith(async (history) => {
    await history.record(response('/', day(1), '<title>Home</title><a href="/uncrawled">More</a>'));
    await history.record(response('/', day(2), 'Down', 503));
  });
  for (const name of ['broken', 'titles'])
    expect(await run('report', name, 'site.test', '--fail-on-findings')).toMatchObject({
      code: 1,
      err: expect.stringMatching(/\(503\).*1 page failed.*1 URL on this site was not checked/s),
    });
});

test('a host that only redirects has its own redirects and statuses', async () => {
  const { ok } = await userWith(untidy);
  for (const name of ['redirects', 'statuses']) expect((await ok('report', name, 'site.test')).out).toContain(HOME);
});
