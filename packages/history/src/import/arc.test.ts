import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { day, HOME } from '../testing/histories.ts';
import { http, imported, scratchFile, zip } from '../testing/warcs.ts';

/** `line` is all that comes before the length. */
const record = (line: string, block: string | Buffer, length = Buffer.byteLength(block)) =>
  Buffer.concat([`${line} ${length}\n`, block, '\n'].map((part) => Buffer.from(part)));
const page = (path: string, n: number, body: string, more = 'text/html') =>
  record(`http://site.test:80${path} 192.0.2.1 2024010${n}120000 ${more}`, http(body));
const START = record(
  'filedesc://old.arc 0.0.0.0 20240101000000 text/plain',
  '1 0 Library\nURL IP-address Archive-date Content-type Archive-length\n',
);
const file = (...parts: Buffer[]) => scratchFile('in.arc', ...parts);
const records = [START, page('/a', 1, 'one'), page('/b', 2, 'two\n')];
const [, first, second] = records;

test.each([
  ['a plain file', records],
  ['a file gzipped by record', records.map((each) => gzipSync(each))],
  ['a file in a zip', [zip({ 'old.arc': Buffer.concat(records) })]],
  ['two files joined', [START, first, START, second]],
  ['version 2', [START, page('/a', 1, 'one', 'text/html 200 - - 123456789012 old.arc'), second]],
  ['a type with a space in it', [START, page('/a', 1, 'one', 'text/html; charset=utf-8'), second]],
])('%s is read', async (_, parts) => {
  expect(await imported(file(...parts))).toMatchObject({ stored: ['/a 1 one', '/b 2 two\n'], damaged: 0, skipped: {} });
});

test.each([
  ['202401011200', day(1)],
  ['20240101120000250', day(1) + 250_000],
  ['2024010112000099', day(1)],
])('the date %s is read', async (date, time) => {
  const { history } = await imported(file(START, record(`${HOME} 192.0.2.1 ${date} text/html`, http('one'))));
  expect((await history.pages.version(HOME))?.time).toBe(time);
});

test('a URL may hold a space, and a body without an HTTP header is a page of the stated type', async () => {
  const { history, stored } = await imported(file(START, record(`${HOME}a b 0 20240101120000 text/plain`, 'bare')));
  expect(stored).toEqual(['/a%20b 1 bare']);
  expect(await history.pages.version(`${HOME}a%20b`)).toMatchObject({ status: 200, type: 'text/plain' });
});

test.each([
  ['not-http', record('dns:site.test 192.0.2.9 20240101120000 text/dns', '20240101120000')],
  ['unreadable', record(`${HOME}x 192.0.2.1 2024 text/html`, http('x'))],
  ['truncated', record(`${HOME}x 192.0.2.1 20240101120000 text/html`, http('half', { 'Content-Length': 8 }))],
  ['too-large', page('/x', 1, 'x'.repeat(2_000_000))],
])('a record skipped as %s costs no other', async (reason, bad) => {
  const { skipped, stored, damaged } = await imported(file(START, first, bad, second));
  expect([skipped, stored.length, damaged]).toEqual([{ [reason]: 1 }, 2, 0]);
});

const withLength = (off: number) =>
  record(`${HOME}b 0 20240102120000 text/html`, http('<p>two</p>'), http('<p>two</p>').length + off);

test.each([
  ['the file is cut off', second.subarray(0, 2)],
  ['the file is cut off', second.subarray(0, -4)],
  ['a record does not end where it says that it does', withLength(-3)],
  ['a record does not state its length', withLength(-1000)],
])('"%s" names the record, and those before it stay', async (cause, bad) => {
  const { stored, messages } = await imported(file(START, first, bad));
  expect(stored).toEqual(['/a 1 one']);
  expect(messages).toEqual([expect.stringContaining(`byte ${START.length + first.length}: ${cause}.`)]);
});
