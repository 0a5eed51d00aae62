import { urlOf } from '@webtable/engine/web';
import { expect, onTestFinished, test } from 'vitest';
import { day, drawn, HOME, newHistory, response } from '../../testing/histories.ts';

async function audited(...captures) {
  const history = await newHistory();
  onTestFinished(() => history.reports.close());
  for (const capture of captures) await history.record(capture);
  return { history, site: async (host = 'site.test', at?: number) => (await history.reports.site(host, at)).value };
}

const page = (url: string, html: string, headers = {}, time = day(1)) => response(url, time, html, 200, headers);
const moved = (url: string, location: string) => response(url, day(1), '', 301, { location });
const gone = (url: string) => response(url, day(1), '', 404);
const links = (...hrefs: string[]) => hrefs.map((href) => `<a href="${href}">a</a>`).join('');
const short = (key: string) => urlOf(key).replace(HOME, '/');
const paths = (report, places) => places.map((place) => short(report.rows[place].key));
const brokenIn = (report) =>
  report.broken.map(({ key, fragment, outcome, kind = 'link', sources = [] }) =>
    [short(key) + (fragment ? `#${fragment}` : ''), outcome, kind, ...paths(report, sources)].join(' '),
  );

test('broken links include dying redirects, loops, parts of pages and anchors', async () => {
  const parts = '<img src=/lost.png><script src=/lost.js></script><link rel=stylesheet href=/s.css><iframe src=/frame>';
  const { site } = await audited(
    page('/', links('/offer', '/loop', '/fine#here', '/fine#lost', '#own', '/a.pdf#page2', '/skipped#x') + parts),
    page('/fine/', `<h2 id=here>Here</h2><img src=/lost.png>${links('/#own')}`),
    page('/s.css', 'p { background: url(/dot.png) }', { 'content-type': 'text/css' }),
    page('/a.pdf', 'plain', { 'content-type': 'text/plain' }),
    ...[moved('/offer', '/offer/'), moved('/loop', '/again'), moved('/again', '/loop'), moved('/fine', '/fine/')],
    ...['/offer/', '/lost.png', '/lost.js', '/frame', '/dot.png'].map(gone),
  );
  const report = await site();
  expect(brokenIn(report)).toEqual([
    '/#own no-anchor anchor / /fine/',
    '/lost.png 404 asset / /fine/',
    '/dot.png 404 asset /s.css',
    '/fine#lost no-anchor anchor /',
    '/frame 404 frame /',
    '/loop loop link',
    '/lost.js 404 asset /',
    '/offer 404 link',
  ]);
  expect(report.broken.at(-1).hops.map(({ outcome }) => outcome)).toEqual(['301', '404']);
  expect(report.unchecked).toEqual({ outside: 0, within: 1, more: false });
});

test('redirects to https and www are followed, and the bare host points to its www', async () => {
  const WWW = 'https://www.site.test/';
  const { site } = await audited(
    ...['', 'old', 'kept'].flatMap((path) => [
      moved(HOME + path, `https://site.test/${path}`),
      moved(`https://site.test/${path}`, WWW + path),
    ]),
    page(WWW, links(`${HOME}old`, `${HOME}kept#here`, `${HOME}kept#lost`)),
    page(`${WWW}kept`, '<p id=here>Kept'),
    gone(`${WWW}old`),
  );
  const report = await site('www.site.test');
  expect(brokenIn(report)).toEqual([`/kept#lost no-anchor anchor ${WWW}`, '/old 404 link']);
  expect([report.orphans, report.movedTo, (await site()).movedTo]).toEqual([[], undefined, 'www.site.test']);
});

test('outside links count as unchecked until a check gives an answer, as of any time', async () => {
  const outside = ['good', 'bad', 'moved', 'shy', 'never'].map((path) => `https://out.test/${path}`);
  const { history, site } = await audited(page('/', links(...outside)));
  expect((await site()).unchecked.outside).toBe(5);
  const results = [
    { outcome: '200' },
    { outcome: '410' },
    { outcome: '302', location: outside[1] },
    { outcome: '403' },
  ];
  for (const [index, check] of results.entries()) await history.linkChecks.record(outside[index], day(2), check);
  for (const report of [await site(), await site('site.test', day(3))])
    expect([brokenIn(report), report.unchecked.outside]).toEqual([
      ['https://out.test/bad 410 link', 'https://out.test/moved 410 link'],
      2,
    ]);
  expect((await site('site.test', day(2) - 1)).broken).toEqual([]);
  await history.record(page(outside[1], 'Back', {}, day(4)));
  expect((await site()).broken).toEqual([]);
});

