import { crc32 } from 'node:zlib';
import { imageLimits } from './limits.ts';
import type { ImageSize, Pixels } from './png.ts';

/** An image reduced to a checksum of each row of each vertical strip, which is a fortieth of its size. */
export interface Strips extends ImageSize {
  readonly strips: readonly Uint32Array[];
}

/** Rows of a strip that follow each other and are identical, such as the space between two paragraphs. */
export interface Band {
  readonly checksum: string;
  readonly top: number;
  bottom: number;
}

export function stripsOf({ width, height, data }: Pixels): Strips {
  const { stripPixels } = imageLimits;
  const strips = Array.from({ length: Math.ceil(width / stripPixels) }, () => new Uint32Array(height));
  for (let y = 0; y < height; y++)
    for (const [index, rows] of strips.entries()) {
      const [left, right] = [index * stripPixels, Math.min((index + 1) * stripPixels, width)];
      rows[y] = crc32(data.subarray(4 * (y * width + left), 4 * (y * width + right)));
    }
  return { width, height, strips };
}

export function bandsOf(rows: Uint32Array | undefined): Band[] {
  const bands: Band[] = [];
  for (const [y, checksum] of rows?.entries() ?? []) {
    if (checksum === rows?.[y - 1]) (bands.at(-1) as Band).bottom++;
    else bands.push({ checksum: checksum.toString(36), top: y, bottom: y + 1 });
  }
  return bands;
}
