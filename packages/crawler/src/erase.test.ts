import fs from 'node:fs';
import path from 'node:path';
import { open } from '@webtable/engine';
import { History, importArchives } from '@webtable/history';
import { expect, test, vi } from 'vitest';
import { day, drawn, response } from '../../history/src/testing/histories.ts';
import { http, scratchFile, warcRecord } from '../../history/src/testing/warcs.ts';
import { sendAlerts } from './alerts.ts';
import { erase } from './erase.ts';
import { forget } from './forget.ts';
import { listRuns } from './runs.ts';
import { HOME, links, prose, redirect, scratch, serveWeb, short, typed, world } from './testing/web.ts';

const PRIVATE = `${HOME}private`;

const erasing = async (history, target, options = {}) => erase(history, await history.erasures.plan(target), options);
const visited = (history) =>
  history.pages
    .visited()
    .map(({ url }) => short(url))
    .toArray();

/** Each table and family that has a match in any row key, column or version of a cell. */
async function holding({ db }, pattern) {
  const found = new Set();
  const text = (value) => (value instanceof Uint8Array ? Buffer.from(value).toString('latin1') : JSON.stringify(value));
  for (const { name, families } of await db.tables())
    for (const { name: family } of families)
      for await (const row of (await db.table(name)).scan({ families: [family], versions: 'all' }))
        for (const { qualifier } of row.columns(family))
          for (const { value } of row.versions(family, qualifier))
            if (pattern.test([row.key, qualifier, value].map(text).join(' '))) found.add(`${name} ${family}`);
  return [...found].sort();
}

test('an erased page leaves every table, and only links to it and the note of its erasure name it', async () => {
  const secret = (n) =>
    `<title>Quillwort</title><main><p>${prose(3)}<p class=n>Quillwort ${n}<a href=/about>Quillwort</a></main>`;
  const web = await world({ '/': links('private', 'about'), '/private': secret('one'), '/about': prose(2) });
  const { history } = web;
  const down = await serveWeb({ '*': { status: 503 } });
  await history.alerts.add({ target: `http://127.0.0.1:${down.port}/now` });
  await history.alerts.add({ target: `http://127.0.0.1:${down.port}/daily`, digest: '00:00' });
  const crawl = () => web.crawl({ index: true }, { rules: { fields: { n: '.n' } } });
  await crawl();
  web.routes['/private'] = secret('two');
  await crawl();
  web.routes['/private'] = { status: 403 };
  await crawl();
  const now = history.clock.now();
  await history.record(response('private', now, secret('three')), { crawl: 'cut-off' });
  for (const url of ['private#/route', 'https://site.test/private'])
    await history.record(drawn(response(url, now, '<div></div>'), secret('drawn'), 'Quillwort picture'));
  await history.linkChecks.record(PRIVATE, now, { outcome: '200' });
  const archive = scratchFile(
    'a.warc',
    warcRecord('response', '/private', 1, http(secret('old')), { 'WARC-Record-ID': '<urn:a>' }),
    warcRecord('revisit', '/private', 2, http('', { 'X-Name': 'Quillwort' }), { 'WARC-Refers-To': '<urn:missing>' }),
  );
  await importArchives(history, [archive]);
  const before = (await holding(history, /quillwort|\/private/i)).join();
  for (const place of [
    'alerts note',
    'alerts draft',
    'alerts message',
    'drawings png',
    'feed difference',
    'fields',
    'search postings',
    'runs',
    'revisits',
    'originals',
    'checks',
  ])
    expect(before).toContain(`webtable.${place}`);

  await erasing(history, PRIVATE);
  await erasing(history, PRIVATE);
  expect(await holding(history, /quillwort/i)).toEqual([]);
  expect(await holding(history, /\/private/)).toEqual([
    'webtable anchor',
    'webtable outlinks',
    'webtable.erased erasure',
  ]);
  expect(await visited(history)).toEqual(['/', '/about']);
  expect((await history.hosts().next()).value).toMatchObject({ pages: 2, failures: 0 });

  const hits = web.hits('/private').length;
  expect((await crawl()).skipped).toEqual({ erased: 1 });
  expect(await importArchives(history, [archive])).toMatchObject({ captures: 0, erased: 2 });
  expect(await history.record(response('private', day(1), secret('again')))).toMatchObject({ erased: true });
  expect([web.hits('/private').length, await holding(history, /quillwort/i)]).toEqual([hits, []]);

  web.routes['/private'] = secret('four');
  await history.erasures.undo(await history.erasures.find('site.test/private'));
  expect(await crawl()).toMatchObject({ new: 1 });
}, 60_000);

test('an alert that waits is still sent for the other pages', async () => {
  const page = (text) => `<main><p>${prose(1)}<p>${text}</p>${links('private')}</main>`;
  const web = await world({ '/': page('We never sell.'), '/private': page('Quillwort is here.') });
  const sent = [];
  const hook = await serveWeb({ '*': { status: 503 } });
  await web.crawl();
  await web.history.alerts.add({ target: `http://127.0.0.1:${hook.port}/` });
  Object.assign(web.routes, { '/': page('We sell.'), '/private': page('Quillwort has left.') });
  await web.crawl();
  await erasing(web.history, PRIVATE);
  hook.routes['*'] = async (request) => {
    sent.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    return { status: 200 };
  };
  web.wait(3600_000);
  await sendAlerts(web.history, {});
  expect(sent.map(({ changes }) => changes.map(({ url }) => url))).toEqual([[HOME]]);
}, 60_000);

