// Whether a change matters. `outlineOf` reads each version, and `weigh` compares the two.
export type { Outline } from './blocks.ts';
export type { PastMarks } from './churn.ts';
export { limits as weighLimits } from './limits.ts';
export { outlineOf } from './outline.ts';
export type { SitePage } from './repeats.ts';
export { type Background, type WeighedPassage, type Weighing, weigh } from './weigh.ts';
