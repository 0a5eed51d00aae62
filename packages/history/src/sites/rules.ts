import { checkJsonPath, checkSelector, checkTextPattern, isJsonPath, type Rules } from '@webtable/content';
import { invalid, quote } from '@webtable/content/input';

const LISTS = ['ignore', 'only', 'ignoreText', 'dropParams', 'keepParams'] as const;
const FIELD_NAME = /^\p{L}[\p{L}\p{M}\p{N} _-]{0,63}$/u;

export const hasRules = (rules: Rules): boolean =>
  Object.values(rules).some((list) => Object.keys(list ?? {}).length > 0);

/** Those of `ignore`, `only` and the fields, each once. */
export function selectorsOf({ ignore = [], only = [], fields = {} }: Rules): string[] {
  return [...new Set([...ignore, ...only, ...Object.values(fields)])];
}

/** Every rule of each set. Of two fields with one name, the earlier holds. */
export function uniteRules(sets: readonly Rules[]): Rules {
  return {
    ...Object.fromEntries(LISTS.map((list) => [list, [...new Set(sets.flatMap((rules) => rules[list] ?? []))]])),
    fields: Object.assign({}, ...sets.map(({ fields }) => fields).reverse()),
  };
}

function checkFieldName(name: string): void {
  if (!FIELD_NAME.test(name))
    throw invalid(
      `${quote(name)} is not a name for a field. Use up to 64 letters, digits and hyphens, starting with a letter, as in "price=.price".`,
    );
}

/**
 * Throws `INVALID_ARGUMENT` for the first selector, pattern or name that is wrong. Those that are `stored` already pass,
 * so that one which an earlier release let in does not keep the others from being changed.
 */
export function checkRules(rules: Rules, stored: Rules = {}): void {
  const known = new Set(selectorsOf(stored));
  for (const name of Object.keys(rules.fields ?? {})) checkFieldName(name);
  for (const selector of selectorsOf(rules))
    if (!known.has(selector)) (isJsonPath(selector) ? checkJsonPath : checkSelector)(selector);
  for (const pattern of rules.ignoreText ?? []) if (!stored.ignoreText?.includes(pattern)) checkTextPattern(pattern);
}

/** Reads fields that are written as `NAME=SELECTOR`. */
export function parseFields(typed: readonly string[]): Record<string, string> {
  const fields = new Map<string, string>();
  for (const each of typed) {
    const [, name, selector] = /^([^=]*)=(.*)$/s.exec(each)?.map((part) => part.trim()) ?? [];
    if (!name || !selector)
      throw invalid(`${quote(each)} must be a name, an equals sign and a selector, as in "price=.price".`);
    checkFieldName(name);
    if (fields.has(name)) throw invalid(`Two fields are named ${quote(name)}. Give each a name of its own.`);
    fields.set(name, selector);
  }
  return Object.fromEntries(fields);
}

/** The reverse of `parseFields`. */
export function formatFields(fields: Rules['fields'] = {}): string[] {
  return Object.entries(fields).map(([name, selector]) => `${name}=${selector}`);
}
