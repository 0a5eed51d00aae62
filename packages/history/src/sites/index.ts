// The parts of the table that sites cover, and their rules.
export { areasOfHost, type HostRules, inArea, inAreas, rangesUnder } from '../schema/site.ts';
export { hostKey } from '../schema/tables.ts';
export { AreaIndex } from './area-index.ts';
export { checkRules, formatFields, hasRules, parseFields, selectorsOf, uniteRules } from './rules.ts';
