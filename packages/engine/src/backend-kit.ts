// What a backend in another package is built from. It is not public API.
export type * from './backend.ts';
export { mutationBytes } from './backend.ts';
export type { Clock } from './clock.ts';
export type { Consistency } from './consistency.ts';
export { closed, conflict, invalid } from './errors.ts';
export { type Binary, END, EVERYTHING, escapeBinary, fromText, lowerBound, type Span } from './keys/binary.ts';
export { cellKey, columnOf, columnSpan, rowOf, rowSpan, timestampOf, versionSpan } from './keys/cell-key.ts';
export { tuning } from './limits.ts';
export { ALL_VERSIONS, NEWEST } from './reads/selection.ts';
export { type Catalog, EMPTY_CATALOG, type Store, storesOf, storesOfTable } from './schema/catalog.ts';
export { CODECS } from './schema/codecs.ts';
export type { StoreStats } from './schema/describe.ts';
export { countedVersions, keeps } from './schema/retention.ts';