test('pages that cannot be indexed, titles and orphans', async () => {
  const { site } = await audited(
    page('/', `<title>Home</title>${links('/a', '/to-b', '/meta', '/header', '/copy')}<iframe src=/untitled></iframe>`),
    page('/a', '<title>Twin</title><link rel=canonical href=/a>'),
    moved('/to-b', '/b'),
    page('/b', '<title>Twin</title>'),
    page('/copy', '<title>Twin</title><link rel=canonical href="https://staging.test/">'),
    page('/header', '<p>Hidden', { 'x-robots-tag': 'noindex' }),
    page('/meta', '<meta name=robots content=noindex>'),
    page('/untitled', '<p>No title'),
    page('/lonely', `<title>Lonely</title>${links('/lonely?utm_source=x', '/')}`),
  );
  const report = await site();
  expect(paths(report, report.unindexed)).toEqual(['/header', '/meta', '/copy']);
  expect(report.titles.map(({ place, pages }) => `${paths(report, [place])} ${pages}`)).toEqual([
    '/untitled 0',
    '/a 2',
    '/b 2',
  ]);
  expect(paths(report, report.orphans)).toEqual(['/lonely']);
});

test('each port is a site of its own', async () => {
  const { site } = await audited(page('/', links('http://site.test:81/lost')), gone('http://site.test:81/lost'));
  const [usual, other] = [await site(), await site('site.test:81')];
  expect([usual.rows.length, usual.links.outgoing, usual.broken.length]).toEqual([1, 1, 1]);
  expect([other.rows.length, other.links.incoming, other.broken.length]).toEqual([1, 1, 0]);
});

test.each([
  ['in order', [0, 1, 2]],
  ['backwards', [2, 1, 0]],
])('a header that turns noindex is a major change while the bytes stay, %s', async (_, order) => {
  const visits = [{}, { 'x-robots-tag': 'noindex' }, { 'x-robots-tag': 'noindex, noarchive' }].map((headers, index) =>
    page('/', '<p>Kettles', headers, day(index + 1)),
  );
  const { history } = await audited(...order.map((index) => visits[index]));
  for (const update of [() => history.updateDerived(), () => history.reindex()]) {
    await update();
    expect(await history.changes({ kinds: ['changed'] }).toArray()).toMatchObject([
      { time: day(2), weight: 'major', reason: 'it can no longer be indexed' },
    ]);
  }
});

/** Takes out of a page's cells what the first release did not store. */
async function asFirstRelease(history, key: string) {
  const table = await history.db.table('webtable');
  const dropped = (name, value) => (['metadata', 'noindexHeader', 'fragments'].includes(name) ? undefined : value);
  for (const family of ['version', 'visit', 'outlinks'])
    for (const { timestamp, value } of await table.versions(key, family, '').toArray()) {
      const old = JSON.parse(JSON.stringify(value, dropped));
      await table.put(
        key,
        { [family]: { '': family === 'version' ? { ...old, analyser: '2', fingerprint: 'old' } : old } },
        { timestamp },
      );
    }
}

test('what the first release stored is read again for a report, and an upgrade is no change', async () => {
  const captures = (time: number) => [
    page('/', `<meta name=robots content=noindex>${links('/header#lost')}<!-- ${time} -->`, {}, time),
    page('/header', '<p>Hidden', { 'x-robots-tag': 'noindex' }, time),
  ];
  const { history, site } = await audited(...captures(day(1)));
  for (const key of ['test.site:http/', 'test.site:http/header']) await asFirstRelease(history, key);
  expect((await history.pages.version(HOME)).metadata).toBeUndefined();
  const report = await site();
  expect([paths(report, report.unindexed), brokenIn(report)]).toEqual([
    ['/', '/header'],
    ['/header#lost no-anchor anchor /'],
  ]);
  for (const capture of captures(day(2))) expect((await history.record(capture)).outcome).toBe('unchanged');
  await history.record(page('/header', '<p>Hidden', {}, day(3)));
  await history.reindex();
  expect(await history.changes({ kinds: ['changed'] }).toArray()).toMatchObject([
    { time: day(3), reason: 'it can now be indexed' },
  ]);
});

