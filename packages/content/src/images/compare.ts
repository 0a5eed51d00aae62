// Each vertical strip of the two images is compared like a text whose lines are its rows of pixels. So what an insertion
// has only pushed down is found again, and is not marked.
import { diffSequences } from '../diff/index.ts';
import { imageLimits } from './limits.ts';
import { decodePng, type ImageSize } from './png.ts';
import { Marks, type Region } from './regions.ts';
import { type Band, bandsOf, stripsOf } from './strips.ts';

export interface MarkedScreenshot extends ImageSize {
  /** What this image has and the other lacks, from top to bottom. */
  readonly regions: readonly Region[];
}

export interface ScreenshotComparison {
  readonly before: MarkedScreenshot;
  readonly after: MarkedScreenshot;
}

/** A band that both images have, at two heights. */
interface Stretched {
  readonly strip: number;
  readonly before: Band;
  readonly after: Band;
}

const { roundingPixels } = imageLimits;

const heightOf = ({ top, bottom }: Band): number => bottom - top;
const checksums = (bands: readonly Band[]): string[] => bands.map(({ checksum }) => checksum);

class Comparison {
  readonly before: Marks;
  readonly after: Marks;
  /** How far content has moved down after something that came or went, in any strip. */
  readonly #shifts = new Set<number>();
  readonly #stretched: Stretched[] = [];

  constructor(before: ImageSize, after: ImageSize) {
    this.before = new Marks(before);
    this.after = new Marks(after);
  }

  compareStrip(strip: number, before: readonly Band[], after: readonly Band[]): void {
    let [i, j] = [0, 0];
    const edits = diffSequences(checksums(before), checksums(after));
    for (const [index, { kind, items }] of edits.entries()) {
      const count = items.length;
      if (kind === 'removed') markBands(this.before, strip, before, i, i + count);
      else if (kind === 'added') markBands(this.after, strip, after, j, j + count);
      else
        for (let n = 0; n < count; n++) {
          const [was, is] = [before[i + n] as Band, after[j + n] as Band];
          const [followsEdit, precedesEdit] = [n === 0 && index > 0, n === count - 1 && index < edits.length - 1];
          if (followsEdit) this.#addShift(is.bottom - was.bottom);
          else if (!precedesEdit && Math.abs(heightOf(was) - heightOf(is)) > roundingPixels)
            this.#stretched.push({ strip, before: was, after: is });
        }
      if (kind !== 'added') i += count;
      if (kind !== 'removed') j += count;
    }
  }

  #addShift(shift: number): void {
    for (let error = -roundingPixels; error <= roundingPixels; error++) this.#shifts.add(shift + error);
  }

  /** A margin grows with what is inserted beside it, and is left alone. Anything else that grew, such as a chart's bar, is marked. */
  markStretched(): void {
    for (const { strip, before, after } of this.#stretched) {
      const shift = after.bottom - before.bottom;
      if (shift === 0 || this.#shifts.has(shift)) continue;
      const growth = heightOf(after) - heightOf(before);
      const [marks, { bottom }] = growth > 0 ? [this.after, after] : [this.before, before];
      marks.add(strip, bottom - Math.abs(growth), bottom);
    }
  }
}

/** Marks the bands from `start` up to `end`, but not the background at either end, which matches a band beside them. */
function markBands(marks: Marks, strip: number, bands: readonly Band[], start: number, end: number): void {
  const beside = [bands[start - 1]?.checksum, bands[end]?.checksum];
  for (const { checksum, top, bottom } of bands.slice(start, end))
    if (!beside.includes(checksum)) marks.add(strip, top, bottom);
}

/**
 * The regions in which two PNG images differ. Throws `INVALID_ARGUMENT` if either is damaged or past `imageLimits`.
 *
 * @example
 * const { after } = compareScreenshots(monday, tuesday);
 * for (const { x, y, width, height } of after.regions) console.log(x, y, width, height);
 */
export function compareScreenshots(beforePng: Buffer, afterPng: Buffer): ScreenshotComparison {
  const before = stripsOf(decodePng(beforePng, 'The earlier screenshot'));
  const after = stripsOf(decodePng(afterPng, 'The later screenshot'));
  const comparison = new Comparison(before, after);
  for (let strip = 0; strip < Math.max(before.strips.length, after.strips.length); strip++)
    comparison.compareStrip(strip, bandsOf(before.strips[strip]), bandsOf(after.strips[strip]));
  comparison.markStretched();
  return {
    before: { width: before.width, height: before.height, regions: comparison.before.regions() },
    after: { width: after.width, height: after.height, regions: comparison.after.regions() },
  };
}
