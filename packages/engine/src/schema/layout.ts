import { notFound } from '../arguments.ts';
import type { Ordering } from '../keys/ordering.ts';
import { rowOrdering } from '../keys/row-ordering.ts';
import { type Catalog, rowKeyOf, type StoredTable } from './catalog.ts';
import { Family } from './family.ts';

export type { Family };

const layouts = new WeakMap<StoredTable, Layout>();

export function findTable(catalog: Catalog, name: string): StoredTable {
  const table = catalog.tables.find((other) => other.name === name);
  if (table) return table;
  throw notFound(
    'The database',
    'table',
    'tables',
    name,
    catalog.tables.map((other) => other.name),
  );
}

/** A stored table with the encoders of its keys and values. */
export class Layout {
  readonly stored: StoredTable;
  readonly rows: Ordering;
  readonly families: readonly Family[];
  readonly #byName: ReadonlyMap<string, Family>;

  static of(stored: StoredTable): Layout {
    let layout = layouts.get(stored);
    if (!layout) {
      layout = new Layout(stored);
      layouts.set(stored, layout);
    }
    return layout;
  }

  private constructor(stored: StoredTable) {
    this.stored = stored;
    this.rows = rowOrdering(rowKeyOf(stored));
    this.families = stored.families.map((store) => new Family(stored.name, store));
    this.#byName = new Map(this.families.map((family) => [family.name, family]));
  }

  family(name: string): Family {
    const family = this.#byName.get(name);
    if (family) return family;
    throw notFound(`Table "${this.stored.name}"`, 'family', 'families', name, [...this.#byName.keys()]);
  }
}
