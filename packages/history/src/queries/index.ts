// The steps that `History`'s queries are made of, for a program that presents them in its own way.
export type { ComparedPage, ComparedPart, PartDifference } from './compare.ts';
export {
  chooseVersions,
  comparedLines,
  describeTarget,
  diffLinks,
  diffMetadata,
  type MetadataEdit,
  pageToCompare,
  type RedirectTarget,
  visibleLines,
} from './diff.ts';
export { onlySite, sitesMeant } from './meant-sites.ts';
export { queryProblem } from './search/query.ts';
