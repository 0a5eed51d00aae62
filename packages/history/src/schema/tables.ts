import type { Outlinks } from '@webtable/content';
import { type Batch, type Database, json, type Schema, type Table, type TableReader } from '@webtable/engine';
import { webtableSchema } from '@webtable/engine/web';
import { ALERTS } from './alerts.ts';
import { DRAWINGS } from './drawings.ts';
import { ERASURES } from './erasures.ts';
import { FEED } from './feed.ts';
import { FIELDS } from './fields.ts';
import { IMAGES } from './images.ts';
import { LINK_CHECKS } from './link-checks.ts';
import type { PageSummary, StoredChange, StoredVersion, Visit } from './model.ts';
import { NewerTable } from './newer-table.ts';
import { PENDING } from './pending.ts';
import { SEARCH } from './search.ts';
import { type Area, HOST_RULES, type Site, startOf } from './site.ts';

const BLOCK_BYTES = 16 * 1024;

/** A row for each URL. `contents` and `visit` are the record; the rest can be derived from them. */
const PAGES = {
  ...webtableSchema,
  visit: { value: json<Visit>(), compression: 'deflate', blockBytes: 2 * BLOCK_BYTES },
  version: { value: json<StoredVersion>(), compression: 'deflate', blockBytes: BLOCK_BYTES },
  outlinks: { value: json<Outlinks>(), compression: 'brotli', blockBytes: 128 * 1024 },
  summary: { value: json<PageSummary>(), keep: { versions: 1 }, compression: 'deflate', blockBytes: BLOCK_BYTES },
} as const satisfies Schema;

/** A row for each reversed host name. */
const HOSTS = {
  count: { value: 'counter', spread: true },
  /** One empty cell, whose timestamp is that of the latest visit. */
  visited: { value: 'text', keep: { versions: 1 } },
} as const satisfies Schema;

/** A row for each reversed host name, and one for them all. A column is a time, a page's row key, and what made the entry. */
const CHANGES = {
  change: {
    value: json<StoredChange>(),
    qualifier: ['integer desc', 'text', 'text'],
    keep: { versions: 1 },
    compression: 'deflate',
    blockBytes: BLOCK_BYTES,
    spread: true,
  },
} as const satisfies Schema;

const COUNTER = { value: 'counter', qualifier: ['integer', 'text'], compression: 'deflate', spread: true } as const;

/** A row for each reversed host name, and one for them all. A column is a day or minute since 1970, and what is counted. */
const ACTIVITY = { day: COUNTER, minute: COUNTER } as const satisfies Schema;

/** A row for each body's SHA-1, with a column for each page that has had it, and a cell for each time. */
const BODIES = { page: { value: 'text', compression: 'deflate', blockBytes: BLOCK_BYTES } } as const satisfies Schema;

/** A row for each seed. */
const SITES = { site: { value: json<Site>(), keep: { versions: 1 } } } as const satisfies Schema;

export const PAGES_TABLE = 'webtable';
export const ALL_HOSTS = '*';

/** The tables that hold bodies, now or in a snapshot. */
export interface Readers {
  readonly pages: TableReader<typeof PAGES>;
  readonly bodies: TableReader<typeof BODIES>;
  readonly drawings: { find(): Promise<TableReader<typeof DRAWINGS> | undefined> };
}

export interface Tables {
  readonly db: Database;
  readonly pages: Table<typeof PAGES>;
  readonly hosts: Table<typeof HOSTS>;
  readonly changes: Table<typeof CHANGES>;
  readonly activity: Table<typeof ACTIVITY>;
  readonly bodies: Table<typeof BODIES>;
  readonly sites: Table<typeof SITES>;
  readonly pending: Table<typeof PENDING>;
  readonly feed: Table<typeof FEED>;
  readonly search: Table<typeof SEARCH>;
  readonly fields: NewerTable<typeof FIELDS>;
  readonly hostRules: NewerTable<typeof HOST_RULES>;
  readonly images: NewerTable<typeof IMAGES>;
  readonly drawings: NewerTable<typeof DRAWINGS>;
  readonly alerts: NewerTable<typeof ALERTS>;
  readonly linkChecks: NewerTable<typeof LINK_CHECKS>;
  readonly erasures: NewerTable<typeof ERASURES>;
  /** Starts a batch of derived data. Under `withLease`, it commits only while this process holds the lease. */
  readonly batch: () => Batch;
}

export async function openTables(db: Database): Promise<Tables> {
  return {
    db,
    batch: () => db.batch(),
    hosts: await db.table('webtable.hosts', HOSTS),
    changes: await db.table('webtable.changes', CHANGES),
    activity: await db.table('webtable.activity', ACTIVITY),
    bodies: await db.table('webtable.bodies', BODIES),
    sites: await db.table('webtable.sites', SITES),
    pending: await db.table('webtable.pending', PENDING),
    feed: await db.table('webtable.feed', FEED),
    search: await db.table('webtable.search', SEARCH),
    fields: await NewerTable.open(db, 'webtable.fields', FIELDS),
    hostRules: await NewerTable.open(db, 'webtable.rules', HOST_RULES),
    images: await NewerTable.open(db, 'webtable.images', IMAGES),
    drawings: await NewerTable.open(db, 'webtable.drawings', DRAWINGS),
    alerts: await NewerTable.open(db, 'webtable.alerts', ALERTS),
    linkChecks: await NewerTable.open(db, 'webtable.checks', LINK_CHECKS),
    erasures: await NewerTable.open(db, 'webtable.erased', ERASURES),
    // Last, so that a reader who finds this table finds them all.
    pages: await db.table(PAGES_TABLE, PAGES),
  };
}

/** The reversed host name that a page's row key starts with. */
export function hostKey(key: string): string {
  if (key.startsWith('[')) return key.slice(0, key.indexOf(']') + 1);
  let end = 0;
  while (end < key.length && key[end] !== ':' && key[end] !== '/') end++;
  return key.slice(0, end);
}

/** All the rows of a reversed host name, under any scheme and port. */
export const rangesOfHost = (host: string): { prefix: string }[] => [{ prefix: `${host}/` }, { prefix: `${host}:` }];

/** The row of `changes` to read for some areas: that of their host if they lie on one, or else that of all hosts. */
export function changesRowFor(areas: readonly Area[] | undefined): string {
  const [host, other] = new Set(areas?.map((area) => hostKey(startOf(area))));
  return host === undefined || other !== undefined || host.endsWith('.') ? ALL_HOSTS : host;
}
