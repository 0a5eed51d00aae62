import { imageLimits } from './limits.ts';
import type { ImageSize } from './png.ts';

/** A rectangle, in pixels from the image's top left corner. */
export interface Region extends ImageSize {
  readonly x: number;
  readonly y: number;
}

const { stripPixels, tilePixels } = imageLimits;
/** Marked tiles this many rows apart, or closer, are one region. That joins the lines of a paragraph. */
const NEAR_ROWS = 2;

function around(regions: readonly Region[]): Region {
  let [x, y, right, bottom] = [Infinity, Infinity, 0, 0];
  for (const each of regions) {
    [x, y] = [Math.min(x, each.x), Math.min(y, each.y)];
    [right, bottom] = [Math.max(right, each.x + each.width), Math.max(bottom, each.y + each.height)];
  }
  return { x, y, width: right - x, height: bottom - y };
}

/** The parts of one image that differ from another. */
export class Marks {
  readonly #size: ImageSize;
  readonly #columns: number;
  /** Each tile's number, counted row by row. */
  readonly #tiles = new Set<number>();

  constructor(size: ImageSize) {
    this.#size = size;
    this.#columns = Math.ceil(size.width / stripPixels);
  }

  add(strip: number, top: number, bottom: number): void {
    for (let row = Math.floor(top / tilePixels); row * tilePixels < bottom; row++)
      this.#tiles.add(row * this.#columns + strip);
  }

  /** A rectangle around each group of marks, from top to bottom. */
  regions(): Region[] {
    const left = new Set(this.#tiles);
    const regions: Region[] = [];
    for (const first of left) regions.push(around(this.#takeGroup(first, left).map((tile) => this.#region(tile))));
    regions.sort((a, b) => a.y - b.y || a.x - b.x);
    if (regions.length > imageLimits.regions) regions.push(around(regions.splice(imageLimits.regions - 1)));
    return regions;
  }

  #takeGroup(first: number, left: Set<number>): number[] {
    const group = [first];
    left.delete(first);
    for (const tile of group) {
      const column = tile % this.#columns;
      for (let across = column > 0 ? -1 : 0; across <= 1 && column + across < this.#columns; across++)
        for (let down = -NEAR_ROWS; down <= NEAR_ROWS; down++) {
          const near = tile + down * this.#columns + across;
          if (left.delete(near)) group.push(near);
        }
    }
    return group;
  }

  #region(tile: number): Region {
    const [x, y] = [(tile % this.#columns) * stripPixels, Math.floor(tile / this.#columns) * tilePixels];
    const { width, height } = this.#size;
    return { x, y, width: Math.min(stripPixels, width - x), height: Math.min(tilePixels, height - y) };
  }
}
