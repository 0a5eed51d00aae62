// Changes to the catalog. The caller keeps writes out while one runs.
import { checkOptions } from '../arguments.ts';
import type { Backend } from '../backend.ts';
import { invalid, WebtableError } from '../errors.ts';
import type { RowKeyOrder } from '../keys/row-ordering.ts';
import type { Catalog, StoredFamily, StoredTable } from '../schema/catalog.ts';
import { checkName, declareFamily, declareRowKey, describeRule, intendedRule } from '../schema/declare.ts';
import type { Compression, FamilySchema, Keep, Schema, ValueType } from '../schema/definition.ts';
import { findTable, Layout } from '../schema/layout.ts';
import { countedVersions, pinned } from '../schema/retention.ts';

/** What can change in a family that holds data. Whatever is left out stays. */
export interface FamilyChange {
  /** `null` keeps every version. */
  readonly keep?: Keep | null;
  readonly compression?: Compression;
  readonly blockBytes?: number;
}

const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);

/** Stores `table` in place of the one with its id, if any, having used up `newIds` ids. */
export function saveTable(backend: Backend, table: StoredTable, newIds = 0): Promise<void> {
  const { nextId, tables } = backend.catalog();
  const sorted = { ...table, families: table.families.toSorted(byName) };
  return backend.saveCatalog({
    nextId: nextId + newIds,
    tables: [...tables.filter(({ id }) => id !== table.id), sorted].sort(byName),
  });
}

function saveFamily(backend: Backend, tableName: string, family: StoredFamily, newIds = 0): Promise<void> {
  const table = findTable(backend.catalog(), tableName);
  return saveTable(
    backend,
    { ...table, families: [...table.families.filter(({ id }) => id !== family.id), family] },
    newIds,
  );
}

/** The table as it would be stored if it were new. */
export function newTable(backend: Backend, name: string, schema: Schema, rowKey: RowKeyOrder): StoredTable {
  checkName('a table', name);
  checkOptions(`the families of table "${name}"`, schema, Object.keys(schema ?? {}));
  const { nextId } = backend.catalog();
  const families = Object.entries(schema).map(([family, declared], index) =>
    declareFamily(nextId + 1 + index, family, declared),
  );
  return {
    id: nextId,
    name,
    rowKey: declareRowKey(rowKey),
    families,
    indexes: [],
  };
}

export async function dropTable(backend: Backend, name: string): Promise<void> {
  const catalog = backend.catalog();
  const table = findTable(catalog, name);
  await backend.saveCatalog({ nextId: catalog.nextId, tables: catalog.tables.filter((other) => other !== table) });
}

export async function addFamily(
  backend: Backend,
  tableName: string,
  name: string,
  schema: FamilySchema,
): Promise<void> {
  const catalog = backend.catalog();
  if (findTable(catalog, tableName).families.some((family) => family.name === name)) {
    throw new WebtableError('ALREADY_EXISTS', `Table "${tableName}" already has a family "${name}".`);
  }
  await saveFamily(backend, tableName, declareFamily(catalog.nextId, name, schema), 1);
}

export async function dropFamily(backend: Backend, tableName: string, name: string): Promise<void> {
  const table = findTable(backend.catalog(), tableName);
  const { store } = Layout.of(table).family(name);
  const index = table.indexes.find(({ families }) => families.includes(name));
  if (index)
    throw invalid(`Index "${index.name}" reads family "${name}" of table "${tableName}". Drop the index first.`);
  await saveTable(backend, { ...table, families: table.families.filter((family) => family !== store) });
}

/**
 * A new rule must not meet what the old one dropped, nor count versions that were deleted. So the old rule is pinned
 * where it stands, compaction makes it true of the files, and only then does the new one take over.
 */
export async function alterFamily(
  backend: Backend,
  tableName: string,
  name: string,
  change: FamilyChange,
  now: number,
): Promise<void> {
  checkOptions(`the change to family "${name}"`, change, ['keep', 'compression', 'blockBytes']);
  const table = findTable(backend.catalog(), tableName);
  const { store: old } = Layout.of(table).family(name);
  const { value, qualifier, spread } = old;
  const compression = change.compression ?? old.compression;
  const blockBytes = change.blockBytes ?? (compression === old.compression ? old.blockBytes : undefined);
  const keep = (change.keep === undefined ? intendedRule(old) : (change.keep ?? undefined)) as Keep | undefined;
  const wanted = declareFamily(old.id, name, {
    value: value as ValueType,
    qualifier,
    compression,
    blockBytes,
    keep,
    spread,
  });
  if (describeRule(wanted.keep) === describeRule(old.keep)) return saveFamily(backend, tableName, wanted);

  const pending = { ...wanted, keep: old.keep && pinned(old.keep, now), pending: { keep: wanted.keep } };
  // An index's entries know when their cells expire, so they are out of date too.
  const indexes = table.indexes.map((index) => (index.families.includes(name) ? { ...index, built: false } : index));
  await saveTable(backend, {
    ...table,
    indexes,
    families: table.families.map((family) => (family === old ? pending : family)),
  });
  await finishAlterations(backend);
}

export function hasAlterations({ tables }: Catalog): boolean {
  return tables.some(({ families }) => families.some(({ pending }) => pending));
}

/** Completes every change of rule that is under way, as one may be after a crash. */
export async function finishAlterations(backend: Backend): Promise<void> {
  for (const table of backend.catalog().tables) {
    for (const { pending, ...family } of table.families) {
      if (!pending) continue;
      if (family.keep || countedVersions(pending.keep) > 0) await backend.compact([family.id], { quick: true });
      await saveFamily(backend, table.name, { ...family, keep: pending.keep });
    }
  }
}
