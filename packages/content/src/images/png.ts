import { PNG } from 'pngjs';
import { invalid } from '../input/index.ts';
import { imageLimits } from './limits.ts';

export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

export interface Pixels extends ImageSize {
  /** Four bytes for each pixel, row by row. */
  readonly data: Buffer;
}

const START = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
const [WIDTH_AT, HEIGHT_AT, DEPTH_AT, INTERLACE_AT] = [16, 20, 24, 28];

/** The size that a PNG states, without decoding it. Undefined for any other bytes. */
export function pngSize(png: Buffer): ImageSize | undefined {
  if (png.length <= INTERLACE_AT || !png.subarray(0, START.length).equals(START)) return undefined;
  return { width: png.readUInt32BE(WIDTH_AT), height: png.readUInt32BE(HEIGHT_AT) };
}

/** The decoder believes the last header that it meets, and the limits are checked on the first. */
function hasSecondHeader(png: Buffer): boolean {
  for (let at = 8; at + 8 <= png.length; at += 12 + png.readUInt32BE(at))
    if (at > 8 && png.toString('latin1', at + 4, at + 8) === 'IHDR') return true;
  return false;
}

/** Throws `INVALID_ARGUMENT`, with a sentence that starts with `name`, if the image is damaged or past a limit. */
export function decodePng(png: Buffer, name: string): Pixels {
  const size = pngSize(png);
  if (!size || hasSecondHeader(png)) throw invalid(`${name} is not a PNG image.`);
  const { width, height } = size;
  if (width * height > imageLimits.pixels || width > imageLimits.width || height > imageLimits.height)
    throw invalid(`${name} is too large to compare, at ${width} by ${height} pixels.`);
  // No browser writes these. The decoder unpacks an interlaced image without regard to its stated size.
  if (png[INTERLACE_AT] !== 0 || png[DEPTH_AT] === 16)
    throw invalid(`${name} is interlaced or has 16-bit colour, and cannot be compared.`);
  try {
    return PNG.sync.read(png);
  } catch (error) {
    throw invalid(`${name} is damaged (${(error as Error).message}).`);
  }
}
