import { expect, test } from 'vitest';
import { holdsWholeFile } from './statuses.ts';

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
  expect(holdsWholeFile({ status: 206, headers: Object.entries(headers), body: Buffer.from(body) })).toBe(whole);
});