test('two sites are compared by path, and their own hosts are no difference', async () => {
  const site = (origin: string, fee: number, headers = {}) => [
    page(`${origin}/`, `<link rel=canonical href="${origin}/"><img src="${origin}/i.png">${links(`${origin}/fee`)}`),
    page(`${origin}/fee`, `<p>The fee is ${fee}`),
    page(`${origin}/robots`, '<p>Same', headers),
    page(`${origin}/s.css`, `p { background: url(${origin}/i.png) }`, { 'content-type': 'text/css' }),
    page(`${origin}/i.png`, `picture ${fee}`, { 'content-type': 'image/png' }),
    page(`${origin}/out`, links(`https://site.test.example/${fee}`)),
    moved(`${origin}/old`, `${origin}/fee`),
    page(`${origin}/only-${fee}`, 'Only'),
  ];
  const { history } = await audited(
    ...site('https://site.test', 3),
    moved('/fee', 'https://site.test/fee'),
    ...site('http://staging.site.test:8080', 5, { 'x-robots-tag': 'noindex' }),
  );
  const { paths: found, same } = (await history.reports.compare('site.test', 'staging.site.test:8080')).value;
  expect(found.map(({ path, verdict, parts }) => `${path} ${parts ?? verdict}`)).toEqual([
    '/fee text',
    '/i.png bytes',
    '/only-3 only-first',
    '/only-5 only-second',
    '/out links',
    '/robots metadata',
  ]);
  expect(same).toBe(3);
});

test('a drawn page has the anchors that its scripts made, its routes are pages, and what it loaded is none', async () => {
  const { site } = await audited(
    drawn(page('/', '<div></div>'), `<title>Home</title>${links('#/fees', '/docs#made')}`),
    drawn(page('/#/fees', '<div></div>'), `<title>Fees</title>${links('/lost')}`),
    drawn(page('/docs', '<div></div>'), '<title>Docs</title><h2 id=made>Made</h2>'),
    { ...page('/part.html', '<p>A part'), loaded: true },
    gone('/lost'),
  );
  const report = await site();
  expect(paths(report, report.ranked).sort()).toEqual(['/', '/#/fees', '/docs']);
  expect([brokenIn(report), report.orphans, report.titles]).toEqual([['/lost 404 link'], [], []]);
});

const failing = (history, path: string, time: number) => history.record(response(path, time, 'Down', 503));

test('a page that is linked to is no orphan when a visit fails, and failures are counted', async () => {
  const { history, site } = await audited(
    page('/', links('/a', '/to-b', '/to-c', '/shut')),
    ...['/a', '/b', '/c', '/shut', '/lonely'].map((path) => page(path, 'Text')),
    ...[moved('/to-b', '/b'), moved('/to-c', '/c')],
  );
  for (const path of ['/a', '/b', '/to-c']) await failing(history, path, day(2));
  const report = await site();
  expect([paths(report, report.orphans), report.failed, report.failedStarts]).toEqual([['/lonely'], 2, []]);
  await failing(history, '/', day(3));
  expect((await site()).failedStarts).toEqual([{ url: HOME, outcome: '503' }]);
});

test('a check that is older than the latest visit is dated, until the link is tried again', async () => {
  const home = (time: number) => page('/', links('https://out.test/'), {}, time);
  const { history, site } = await audited(home(day(1)));
  const check = (time: number) => history.linkChecks.record('https://out.test/', time, { outcome: '200' });
  await check(day(2));
  expect((await site()).oldCheckAt).toBeUndefined();
  await history.record(home(day(3)));
  expect((await site()).oldCheckAt).toBe(day(2));
  await check(day(4));
  expect((await site()).oldCheckAt).toBeUndefined();
});

test('a page that only refreshes to another needs no title', async () => {
  const refresh = '<meta http-equiv=refresh content="0; url=/new">';
  const { site } = await audited(page('/old', refresh + links('/new')), page('/full', refresh + links('/other')));
  const report = await site();
  expect(
    paths(
      report,
      report.titles.map(({ place }) => place),
    ),
  ).toEqual(['/full']);
});

test('a path that the other site links to, and has not visited, is not compared', async () => {
  const { history } = await audited(
    ...[page('/', links('/a')), page('http://staging.test/', links('/a'))],
    ...['a', 'b'].map((path) => page(`http://staging.test/${path}`, links(`${HOME}b`))),
  );
  const { paths: found } = (await history.reports.compare('site.test', 'staging.test')).value;
  expect(found.map(({ path, verdict }) => `${path} ${verdict}`)).toEqual(['/a unknown', '/b only-second']);
});
