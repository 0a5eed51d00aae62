import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { History } from '../history.ts';
import { importArchives } from '../import/import.ts';
import { day, failure, HOME, newHistory, response } from '../testing/histories.ts';
import { scratchFile } from '../testing/warcs.ts';
import { exportWarc } from './export.ts';

async function historyOf(...captures): Promise<History> {
  const history = await newHistory();
  for (const capture of captures) await history.record(capture);
  return history;
}

async function exported(history: History, options = {}): Promise<string> {
  const file = scratchFile('out.warc.gz');
  await exportWarc(history, file, options);
  return file;
}

async function copyOf(...files: string[]): Promise<History> {
  const copy = await newHistory();
  expect(await importArchives(copy, files)).toMatchObject({ skipped: {}, damaged: 0 });
  return copy;
}

async function everything(history: History) {
  await history.updateDerived();
  const pages = [];
  for await (const { url } of history.pages.visited()) {
    const versions = await history.pages.versions(url).toArray();
    const visits = await history.pages.visits(url).toArray();
    const bodies = await Promise.all(versions.map(async (each) => `${await history.pages.body(url, each)}`));
    pages.push({
      url,
      versions,
      bodies,
      visits: visits.map(({ time, state, error, message }) => ({ time, state, error, message })),
    });
  }
  return { pages, changes: await history.changes().toArray() };
}

const textOf = (file: string) => gunzipSync(fs.readFileSync(file)).toString();
const notModified = (time: number) => ({ ...response('/', time, '', 304), headers: [['etag', '"1"']] });

test.each([1, 2, 3, 4, 5, 6])('a random history comes back the same, whole or in two parts (seed %i)', async (seed) => {
  let state = seed;
  const below = (n: number) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  const history = await newHistory();
  for (let n = 0; n < 60; n++) {
    const [url, time] = [`/${below(3)}`, day(1 + below(40)) + below(1_000_000)];
    const body = ['one', '<a href="/0">two</a>', ''][below(3)];
    const captures = [
      response(url, time, body),
      response(url, time, body),
      response(url, time, body, 404),
      response(url, time, body, 301, { location: `/to/${below(2)}` }),
      response(url, time, '', 304),
      response(url, time, 'busy', 503),
      failure(url, time),
    ];
    const capture = captures[below(captures.length)];
    // A crawler gets a 304 only for a page that it has.
    if (capture.status !== 304 || (await history.pages.version(capture.url, time))) await history.record(capture);
  }
  const expected = await everything(history);
  expect(await everything(await copyOf(await exported(history)))).toEqual(expected);
  const parts = [await exported(history, { since: day(20) }), await exported(history, { until: day(20) - 1 })];
  expect(await everything(await copyOf(...parts))).toEqual(expected);
});

test('a body is written once, and later visits refer to it', async () => {
  const history = await historyOf(
    response('/', day(1), 'only'),
    response('/', day(2) + 1500, 'only'),
    notModified(day(3)),
  );
  const text = textOf(await exported(history));
  expect(text.match(/\r\nonly/g)).toHaveLength(1);
  expect(text.match(/(?<=revisit\/)\S+/g)).toEqual(['identical-payload-digest', 'identical-payload-digest']);
  expect(text).toContain('WARC-Date: 2024-01-02T12:00:00.001500Z');
});

test('a 304 has the head of its page for a replayer, and comes back as the 304 that it was', async () => {
  const history = await historyOf(response('/', day(1), 'only', 200, { etag: '"0"' }), notModified(day(3)));
  const file = await exported(history);
  expect(textOf(file).split('WARC-Type: revisit')[1]).toContain(
    '\r\n\r\nHTTP/1.1 200 OK\r\ncontent-type: text/html\r\netag: "1"\r\ncontent-length: 4\r\n\r\n',
  );
  const [visit] = await (await copyOf(file)).pages.visits(HOME).toArray();
  expect([visit.status, visit.headers]).toEqual([304, [['etag', '"1"']]]);
});

test('a failed visit is one named field, which indexers pass over', async () => {
  const failed = { ...failure('/', day(1)), message: 'Två\r\nlines' };
  const file = await exported(await historyOf(failed));
  expect(textOf(file).split('WARC-Type: metadata')[1]).toMatch(
    /\r\nContent-Type: application\/warc-fields\r\n(?:.+\r\n)*\r\nfailed-visit: .*(?:\r\n){3}$/,
  );
  expect(await (await copyOf(file)).pages.visits(HOME).toArray()).toMatchObject([{ message: failed.message }]);
});

