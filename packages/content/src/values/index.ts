// From a field's text to its number.
export { hasCurrency } from './currency.ts';
export { parseNumber } from './number.ts';
