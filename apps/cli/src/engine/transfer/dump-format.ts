// A dump is JSON Lines: a header with the schema, a line for each version of each column, and a last line with their
// number, so that a dump which was cut off is noticed. A cell's line is what `table scan --json` prints.
import { invalid } from '@webtable/content/input';
import type { FamilySchema, RowKeyOrder, TableInfo, ValueType } from '@webtable/engine';
import { type Key, keyAsJson } from '@webtable/service/views';

export const DUMP_FORMAT = 1;

export interface DumpHeader {
  readonly dump: number;
  readonly table: string;
  readonly rowKey: RowKeyOrder;
  readonly families: Readonly<Record<string, FamilySchema>>;
  /** Only their names, since an index is a function of the program that declares it. */
  readonly indexes: readonly string[];
}

export function headerOf({ name, rowKey, families, indexes }: TableInfo<RowKeyOrder>): DumpHeader {
  const schemas = families.map(({ name, value, qualifier, keep, compression, blockBytes, spread }) => [
    name,
    { value, qualifier, keep, compression, blockBytes, spread },
  ]);
  return {
    dump: DUMP_FORMAT,
    table: name,
    rowKey,
    families: Object.fromEntries(schemas),
    indexes: indexes.map((index) => index.name),
  };
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The inverse of `keyAsJson`. The engine checks the type of what it gives. */
export function keyFromJson(json: unknown): Key {
  if (Array.isArray(json)) return json.map(keyFromJson) as Key;
  if (!isObject(json) || typeof json.base64 !== 'string') return json as Key;
  const bytes = Buffer.from(json.base64, 'base64');
  // Node skips whatever is not base64.
  if (bytes.toString('base64') !== json.base64) throw invalid('"base64" holds something other than base64.');
  return bytes;
}

const NUMBERS_AS_TEXT: readonly unknown[] = ['NaN', 'Infinity', '-Infinity', '-0'];

export function valueToJson(type: ValueType, value: unknown): unknown {
  if (type === 'json') return value;
  return type === 'number' && Object.is(value, -0) ? '-0' : keyAsJson(value as Key);
}

export function valueFromJson(type: ValueType, json: unknown): unknown {
  if (type === 'json') return json;
  return type === 'number' && NUMBERS_AS_TEXT.includes(json) ? Number(json) : keyFromJson(json);
}
