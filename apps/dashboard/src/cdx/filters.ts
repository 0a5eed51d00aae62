import { createContext, Script } from 'node:vm';
import { invalid, quote } from '@webtable/content/input';
import { badParameter } from '../shell/params.ts';
import { fieldIndex, PYWB_NAMES, type Row } from './fields.ts';
import { cdxLimits } from './limits.ts';

export type Filter = (row: Row) => boolean;

/** The pattern may start with Java's and Python's flag for ignoring case. `end` is `$` if it must fit the whole value. */
function matching(pattern: string, end: '$' | ''): (value: string) => boolean {
  const source = pattern.replace(/^\(\?i\)/, '');
  try {
    const expression = new RegExp(`^(?:${new RegExp(source).source})${end}`, source === pattern ? '' : 'i');
    return (value) => expression.test(value);
  } catch {
    throw invalid(`${quote(pattern)} is not a regular expression.`);
  }
}

/** The Wayback Machine and pywb give `~` opposite meanings, so the name of the field says whose filter it is. */
function valueTest(marks: string, field: string, pattern: string): (value: string) => boolean {
  if (marks.includes('=')) return (value) => value === pattern;
  const pywb = PYWB_NAMES.has(field);
  return marks.includes('~') === pywb ? matching(pattern, pywb ? '' : '$') : (value) => value.includes(pattern);
}

/** `[!][~|=][field:]pattern`. Without a field it is of the whole line. */
export function parseFilter(text: string): Filter {
  const [, marks = '', field, pattern = ''] = /^(!?=(?=\w+:)|[~!]{0,2})(?:(\w+):)?(.*)$/s.exec(text) ?? [];
  const index = field === undefined ? undefined : fieldIndex(field);
  const fits = valueTest(marks, field ?? '', pattern);
  return (row) => fits(index === undefined ? row.join(' ') : (row[index] as string)) !== marks.includes('!');
}

// A timeout on a script is the only way to stop a regular expression that backtracks without end.
const call = new Script('work()');
const scope = createContext({});

export function passing<T extends { readonly row: Row }>(items: T[], filters: readonly Filter[]): T[] {
  if (filters.length === 0) return items;
  scope.work = (): T[] => items.filter(({ row }) => filters.every((filter) => filter(row)));
  try {
    return call.runInContext(scope, { timeout: cdxLimits.filterMs });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw badParameter('filter', 'Its regular expression takes too long; write it without nested repeats.');
  } finally {
    scope.work = undefined;
  }
}

/** `field` or `field:N`. It gives what two rows in a row must share for the second to be left out. */
export function parseCollapse(text: string): (row: Row) => string {
  const [, field = text, length] = /^(\w+):([1-9]\d*)$/.exec(text) ?? [];
  const index = fieldIndex(field);
  return (row) => (row[index] as string).slice(0, length ? Number(length) : undefined);
}
