// FAMILY, FAMILY:QUALIFIER and FAMILY:QUALIFIER=VALUE, read by the types of a stored table.

import { invalid, quote } from '@webtable/content/input';
import type { FamilyInfo, TableInfo } from '@webtable/engine';
import { familyOf, type Key, readQualifier, readValue } from '@webtable/service/views';

/** All of a family's columns, or those that have this qualifier or start with these parts of a tuple. */
export interface ColumnChoice {
  readonly family: FamilyInfo;
  readonly qualifier?: Key;
}

export interface TypedCell extends Required<ColumnChoice> {
  readonly value: unknown;
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const ARRAY = String.raw`\[(?:${STRING}|[^"\]])*\]`;
/** The qualifier ends at the first "=" that is not within its quotes. */
const CELL = new RegExp(`^([^:=]+):(${STRING}|${ARRAY}|[^=]*)=(.*)$`, 's');

export function readColumn(info: TableInfo, typed: string): ColumnChoice {
  const colon = typed.indexOf(':');
  if (colon < 0) return { family: familyOf(info, typed) };
  const family = familyOf(info, typed.slice(0, colon));
  return { family, qualifier: readQualifier(family.qualifier, typed.slice(colon + 1)) };
}

export function readCell(info: TableInfo, typed: string): TypedCell {
  const [, name, qualifier = '', value = ''] = CELL.exec(typed) ?? [];
  if (name === undefined) throw invalid(`${quote(typed)} is not a cell such as FAMILY:QUALIFIER=VALUE.`);
  const family = familyOf(info, name);
  return { family, qualifier: readQualifier(family.qualifier, qualifier), value: readValue(family.value, value) };
}

export function isGroup({ family, qualifier }: ColumnChoice): boolean {
  return Array.isArray(qualifier) && qualifier.length < family.qualifier.length;
}