const bytesOf = (text: string) => Buffer.from(text).toString('latin1');

test.each([
  ['UTF-8', bytesOf('/voilà'), bytesOf('/voilà')],
  ['Latin-1', '/caf\xe9', '/caf\xe9'],
  ['text that was stored decoded', '/日本Ċ', bytesOf('/日本Ċ')],
])('a header in %s is written as its bytes, and read back so', async (_, location, bytes) => {
  const history = await historyOf(response('/', day(1), '', 301, { location }));
  const file = await exported(history);
  expect(gunzipSync(fs.readFileSync(file)).toString('latin1')).toContain(`\r\nlocation: ${bytes}\r\n`);
  const copy = await copyOf(file);
  expect((await copy.pages.visits(HOME).toArray())[0].headers).toContainEqual(['location', bytes]);
  expect(await everything(copy)).toEqual(await everything(history));
});

test('an export in the first form gives what it held, even in one file with a later export', async () => {
  const first = fs.readFileSync(fileURLToPath(new URL('../testing/first-export.warc.gz', import.meta.url)));
  const later = await exported(await historyOf(response('/new', day(1), '', 301, { location: bytesOf('/café') })));
  const { pages } = await copyOf(scratchFile('both.warc.gz', first, fs.readFileSync(later)));
  const visits = (path: string) => pages.visits(HOME + path, { reverse: true }).toArray();
  expect(await visits('')).toMatchObject([
    { time: day(1), status: 200, headers: expect.arrayContaining([['note', 'caf\xe9']]) },
    { time: day(2), status: 304, headers: [['etag', bytesOf('"é"')]], state: { status: 200 } },
    { time: day(3), status: 503, headers: [['note', bytesOf('é')]], error: 'status' },
    { time: day(4), error: 'timeout', message: 'It took too long.' },
  ]);
  const moved = { state: { location: `${HOME}caf%C3%A9` } };
  expect([...(await visits('old')), ...(await visits('new'))]).toMatchObject([moved, moved, moved]);
  expect(await visits('whole')).toMatchObject([{ status: 206, error: 'status' }]);
});

test('a part that starts with a 304 stands by itself, and holds only what was asked for', async () => {
  const history = await historyOf(
    response('/', day(1), 'old'),
    notModified(day(3)),
    response('/', day(5), 'new'),
    response('http://other.test/', day(3), 'other'),
  );
  const copy = await copyOf(await exported(history, { under: 'site.test', since: day(2), until: day(4) }));
  expect((await everything(copy)).pages).toMatchObject([
    { url: HOME, bodies: ['old'], versions: [{ time: day(3), status: 200, type: 'text/html' }] },
  ]);
});

test('headers describe the stored body, and carry no secret or second line', async () => {
  const headers = {
    'content-encoding': 'gzip',
    'transfer-encoding': 'chunked',
    'content-length': '99',
    'x-auth-token': 'hush',
    authorization: 'hush',
    cookie: 'hush',
    location: 'https://user:hush@site.test/',
    note: 'a\r\nset-cookie: b',
  };
  const history = await historyOf(response('/', day(1), 'body', 200, headers), response('/', day(2), '', 500, headers));
  const text = textOf(await exported(history));
  expect(text).not.toContain('hush');
  expect(text).toContain(
    'HTTP/1.1 200 OK\r\ncontent-type: text/html\r\nlocation: https://site.test/\r\nnote: a  set-cookie: b\r\ncontent-length: 4\r\n\r\nbody\r\n\r\n',
  );
});

test('an export that fails leaves the file that was there, and nothing else', async () => {
  const history = await historyOf(response('/a', day(1), 'one'), response('/b', day(1), 'two'));
  const file = scratchFile('out.warc', Buffer.from('good'));
  await expect(exportWarc(history, file, { signal: AbortSignal.abort() })).rejects.toThrow();
  await expect(exportWarc(history, file, { under: 'not a URL' })).rejects.toThrow('not an http');
  expect(fs.readdirSync(path.dirname(file))).toEqual(['out.warc']);
  expect(fs.readFileSync(file, 'utf8')).toBe('good');
  await expect(exportWarc(history, `${file}.d/out.warc`)).rejects.toThrow('its folder does not exist');
});
