// A page's tree, with the element of each line and link. This entry loads cheerio, so import it lazily.
export { readPlacedPage } from './placed-page.ts';
export type { PlacedLine, PlacedPage, PlacedTarget } from './placer.ts';
