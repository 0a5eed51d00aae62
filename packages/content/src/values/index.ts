// From a field's text to its number.
export { parseNumber } from './number.ts';