test('no file holds an erased page, not even the log', async () => {
  const directory = scratch();
  const db = await open(directory);
  const history = await History.open(db);
  const inFiles = () =>
    fs
      .readdirSync(directory)
      .filter((name) => fs.statSync(path.join(directory, name)).isFile())
      .filter((name) => /quillwort/i.test(fs.readFileSync(path.join(directory, name), 'latin1')));
  await history.record(response('/', day(1), 'Home'));
  await history.record(drawn(response('private', day(1), 'Quillwort'), 'Quillwort', 'Quillwort picture'));
  await history.updateDerived();
  await db.flush();
  await history.record(response('private', day(2), 'Quillwort again'));
  expect(inFiles().length).toBeGreaterThan(1);
  await erasing(history, PRIVATE);
  expect(inFiles()).toEqual([]);
  await db.close();
});

test('a domain goes with its subdomains, sites, rules and counts, and a longer name stays', async () => {
  const web = await world({ '/': links('a'), '/a': { status: 403 } });
  const { history } = web;
  await web.crawl();
  await history.sites.saveHostRules('site.test', { ignore: ['#clock'] });
  for (const url of ['https://www.site.test:8443/', 'http://site.testing/', 'http://mysite.test/'])
    await history.record(response(url, day(1), 'Text'));
  await erasing(history, 'site.test');
  expect(await holding(history, /\bsite\.test\b|\btest\.site\b/)).toEqual(['webtable.erased erasure']);
  expect(await visited(history)).toEqual(['http://mysite.test/', 'http://site.testing/']);
  expect((await listRuns(history.db)).items).toHaveLength(1);

  const requests = web.requests.length;
  expect((await web.crawl()).seedErrors).toEqual([{ url: HOME, message: expect.stringContaining('erase --undo') }]);
  expect(web.requests).toHaveLength(requests);
  await expect(history.erasures.find(PRIVATE)).rejects.toThrow('as part of site.test');
});

test('a crawl that was stopped goes on without the page, and one under way is mentioned', async () => {
  const web = await world({
    '/': links('hangs', 'private', 'last'),
    '/hangs': () => {},
    '/private': 'x',
    '/last': 'Last',
  });
  const [stopper, warnings] = [new AbortController(), []];
  const crawling = web.crawl({ perHost: 1 }, { signal: stopper.signal });
  await vi.waitFor(() => expect(web.hits('/hangs')).toHaveLength(1), 30_000);
  await erasing(web.history, PRIVATE, { onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringContaining('under way')]);
  stopper.abort();
  await crawling;
  expect(await holding(web.history, /\/private/)).toContain('webtable.frontier queue');
  await erasing(web.history, PRIVATE);
  expect((await holding(web.history, /\/private/)).join()).not.toContain('frontier');
  web.routes['/hangs'] = 'Answers';
  expect(await web.crawl({ perHost: 1 })).toMatchObject({ resumed: true, stopped: false });
  expect(await web.stored()).toEqual(['/', '/hangs', '/last']);
});

test('similar URLs are named, and stay', async () => {
  const { history } = await world({});
  const similar = [`${PRIVATE}/`, `${PRIVATE}?print`, 'http://www.site.test/private'];
  for (const url of [PRIVATE, `${PRIVATE}er`, ...similar]) await history.record(response(url, day(1), 'Text'));
  const plan = await history.erasures.plan('site.test/private');
  expect([plan.urls, plan.similar.toSorted()]).toEqual([[PRIVATE], similar]);
  await erase(history, plan);
  expect(await visited(history)).toHaveLength(4);
});

test('a purge takes the assets that only its pages have ever used', async () => {
  const cdn = 'http://cdn.test/';
  const images = (...names) => names.map((name) => `<img src="${cdn}${name}">`).join('');
  const style = (name) => `<link rel=stylesheet href="${cdn}${name}">`;
  const web = await world({
    '/': images('old.png'),
    'http://other.test/': images('shared.png') + style('both.css'),
    [`${cdn}own.css`]: typed('text/css', 'p{background:url(own.png)} b{background:url(dot.png)}'),
    [`${cdn}both.css`]: typed('text/css', 'p{background:url(dot.png)}'),
    [`${cdn}moved.png`]: redirect('/target.png'),
    '*': typed('image/png', 'picture'),
  });
  await web.crawl();
  web.routes['/'] =
    `${images('shared.png', 'moved.png')}${style('own.css')}${style('both.css')}<iframe src="${cdn}page"></iframe>`;
  await web.crawl();
  await web.crawl({}, { seeds: ['http://other.test/'] });
  await web.history.record(response(`${cdn}page`, day(1), 'An imported page'));
  expect(await forget(web.history, HOME, { purge: true })).toMatchObject({ purged: 6 });
  expect(await visited(web.history)).toEqual([
    ...['both.css', 'dot.png', 'page', 'shared.png'].map((name) => cdn + name),
    'http://other.test/',
  ]);
});

test('a link to what is erased is not checked', async () => {
  const web = await world({ '/': links('http://out.test/', 'http://other.test/'), '*': 'Text' });
  await erasing(web.history, 'out.test');
  await web.crawl({ checkLinks: true });
  expect([web.hits('http://out.test/').length, web.hits('http://other.test/').length]).toEqual([0, 1]);
});

test.each([
  ['site.test', 'domain', 3],
  ['site.test:8080', 'domain', 1],
  ['site.test/', 'page', 1],
  ['http://site.test', 'page', 1],
  ['site.test#top', 'page', 1],
])('%s means a %s, with %d stored', async (target, kind, pages) => {
  const { history } = await world({});
  for (const url of [HOME, PRIVATE, 'http://site.test:8080/']) await history.record(response(url, day(1), 'Text'));
  expect(await history.erasures.plan(target)).toMatchObject({ kind, pages });
});
