import { urlOf } from '@webtable/engine/web';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { day, failure, HOME, newHistory, response } from '../../testing/histories.ts';
import { sumCounts } from './activity.ts';
import { folderEntries } from './site-rows.ts';

async function reportsOn(...captures) {
  const history = await newHistory();
  for (const capture of captures) await history.record(capture);
  const reports = history.reports;
  onTestFinished(() => reports.close());
  return { history, reports, site: async (at?: number) => (await reports.site('site.test', at)).value };
}

const links = (...paths: string[]) => paths.map((path) => `<a href="${path}">to ${path}</a>`).join('');
const redirect = (from: string, location: string) => response(from, day(1), '', 301, { location });
const pathOf = ({ key }) => urlOf(key).replace(HOME, '/');

test('counts as of a time agree with the pages listed then, whatever the order of recording', async () => {
  const capture = fc.tuple(fc.constantFrom('/a', '/b'), fc.integer({ min: 0, max: 8 }), fc.constantFrom('x', 'y'));
  const captures = fc.uniqueArray(capture, { selector: ([path, slot]) => path + slot, maxLength: 8 });
  const timeOf = (slot: number) => day(1) + slot * 8 * 3_600_000_000;
  await fc.assert(
    fc.asyncProperty(captures, fc.integer({ min: 0, max: 8 }), async (all, slot) => {
      const { history, reports } = await reportsOn(...all.map(([path, n, body]) => response(path, timeOf(n), body)));
      const { items } = await history.pages.list({ at: timeOf(slot) });
      const versions = items.reduce((sum, page) => sum + page.versions, 0);
      expect(sumCounts(await reports.days('test.site', timeOf(slot)))).toEqual({
        pages: items.length,
        versions,
        changes: versions - items.length,
        visits: all.filter(([, n]) => n <= slot).length,
      });
      for (const path of ['a', 'b']) await history.erase(HOME + path);
      expect(await reports.days()).toEqual([]);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('broken links and removed pages are those of the time asked for', async () => {
  const { site, reports } = await reportsOn(
    response('/', day(1), links('/went', '/typo', '/slow', '/private', '/unfetched', 'http://other.test/lost')),
    response('/went', day(1), 'here'),
    response('/unlinked', day(1), 'here'),
    response('/typo', day(1), '', 404),
    response('http://other.test/', day(1), links(`${HOME}went`)),
    failure('/private', day(1), 'robots'),
    failure('/slow', day(2)),
    response('/went', day(2), '', 410),
    response('/unlinked', day(2), '', 404),
    response('http://other.test/lost', day(2), '', 404),
  );
  expect((await site(day(1))).broken.map(pathOf)).toEqual(['/typo']);
  const now = await site();
  expect(now.broken.map(pathOf)).toEqual(['/slow', '/typo', '/went', 'http://other.test/lost']);
  expect(now.removed).toEqual([{ key: 'test.site:http/went', outcome: '410', removedAt: day(2), links: 2 }]);
  expect(Object.fromEntries(now.outcomes.map(({ outcome, urls }) => [outcome, urls]))).toEqual({
    200: 1,
    404: 2,
    410: 1,
    robots: 1,
    timeout: 1,
  });
  expect(await reports.linkedFrom(`${HOME}went`, { host: 'site.test', limit: 9 })).toEqual([
    { from: HOME, text: 'to /went' },
  ]);
});

test('a redirect chain is followed across hosts, and a loop ends', async () => {
  const { site } = await reportsOn(
    redirect('/a', 'http://other.test/'),
    redirect('http://other.test/', `${HOME}end`),
    response('/end', day(1), 'here'),
    redirect('/x', '/y'),
    redirect('/y', '/x'),
  );
  expect(
    (await site()).redirects.map((chain) => [
      pathOf(chain),
      chain.endless,
      chain.hops.map((hop) => hop.outcome).join(),
    ]),
  ).toEqual([
    ['/x', true, '301,301,301'],
    ['/y', true, '301,301,301'],
    ['/a', false, '301,301,200'],
  ]);
});

test('PageRank solves its equations, passes through a redirect and ignores nofollow', async () => {
  const { site } = await reportsOn(
    response('/a', day(1), `${links('/b', '/a')}<a rel=nofollow href=/c>c</a>`),
    redirect('/b', '/c'),
    response('/c', day(1), 'no links'),
  );
  const { ranks, ranked } = await site();
  // Each gets the same base, and 0.85 of the one before it.
  const expected = [1, 1.85, 1 + 0.85 * 1.85].map((share) => share / (2.85 + 1 + 0.85 * 1.85));
  for (const [place, rank] of expected.entries()) expect(ranks[place]).toBeCloseTo(rank, 4);
  expect(ranked).toEqual([2, 0]);
});

test('the picture has a few nodes however many sections and hosts there are, and loses no link', async () => {
  const pages = Array.from({ length: 30 }, (_, n) =>
    response(`/docs/${n}/`, day(1), links(`/docs/${(n + 1) % 30}/`, `http://host-${n}.test/`)),
  );
  const { picture } = await (
    await reportsOn(...pages, response('http://in.test/', day(1), links(`${HOME}docs/0/`)))
  ).site();
  expect(picture.nodes).toHaveLength(14);
  expect(picture.nodes[0].name).toBe('/docs/0/');
  expect(picture.links.flat().reduce((a, b) => a + b)).toBe(61);
});

test('the tree counts folders, and a slash in a query makes none', async () => {
  const { site } = await reportsOn(
    ...['/', '/a/1', '/a/b/2', '/a?x=/y', '/a?x=/z', '/lone/page'].map((path) => response(path, day(1), '')),
  );
  const entries = [...folderEntries((await site()).rows, 'test.site:http/')];
  expect(entries.map(({ name, urls }) => [name, urls ?? 0])).toEqual([
    ['', 0],
    ['a/', 2],
    ['a?x=/y', 0],
    ['a?x=/z', 0],
    ['lone/page', 0],
  ]);
});

test('a report is kept until more is recorded', async () => {
  const { site, history } = await reportsOn(response('/', day(1), ''));
  expect(await site()).toBe(await site());
  expect(await site(day(3))).toBe(await site(day(4)));
  await history.record(response('/more', day(2), ''));
  expect((await site()).rows).toHaveLength(2);
});

test('blame dates a paragraph from its last arrival, across a move and a spell of being gone', async () => {
  const bodies = ['<p>a<p>b', '<p>a<p>c', undefined, '<p>c<p>a<p>b', '<p>c<p>a<p>b<p>a'];
  const { history, reports } = await reportsOn(
    ...bodies.map((body, n) => response('/', day(n + 1), body ?? '', body ? 200 : 404)),
  );
  expect((await reports.blame(HOME, await history.pages.version(HOME))).value).toEqual([
    { text: 'c', time: day(2) },
    { text: 'a', time: day(1) },
    { text: 'b', time: day(4) },
    { text: 'a', time: day(5) },
  ]);
});

test('blame does not date a paragraph from its respacing, unless two words became one', async () => {
  const { history, reports } = await reportsOn(
    response('/', day(1), '<p>a, b<p>c d'),
    response('/', day(2), '<p>a,b<p>cd'),
  );
  expect((await reports.blame(HOME, await history.pages.version(HOME))).value).toEqual([
    { text: 'a,b', time: day(1) },
    { text: 'cd', time: day(2) },
  ]);
});

test('a backlink has the times at which it appeared, changed and went', async () => {
  const bodies = ['<a href=/to>one</a>', '<a href=/to>two</a>', '', '<a href=/to></a>'];
  const { reports } = await reportsOn(...bodies.map((body, n) => response('/', day(n + 1), body)));
  const at = async (n: number) => (await reports.backlinks(`${HOME}to`, { at: day(n) })).items[0];
  expect(await at(3)).toMatchObject({ from: HOME, present: false, text: 'two', firstSeen: day(1) });
  expect((await at(4)).events.map(({ kind, text }) => [kind, text])).toEqual([
    ['appeared', 'one'],
    ['changed', 'two'],
    ['went', undefined],
    ['appeared', ''],
  ]);
});
