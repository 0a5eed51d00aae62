// Finds where two screenshots differ.
export { compareScreenshots, type MarkedScreenshot, type ScreenshotComparison } from './compare.ts';
export { imageLimits } from './limits.ts';
export { type ImageSize, pngSize } from './png.ts';
export type { Region } from './regions.ts';
