import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { warcLimits } from '@webtable/warc';
import { expect, test } from 'vitest';
import { cellsOf, day, HOME } from '../testing/histories.ts';
import { imported, scratchFile } from '../testing/warcs.ts';

const listed = (headers: object) => Object.entries(headers).map(([name, value]) => ({ name, value }));

function entry(path: string, n: number, content: object, { headers = {}, ...response }: object = {}, more = {}) {
  return {
    startedDateTime: `2024-01-0${n}T13:00:00.000+01:00`,
    request: { method: 'GET', url: new URL(path, HOME).href, headers: [] },
    response: { status: 200, headers: listed(headers), content: { mimeType: 'text/html', ...content }, ...response },
    ...more,
  };
}

const har = (...entries: unknown[]) => Buffer.from(JSON.stringify({ log: { version: '1.2', entries } }, null, 2));
const file = (...entries: unknown[]) => scratchFile('in.har', har(...entries));
const [first, second] = [
  entry('/a', 1, { text: '\ufeffé}, 😀' }),
  entry('/b', 2, { text: 'dHdv', encoding: 'base64' }),
];
const BOTH = ['/a 1 \ufeffé}, 😀', '/b 2 two'];

test.each([
  ['a plain file', () => file(first, second)],
  ['a gzipped file', () => scratchFile('in.har.gz', gzipSync(har(first, second)))],
  ['a file with a byte order mark', () => scratchFile('in.har', Buffer.from('\ufeff'), har(first, second))],
  [
    'a stream that arrives a byte at a time',
    () => ({ name: 'drip', chunks: Readable.from(Array.from(har(first, second), (byte) => Buffer.of(byte))) }),
  ],
])('%s is read', async (_, source) => {
  const { history, ...summary } = await imported(source());
  expect(summary).toMatchObject({ stored: BOTH, damaged: 0, skipped: {} });
  expect(await history.pages.version(`${HOME}b`)).toMatchObject({ time: day(2), type: 'text/html' });
});

test.each([
  ['its header', 'text/html; charset=windows-1251', '<p>Мир', 'Мир', 6],
  ['a meta element', 'text/html', '<meta charset=windows-1251><p>Мир', 'Мир', 33],
  ['UTF-16', 'text/html; charset=utf-16', '<p>Peace', 'Peace', 18],
])('text that the browser decoded by %s keeps its letters', async (_, type, text, line, size) => {
  const headers = { 'Content-Type': type, 'Content-Encoding': 'br', 'Content-Length': '999' };
  const { history } = await imported(file(entry('/', 1, { text, size }, { headers })));
  expect((await history.pages.read(HOME, await history.pages.requireVersion(HOME))).lines).toEqual([line]);
});

test.each([
  ['bytes', '/cafÃ©', ''],
  ['text', '/café', `${HOME}caf%C3%A9`],
])(
  'a redirect whose Location is saved as %s leads to the page, and has no body of another',
  async (_, location, redirectURL) => {
    const { history } = await imported(
      file(entry('/', 1, { text: 'target' }, { status: 301, headers: { location }, redirectURL })),
    );
    expect(await history.pages.version(HOME)).toMatchObject({ location: `${HOME}caf%C3%A9`, size: 0 });
  },
);

test('a 304 vouches for its content, or without any for the capture before it', async () => {
  const { history, stored } = await imported(
    file(entry('/', 2, { size: 0 }, { status: 304 }), entry('/', 1, { text: 'one' }, { status: 304 })),
  );
  expect(stored).toEqual(['/ 1 one']);
  expect(await history.pages.summary(HOME)).toMatchObject({ lastSeen: day(2), failures: 0 });
});

test.each([
  [{ _transferSize: 0 }, {}],
  [{}, { _fromCache: 'disk' }],
])(
  'a page from the cache is of the time when it was served, and undoes no later change (%j, %j)',
  async (mark, more) => {
    const cached = entry(
      '/',
      3,
      { text: 'old' },
      { headers: { Date: 'Mon, 01 Jan 2024 12:00:00 GMT' }, ...mark },
      more,
    );
    expect((await imported(file(entry('/', 2, { text: 'new' }), cached))).stored).toEqual(['/ 1 old', '/ 2 new']);
  },
);

test('an empty body, a whole file in a 206 and a 404 without its page are captures', async () => {
  const range = { status: 206, headers: { 'Content-Range': 'bytes 0-4/5' } };
  const entries = [
    entry('/a', 1, { text: '', size: 0 }),
    entry('/b', 1, { text: 'férry' }, range),
    entry('/c', 1, { size: 9 }, { status: 404 }),
  ];
  expect(await imported(file(...entries))).toMatchObject({ stored: ['/a 1 ', '/b 1 férry', '/c 1 '], failed: 0 });
});

