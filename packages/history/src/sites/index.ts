// The parts of the table that sites cover.
export { inArea, rangesUnder } from '../schema/site.ts';
export { hostKey } from '../schema/tables.ts';
export { AreaIndex } from './area-index.ts';
