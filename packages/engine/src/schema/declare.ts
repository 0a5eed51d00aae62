// From what a user declares to what is stored, and how the two can disagree.
import { isDeepStrictEqual } from 'node:util';
import { checkChoice, checkInteger, checkOptions, show } from '../arguments.ts';
import { invalid } from '../errors.ts';
import type { Comparator } from '../keys/ordering.ts';
import { Ordering, SIMPLE_COMPARATORS } from '../keys/ordering.ts';
import type { RowKeyOrder } from '../keys/row-ordering.ts';
import { checkSize, defaults, limits } from '../limits.ts';
import type { StoredFamily, StoredTable } from './catalog.ts';
import { CODECS } from './codecs.ts';
import type { ColumnTypes, Compression, FamilySchema, ValueType } from './definition.ts';
import { checkRule, type Rule } from './retention.ts';

const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,127}$/u;

export function checkName(kind: string, name: unknown): string {
  if (typeof name === 'string' && NAME.test(name) && name !== '__proto__') return name;
  throw invalid(`${show(name)} cannot name ${kind}. Use up to 128 letters, digits, "_", "." and "-".`);
}

export function checkComparator(what: string, comparator: unknown): Comparator {
  const isTuple = Array.isArray(comparator) && comparator.length > 0;
  const check = (part: unknown): (typeof SIMPLE_COMPARATORS)[number] => checkChoice(what, part, SIMPLE_COMPARATORS);
  return isTuple ? comparator.map(check) : check(comparator);
}

export function declareRowKey(given: RowKeyOrder): StoredTable['rowKey'] {
  const order = checkComparator('"rowKey"', given);
  if (order === 'text desc' || order === 'bytes desc')
    throw invalid(`"rowKey" can be '${order}' only as a part of a tuple, such as ['${order}'].`);
  return order === 'text' || order === 'bytes' ? order : { order };
}

const VALUE_TYPES = Object.keys(CODECS) as ValueType[];

function checkColumns(of: string, columns: object, qualifier: Comparator): ColumnTypes {
  if (qualifier !== 'text') throw invalid(`The ${of} declares its columns, so its qualifiers must be 'text'.`);
  const names = new Ordering(qualifier, `A column of ${of}`, limits.qualifierBytes);
  const entries = Object.entries(columns).map(([name, type]) => {
    names.encode(name);
    return [name, checkChoice(`The type of column ${show(name)} of ${of}`, type, VALUE_TYPES)] as const;
  });
  if (entries.length === 0)
    throw invalid(`The ${of} declares no columns. Give at least one, as in columns({ name: 'text' }).`);
  return Object.fromEntries(entries);
}

export function declareFamily(id: number, name: string, schema: FamilySchema): StoredFamily {
  const of = `family "${checkName('a family', name)}"`;
  if (Object.hasOwn(schema ?? {}, 'columns'))
    throw invalid(`Declare the columns of ${of} as its value: { value: columns({ name: 'text' }) }.`);
  checkOptions(of, schema, ['value', 'qualifier', 'keep', 'compression', 'blockBytes', 'spread']);
  const qualifier = checkComparator(`The qualifier of ${of}`, schema.qualifier ?? 'text');
  const given: unknown = schema.value;
  const value =
    typeof given === 'object' && given !== null && !Array.isArray(given)
      ? checkColumns(of, given, qualifier)
      : checkChoice(`The value type of ${of}`, given, VALUE_TYPES);
  const compression = checkChoice(
    `The compression of ${of}`,
    schema.compression ?? 'none',
    Object.keys(defaults.blockBytes) as Compression[],
  );
  const blockBytes = checkInteger('"blockBytes"', schema.blockBytes ?? defaults.blockBytes[compression], 1);
  checkSize('A block', blockBytes, limits.blockBytes);
  if (typeof (schema.spread ?? false) !== 'boolean') throw invalid(`"spread" of ${of} must be true or false.`);
  const keep = schema.keep === undefined ? undefined : checkRule(schema.keep);
  return {
    id,
    name,
    value,
    qualifier,
    keep: value === 'counter' ? counterRule(keep) : keep,
    compression,
    blockBytes,
    ...(schema.spread && { spread: true }),
  };
}

function counterRule(keep: Rule | undefined): Rule {
  const one = { versions: 1 };
  const keepsOne = keep && [keep, ...('all' in keep ? keep.all : [])].some((rule) => isDeepStrictEqual(rule, one));
  if (keepsOne) return keep;
  return keep ? { all: [one, keep] } : one;
}

/** The rule that the user last asked for. */
export function intendedRule(family: StoredFamily): Rule | undefined {
  return (family.pending ?? family).keep;
}

/** The same text for rules that differ only in the order of their parts. */
export function describeRule(rule: Rule | undefined): string {
  if (!rule) return 'every version';
  if ('any' in rule) return `any of (${rule.any.map(describeRule).sort().join(', ')})`;
  if ('all' in rule) return `all of (${rule.all.map(describeRule).sort().join(', ')})`;
  return show(rule);
}
