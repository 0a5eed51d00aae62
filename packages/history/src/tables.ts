import type { Outlinks } from '@webtable/content';
import { type Batch, type Database, json, type Schema, type Table, type TableReader } from '@webtable/engine';
import { webtableSchema } from '@webtable/engine/web';
import { FEED } from './feed/schema.ts';
import type { PageSummary, StoredChange, StoredVersion, Visit } from './model.ts';
import { WriteGroups } from './recording/write-groups.ts';
import { SEARCH } from './search/schema.ts';
import { noteOffset, PENDING } from './settling/pending.ts';
import type { Site } from './sites/site.ts';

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
  count: { value: 'counter' },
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
  },
} as const satisfies Schema;

const TALLY = { value: 'counter', qualifier: ['integer', 'text'], compression: 'deflate' } as const;

/** A row for each reversed host name, and one for them all. A column is a day or minute since 1970, and what is counted. */
const ACTIVITY = { day: TALLY, minute: TALLY } as const satisfies Schema;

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
  readonly noteOffset: number;
  readonly writes: WriteGroups;
  /** For what `settle` writes. In a shared database, it commits only while this process has the turn to settle. */
  readonly batch: () => Batch;
}

export async function openTables(db: Database): Promise<Tables> {
  const tables = {
    db,
    noteOffset: noteOffset(db),
    batch: () => db.batch(),
    hosts: await db.table('webtable.hosts', HOSTS),
    changes: await db.table('webtable.changes', CHANGES),
    activity: await db.table('webtable.activity', ACTIVITY),
    bodies: await db.table('webtable.bodies', BODIES),
    sites: await db.table('webtable.sites', SITES),
    pending: await db.table('webtable.pending', PENDING),
    feed: await db.table('webtable.feed', FEED),
    search: await db.table('webtable.search', SEARCH),
    // Last, so that a reader who finds this table finds them all.
    pages: await db.table(PAGES_TABLE, PAGES),
  };
  return { ...tables, writes: new WriteGroups(tables) };
}

/** The reversed host name that a page's row key starts with. */
export function hostKey(key: string): string {
  if (key.startsWith('[')) return key.slice(0, key.indexOf(']') + 1);
  let end = 0;
  while (end < key.length && key[end] !== ':' && key[end] !== '/') end++;
  return key.slice(0, end);
}
