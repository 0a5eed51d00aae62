export { pageKey, pageUrl, routeOf } from './routes.ts';
export { domainRanges, hostRanges, normaliseUrl, rowKey, urlOf } from './row-keys.ts';
export { type Anchor, webtableSchema } from './schema.ts';
