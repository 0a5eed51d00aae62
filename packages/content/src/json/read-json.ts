import { essence } from '../http/content-kind.ts';
import { NO_OUTLINKS } from '../links/outlinks.ts';
import { type Reading, readLines, readPlainText } from '../reading.ts';
import { isJsonPath, type Rules } from '../rules.ts';
import { jsonLines, printJson, selectionOf } from './json-lines.ts';
import { type Location, locate } from './json-path.ts';
import { type Json, longNumberIn, parseJson } from './parse-json.ts';

const isJsonType = (type: string): boolean => /[/+]json$/.test(essence(type));

/** False if `readJson` would give nothing for the text, which is told without decoding it. */
export function mayBeJson(utf8: Buffer, type: string): boolean {
  return isJsonType(type) || !/^\s*</.test(utf8.toString('utf8', 0, 64));
}

function fieldText(root: Json, location: Location): string {
  const value = location.reduce((parent, step) => (parent as Record<string, Json>)[step] as Json, root);
  return typeof value === 'string' ? (longNumberIn(value) ?? value.toWellFormed()) : printJson(value);
}

function readValues(root: Json, chars: number, rules: Rules): Reading | undefined {
  const unmatched = new Set<string>();
  const find = (path: string): Location[] => {
    const found = locate(path, root, chars) ?? [];
    if (found.length === 0) unmatched.add(path);
    return found;
  };
  const [ignore = [], only = []] = [rules.ignore?.filter(isJsonPath), rules.only?.filter(isJsonPath)];
  const selected = {
    ignored: ignore.length > 0 ? selectionOf(ignore.flatMap(find)) : undefined,
    only: only.length > 0 ? selectionOf(only.flatMap(find)) : undefined,
  };
  const fields = Object.entries(rules.fields ?? {}).flatMap(([name, path]) => {
    const [first] = isJsonPath(path) ? find(path) : [];
    return first ? [[name, fieldText(root, first)] as const] : [];
  });
  const lines = jsonLines(root, selected);
  // Under `only`, a path may name its item by a value that does not count.
  const counted = selected.only ? jsonLines(root, { ...selected, labels: false }) : lines;
  if (!lines || !counted) return undefined;
  const reading = readLines(lines, rules);
  return {
    ...reading,
    outlinks: NO_OUTLINKS,
    wholeLines: selected.only && jsonLines(root),
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    unmatched: unmatched.size > 0 ? [...unmatched] : undefined,
    noticed: [(selected.only ? readLines(counted, rules) : reading).text ?? ''],
  };
}

/**
 * Undefined unless the text is JSON or its type says so. What only claims to be, or is past the limits, is read as plain
 * text, in which no JSONPath matches.
 */
export function readJson(text: string, type: string, rules: Rules): Reading | undefined {
  const root = isJsonType(type) || /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  const reading = root === undefined ? undefined : readValues(root, text.length, rules);
  if (reading || (root === undefined && !isJsonType(type))) return reading;
  const { ignore = [], only = [], fields = {} } = rules;
  const paths = new Set([...ignore, ...only, ...Object.values(fields)].filter(isJsonPath));
  return { ...readPlainText(text, rules), unmatched: paths.size > 0 ? [...paths] : undefined };
}