test('no secret of a request or a response is stored', async () => {
  const cookies = [{ name: 'id', value: 'hush' }];
  const headers = {
    'Set-Cookie': 'a=hush\nb=hush',
    'X-Auth-Token': 'hush',
    Note: 'a\nb',
    Location: 'http://me:hush@site.test/',
  };
  const request = {
    method: 'GET',
    url: 'http://me:hush@site.test/',
    cookies,
    headers: listed({ Authorization: 'hush', Cookie: 'hush' }),
  };
  const waiting = entry('/b', 1, {}, { status: 304, headers, cookies });
  const { history, stored } = await imported(
    file(entry('/', 1, { text: 'one' }, { headers, cookies }, { request }), waiting),
  );
  expect(stored).toEqual(['/ 1 one']);
  for (const table of ['webtable', 'webtable.revisits']) {
    const cells = JSON.stringify(await cellsOf(history, [table]));
    expect(cells).toContain('location');
    expect(cells).not.toContain('hush');
  }
});

test.each([
  ['no-body', 'no text', entry('/x', 1, { size: 9 })],
  [
    'no-body',
    'empty text for a body that had a size',
    entry('/x', 1, { text: '', size: 9 }, { headers: { 'Content-Length': '0' } }),
  ],
  ['no-response', 'a blocked request', entry('/x', 1, {}, { status: 0, _error: 'net::ERR_BLOCKED_BY_CLIENT' })],
  ['truncated', 'a broken transfer', entry('/x', 1, { text: 'half' }, { _failureText: 'net::ERR_ABORTED' })],
  ['truncated', 'the start of a long body', entry('/x', 1, { text: 'half', size: 99 })],
  [
    'partial',
    'part of a file',
    entry('/x', 1, { text: 'half' }, { status: 206, headers: { 'Content-Range': 'bytes 0-3/8' } }),
  ],
  ['cached', 'a redirect that the browser made', entry('/x', 1, {}, { status: 307, _transferSize: 0 })],
  ['bad-encoding', 'text that is not base 64', entry('/x', 1, { text: '<p>two words</p>', encoding: 'base64' })],
  ['too-large', 'a huge body', entry('/x', 1, { text: 'x'.repeat(1_000_001) })],
  ['huge-header', 'a huge header', entry('/x', 1, { text: 'x' }, { headers: { Pad: 'x'.repeat(300_000) } })],
  ['not-get', 'a POST', entry('/x', 1, { text: 'x' }, {}, { request: { method: 'POST', url: HOME } })],
  ['not-http', 'a data URL', entry('data:,x', 1, { text: 'x' })],
  [
    'unreadable',
    'a time without a zone',
    entry('/x', 1, { text: 'x' }, {}, { startedDateTime: '2024-01-01T12:00:00' }),
  ],
  ['unreadable', 'no object', null],
])('%s: %s costs one entry', async (reason, _, bad) => {
  const { skipped, stored, damaged } = await imported(file(first, bad, second));
  expect([skipped, stored, damaged]).toEqual([{ [reason]: 1 }, BOTH, 0]);
});

test.each([
  ['the file is cut off', (text: string) => text.slice(0, text.indexOf('dHdv'))],
  ['its JSON is broken', (text: string) => text.replace('"dHdv"', 'dHdv')],
])('"%s" names the place, and the entries before it stay', async (cause, spoil) => {
  const { stored, messages } = await imported(scratchFile('in.har', Buffer.from(spoil(`${har(first, second)}`))));
  expect([stored, messages]).toEqual([[BOTH[0]], [expect.stringContaining(`in.har, after entry 1: ${cause}.`)]]);
});

test('an entry without end is refused at the limit', async () => {
  async function* chunks() {
    yield Buffer.from('{"log": {"entries": [');
    for (const spaces = Buffer.alloc(warcLimits.chunkBytes, ' '); ; ) yield spaces;
  }
  const { messages } = await imported({ name: 'endless', chunks: chunks() });
  expect(messages).toEqual([expect.stringContaining('an entry is over the limit of 150 MB')]);
});

test.each([
  ['JSON, but not a HAR', Buffer.from('{"entries": []}')],
  ['not all UTF-8', Buffer.from(`${har(entry('/', 1, { text: 'café' }))}`, 'latin1')],
  ['save it as UTF-8', Buffer.from(`\ufeff${har(first)}`, 'utf16le')],
])('"%s" is said of a file', async (cause, bytes) => {
  const { stored, messages } = await imported(scratchFile('in.har', bytes));
  expect([stored, messages]).toEqual([[], [expect.stringContaining(cause)]]);
});
