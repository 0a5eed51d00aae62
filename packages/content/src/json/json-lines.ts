// JSON as a line for each value, such as `$.plans[?@.id==7].price: 4`. No path has an index in it, so that a new item
// at the front of an array leaves the lines of the others as they were.
import type { Location } from './json-path.ts';
import { limits } from './limits.ts';
import { isContainer, type Json, longNumberIn } from './parse-json.ts';

/** Some of the values in a document: `true` for all of one, or else those within it by their names or indexes. */
export type Selection = true | Map<string | number, Selection>;

export function selectionOf(locations: Iterable<Location>): Selection {
  const top = new Map<string | number, Selection>([['$', new Map()]]);
  for (const location of locations) {
    let [parent, step]: [Selection, string | number] = [top, '$'];
    for (const next of location) {
      if (parent === true) break;
      const child: Selection = parent.get(step) ?? new Map();
      parent.set(step, child);
      [parent, step] = [child, next];
    }
    if (parent !== true) parent.set(step, true);
  }
  return top.get('$') as Selection;
}

const within = (selection: Selection | undefined, step: string | number): Selection | undefined =>
  selection === true || selection?.get(step);

/** White space that would be lost when a line is tidied is escaped, since in a string it is part of the value. */
const quoted = (text: string): string =>
  JSON.stringify(text).replace(/(?<= ) |[^\S ]/g, (space) => `\\u${space.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** On one line, with its names in order. */
export function printJson(value: Json): string {
  if (typeof value === 'string') return longNumberIn(value) ?? quoted(value);
  if (!isContainer(value)) return String(value);
  if (Array.isArray(value)) return `[${value.map(printJson).join(', ')}]`;
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${quoted(name)}: ${printJson(value[name] as Json)}`).join(', ')}}`;
}

const SHORTHAND = /^[\p{L}_][\p{L}\d_]*$/u;
const LABELS = ['id', '_id', 'uuid', 'guid', 'sku', 'slug', 'key', 'code', 'name'];

/** The member that tells an item of an array from the others. */
function labelOf(item: Json, ignored: Selection | undefined): string | undefined {
  if (!isContainer(item) || Array.isArray(item)) return undefined;
  return LABELS.find((name) => {
    const value = item[name];
    const fits = typeof value === 'number' || (typeof value === 'string' && value.length <= limits.labelChars);
    return fits && within(ignored, name) !== true;
  });
}

export interface LineOptions {
  readonly only?: Selection;
  readonly ignored?: Selection;
  /** With `false`, every item of an array is `[*]`. */
  readonly labels?: boolean;
}

/** Two documents have the same lines only if they have the same values. Undefined if the lines are past the limits. */
export function jsonLines(root: Json, { only = true, ignored, labels = true }: LineOptions = {}): string[] | undefined {
  const lines: string[] = [];
  let chars = 0;
  const isFull = (): boolean => lines.length > limits.lines || chars > limits.chars;
  const add = (path: string, text: string): void => {
    lines.push(`${path}: ${text}`);
    chars += path.length + text.length;
  };

  const addItem = (path: string, item: Json, kept: Selection, left: Selection | undefined): void => {
    const label = labels ? labelOf(item, left) : undefined;
    if (label)
      addValue(
        `${path}[?@.${label}==${printJson((item as Record<string, Json>)[label] as Json)}]`,
        item,
        kept,
        left,
        label,
      );
    else if (!isContainer(item) || (Array.isArray(item) && kept === true && !left && !item.some(isContainer)))
      add(`${path}[*]`, printJson(item));
    else {
      // Nothing else would show where one item ends and the next begins.
      add(`${path}[*]`, Array.isArray(item) ? '[…]' : '{…}');
      addMembers(`${path}[*]`, item, kept, left);
    }
  };

  const addMembers = (
    path: string,
    value: Json[] | Record<string, Json>,
    kept: Selection,
    left: Selection | undefined,
    first?: string,
  ): void => {
    const names = Array.isArray(value) ? value.keys() : Object.keys(value).sort();
    for (const step of first ? new Set([first, ...names]) : names) {
      const [ownKept, ownLeft] = [within(kept, step), within(left, step)];
      if (isFull()) return;
      if (!ownKept || ownLeft === true) continue;
      const member = (value as Record<string, Json>)[step] as Json;
      if (typeof step === 'number') addItem(path, member, ownKept, ownLeft);
      else addValue(SHORTHAND.test(step) ? `${path}.${step}` : `${path}[${quoted(step)}]`, member, ownKept, ownLeft);
    }
  };

  const addValue = (path: string, value: Json, kept: Selection, left: Selection | undefined, first?: string): void => {
    const count = lines.length;
    if (isContainer(value)) addMembers(path, value, kept, left, first);
    if (lines.length === count && kept === true)
      add(path, printJson(isContainer(value) ? (Array.isArray(value) ? [] : {}) : value));
  };

  if (ignored !== true) addValue('$', root, only, ignored);
  return isFull() ? undefined : lines;
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const LABEL = String.raw`\[\?@\.\w+==(?:${STRING}|[^\]"]+)\]`;
const STEP = String.raw`\.[\p{L}\d_]+|\[\*\]|\[${STRING}\]|${LABEL}`;

/** The path that finds a line's value in every item of the arrays that it lies in. Undefined if it is no line of JSON. */
export function jsonPathOfLine(line: string): string | undefined {
  const path = new RegExp(String.raw`^\$(?:${STEP})*(?=: )`, 'u').exec(line.slice(0, limits.pathChars))?.[0];
  return path?.replace(new RegExp(STEP, 'gu'), (step) => (step.startsWith('[?') ? '[*]' : step));
}
