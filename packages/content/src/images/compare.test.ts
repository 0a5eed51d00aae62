import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { compareScreenshots } from './index.ts';

/** A white image with boxes of [x, y, width, height, seed]. A box is noise, like text, or with no seed is black. */
function picture(height: number, ...boxes: number[][]): Buffer {
  const png = new PNG({ width: 400, height });
  png.data.fill(255);
  for (const [left, top, width, boxHeight, seed = 0] of boxes) {
    let state = seed;
    for (let y = top; y < top + boxHeight; y++)
      for (let x = left; x < left + width; x++) {
        state = (state * 48_271) % 2_147_483_647;
        png.data.fill(state & 0xff, 4 * (y * 400 + x), 4 * (y * 400 + x) + 3);
      }
  }
  return PNG.sync.write(png);
}

function regions(before: Buffer, after: Buffer) {
  const { before: a, after: b } = compareScreenshots(before, after);
  return [a, b].map((side) => side.regions.map(({ x, y, width, height }) => [x, y, width, height]));
}

const line = (y: number, seed: number, width = 200) => [160, y, width, 16, seed];

test('identical images have no region', () => {
  expect(regions(picture(100, line(8, 1)), picture(100, line(8, 1)))).toEqual([[], []]);
});

test('a replaced line is marked in both, and its neighbours are not', () => {
  const page = (seed) => picture(200, line(8, 1), line(64, seed), line(120, 3));
  expect(regions(page(2), page(9))).toEqual([[[160, 64, 200, 16]], [[160, 64, 200, 16]]]);
});

test('an insertion marks neither what it pushed down, nor a sidebar that stayed, nor the footer', () => {
  const sidebar = [0, 8, 80, 150, 7];
  const before = picture(300, sidebar, line(8, 1), line(64, 2), line(120, 3), [0, 260, 400, 20, 8]);
  const after = picture(353, sidebar, line(8, 1), line(64, 9, 120), line(117, 2), line(173, 3), [0, 313, 400, 20, 8]);
  expect(regions(before, after)).toEqual([[], [[160, 64, 120, 16]]]);
  expect(regions(after, before)).toEqual([[[160, 64, 120, 16]], []]);
});

test('lines that round to a pixel higher or lower are not marked', () => {
  const lines = (...tops) => picture(200, ...tops.map((top, n) => line(top, n + 1)));
  expect(regions(lines(8, 50, 92, 134), lines(8, 51, 92, 133))).toEqual([[], []]);
});

test('a plain bar that grew is marked, upwards or downwards', () => {
  const bar = (top, height) => picture(200, [40, top, 40, height]);
  expect(regions(bar(80, 40), bar(80, 80)).flat()).toEqual([[40, 120, 40, 40]]);
  expect(regions(bar(80, 40), bar(40, 80)).flat()).toEqual([[40, 40, 40, 40]]);
});

test('one pixel is enough', () => {
  expect(regions(picture(100), picture(100, [399, 99, 1, 1]))).toEqual([[], [[360, 96, 40, 4]]]);
});

test('past the limit, the last region covers the rest', () => {
  const dots = Array.from({ length: 300 }, (_, n) => [0, 8 + 40 * n, 8, 8, n + 1]);
  const [, marked] = regions(picture(12_100), picture(12_100, ...dots));
  expect([marked.length, marked.at(-1)[1] + marked.at(-1)[3]]).toEqual([200, 16 + 40 * 299]);
});

test('an image that is damaged or claims a huge size is refused, and the error says which', () => {
  const [good, huge] = [picture(10), picture(10)];
  huge.writeUInt32BE(2_000_000, 20);
  const twoHeaders = Buffer.concat([good.subarray(0, 33), huge.subarray(8)]);
  expect(() => compareScreenshots(good, huge)).toThrow('The later screenshot is too large');
  expect(() => compareScreenshots(good, twoHeaders)).toThrow('is not a PNG');
  expect(() => compareScreenshots(good.subarray(0, 50), good)).toThrow('The earlier screenshot is damaged');
});
