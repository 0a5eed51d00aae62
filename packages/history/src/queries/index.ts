// The steps that `History`'s queries are made of, for a program that presents them in its own way.
export { chooseVersions, comparedLines, describeTarget, diffLinks, type RedirectTarget, visibleLines } from './diff.ts';
export { onlySite, sitesMeant } from './meant-sites.ts';
export { queryProblem } from './search/query.ts';
