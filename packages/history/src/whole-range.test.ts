import { expect, test } from 'vitest';
import { day, HOME, newHistory, response } from './testing/histories.ts';
import { holdsWholeFile } from './whole-range.ts';

test.each([
  [true, 'ferry', { 'content-range': 'bytes 0-4/5' }],
  [true, 'ferry', { 'content-range': 'bytes 0-24/25', 'content-encoding': 'gzip' }],
  [false, '', { 'content-range': 'bytes 0-24/25', 'content-encoding': 'gzip' }],
  [false, 'ferry', { 'content-range': 'bytes 0-4/6' }],
  [false, 'ferry', { 'content-range': 'bytes 1-5/6' }],
  [false, 'ferry', { 'content-range': 'bytes 0-4/*' }],
  [false, 'fer', { 'content-range': 'bytes 0-4/5' }],
  [false, 'ferry', { 'content-type': 'multipart/byteranges; boundary=x' }],
])('it is %s that a 206 of "%s" with %j is the whole file', (whole, body, headers) => {
  expect(holdsWholeFile(response('/', day(1), body, 206, headers))).toBe(whole);
});

test('a 206 with the whole file is the same version as a 200 with it', async () => {
  const history = await newHistory();
  const first = await history.record(response('/', day(1), 'ferry', 206, { 'content-range': 'bytes 0-4/5' }));
  const second = await history.record(response('/', day(2), 'ferry'));
  expect([first.outcome, second.outcome]).toEqual(['new', 'unchanged']);
  expect(await history.pages.versions(HOME).toArray()).toMatchObject([{ time: day(1), status: 200, size: 5 }]);
});
