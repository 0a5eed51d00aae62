import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { History } from '../history.ts';
import { importArchives } from '../import/import.ts';
import { day, failure, HOME, newHistory, response } from '../testing/histories.ts';
import { http, imported, scratchFile, warcRecord, zip } from '../testing/warcs.ts';
import { exportWarc } from './export.ts';

const SHELL = '<div id=app></div>';
const png = (name: string) => Buffer.from(`\x89PNG ${name}`, 'latin1');
const drawn = (url, n, text, status = 200) => ({
  ...response(url, day(n), status === 304 ? '' : SHELL, status),
  drawn: { html: Buffer.from(`<p>${text}</p>`), screenshot: png(text), loads: [`${HOME}fees.md`] },
});
const loaded = (n, body) => ({
  ...response('/fees.md', day(n), body, 200, { 'content-type': 'text/plain' }),
  loaded: true,
});

const CAPTURES = [
  response('/', day(1), SHELL),
  drawn('/', 2, 'We never sell'),
  drawn('/', 3, 'We never sell'),
  drawn('/', 4, 'We may sell', 304),
  response('/', day(5), '', 304),
  { ...response('/', day(6), `${SHELL} `), drawError: 'It spun for ever: 100% «busy».' },
  response('/', day(7), SHELL),
  drawn('/', 8, 'We never sell'),
  drawn('/#/fees?year=2024', 2, 'Twelve'),
  { ...failure('/#/fees?year=2024', day(3)), route: true },
  drawn('/#/fees?year=2024', 4, 'Twenty'),
  { ...response('/never-drawn', day(2), SHELL), drawError: 'It crashed.' },
  response('/passed-over', day(1), SHELL),
  { ...response('/passed-over', day(2), SHELL), drawn: { html: Buffer.from('News'), wasPassedOver: true } },
  loaded(2, 'twelve'),
  loaded(3, 'twelve'),
  loaded(4, 'twenty'),
];

async function exported(name: string, options = {}) {
  const history = await newHistory();
  for (const capture of CAPTURES) await history.record(capture);
  await history.updateDerived();
  const file = scratchFile(name);
  return { history, file, summary: await exportWarc(history, file, options) };
}

async function screenshotsOf({ pages }: History, url: string) {
  const all = await pages.screenshots(url);
  return Promise.all(all.map(async (each) => [each.time, (await pages.png(url, each)).toString('latin1', 5)]));
}

async function everything(history: History) {
  const { pages } = history;
  const found = [];
  for await (const { url } of pages.visited()) {
    const versions = await pages.versions(url).toArray();
    const visits = await pages.visits(url).toArray();
    found.push({
      url,
      versions,
      sources: await Promise.all(versions.map(async (each) => `${(await pages.source(url, each)).body}`)),
      visits: visits.map(({ time, state, drew, loads, drawError, error, message }) => [
        time,
        state,
        drew,
        loads,
        error,
        message ?? drawError,
      ]),
      screenshots: await screenshotsOf(history, url),
    });
  }
  return { found, changes: await history.changes().toArray() };
}

test.each(['out.warc', 'out.wacz'])(
  'drawn pages, screenshots, routes and loaded data come back from %s',
  async (name) => {
    const { history, file, summary } = await exported(name);
    expect(summary).toMatchObject({ captures: CAPTURES.length, drawnPages: 6 });
    const copy = await imported(file);
    expect([copy.skipped, copy.damaged]).toEqual([{}, 0]);
    expect(await everything(copy.history)).toEqual(await everything(history));
    expect(await importArchives(copy.history, [file])).toMatchObject({ repeated: CAPTURES.length });
  },
);

test('other readers see the served bytes at a URL without a fragment, and Browsertrix’s kinds of resource', async () => {
  const text = fs.readFileSync((await exported('out.warc')).file, 'latin1');
  const targets = new Set(
    Array.from(
      text.matchAll(/^WARC-Type: (\w+)\r\n.*\r\n.*\r\nWARC-Target-URI: (.*)\r/gm),
      ([, type, url]) => `${type} ${url}`,
    ),
  );
  for (const kind of ['fullPage', 'text', 'pageinfo', 'dom'])
    expect(targets).toContain(`resource urn:${kind}:${HOME}#/fees?year=2024`);
  expect([...targets].filter((each) => !each.startsWith('resource') && each.includes('#'))).toEqual([]);
});

test('an export that starts after a drawing still has that drawing and its screenshot', async () => {
  const { history } = await imported((await exported('out.warc', { since: day(5), until: day(5) })).file);
  expect((await history.pages.read(HOME, await history.pages.version(HOME))).lines).toEqual(['We may sell']);
  expect(await screenshotsOf(history, HOME)).toEqual([[day(5), 'We may sell']]);
});

test('with assets, a route brings the data that it loaded', async () => {
  const { file } = await exported('out.warc', {
    under: [{ prefix: 'test.site:http/#/fees' }],
    withAssets: true,
    since: day(4),
  });
  expect((await imported(file)).stored).toContain('/fees.md 4 twenty');
});

test('a damaged drawing is reported, and the empty shell does not replace the page', async () => {
  const { file } = await exported('out.warc', { until: day(4) });
  fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('<p>We may sell', '<p>We may se11'), 'latin1');
  const { history, damaged } = await imported(file);
  expect(damaged).toBe(1);
  expect((await history.pages.read(HOME, await history.pages.version(HOME))).lines).toEqual(['We never sell']);
});

test('Browsertrix’s screenshots join their pages, from a file that comes first and through a redirect', async () => {
  const shot = (kind, path, type = 'png') =>
    warcRecord('resource', `urn:${kind}:${HOME}${path}`, 1, png(`${kind} ${path}`), {
      'WARC-Date': '2024-01-01T12:00:07.250Z',
      'Content-Type': `image/${type}`,
    });
  const screenshots = [
    shot('view', 'a'),
    shot('thumbnail', 'a', 'jpeg'),
    shot('fullPage', 'a'),
    shot('view', 'old'),
    shot('view', 'absent'),
  ];
  const pages = [
    warcRecord('response', '/a', 1, http('<p>A</p>')),
    warcRecord('response', '/old', 1, http('', { Location: '/b' }, 301)),
    warcRecord('response', '/b', 1, http('<p>B</p>')),
  ];
  const files = { 'archive/screenshots.warc': Buffer.concat(screenshots), 'archive/rec.warc': Buffer.concat(pages) };
  const { history, ...summary } = await imported(scratchFile('crawl.wacz', zip(files)));
  expect(summary).toMatchObject({ captures: 3, screenshots: 2, skipped: { 'no-page': 1 }, notes: [] });

  const again = scratchFile('again.warc');
  await exportWarc(history, again);
  for (const each of [history, (await imported(again)).history]) {
    expect(await screenshotsOf(each, `${HOME}a`)).toEqual([[day(1), 'fullPage a']]);
    expect(await screenshotsOf(each, `${HOME}b`)).toEqual([[day(1), 'view old']]);
  }
});
