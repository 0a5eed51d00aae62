export const imageLimits = Object.freeze({
  /** A larger image is not compared. One is decoded at a time, which takes up to twelve bytes for each pixel. */
  pixels: 32_000_000,
  width: 4096,
  height: 32_768,
  /** Images are compared in vertical strips of this width, so that one column of a page can move while another stays. */
  stripPixels: 40,
  /** Differences are marked in tiles of a strip's width and this height. */
  tilePixels: 8,
  /** Layout is in fractions of a pixel, so a space may round to this much more or less once it has moved. */
  roundingPixels: 2,
  /** Past this many regions in one image, the last one covers all the rest. */
  regions: 200,
});
