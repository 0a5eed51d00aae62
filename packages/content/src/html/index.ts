// A page's tree, with the element of each line and link. This entry loads cheerio, so import it lazily.
export { type PlacedLine, type PlacedPage, type PlacedTarget, readPlacedPage } from './placed-page.ts';
