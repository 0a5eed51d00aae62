import { type Database, json, type Schema, type Table } from '@webtable/engine';
import type { HostHealth } from '../politeness/host.ts';
import { RENDERING, type RenderingTable } from '../scripted/table.ts';
import { VERDICTS, type VerdictTable } from '../traps/traps.ts';
import type { Item, Seen } from './item.ts';

const LATEST = { versions: 1 } as const;
const PACKED = { keep: LATEST, compression: 'deflate', blockBytes: 16 * 1024 } as const;

/** Holds unfinished crawls only. `<job>` is a crawl's name and when it began, each followed by a space. */
const FRONTIER = {
  /** Row `<name> `: when the crawl `began`, and what its workers count together. */
  state: { value: 'counter' },
  /** Row `<job><page's row key>`, for each URL that has been queued. */
  seen: { value: json<Seen>(), ...PACKED },
  /**
   * The same row, with a column named for the counter from which a worker has taken a page for that URL. In a row
   * `<job> <counter> <worker> <limit>`, that column has the number of pages in the worker's share.
   */
  charged: { value: 'text', keep: LATEST },
  /** Row `<job><host>`, with a column for each waiting URL, numbered in the order found. */
  queue: { value: json<Item>(), qualifier: 'integer', spread: true, ...PACKED },
  /** Row `<job><host>`, with a column for each depth and row key that other workers have found for the host's holder. */
  inbox: { value: json<Item>(), qualifier: ['integer', 'text'], ...PACKED },
  /** Row `<job><host>`, for a host in trouble that may pass to another worker. */
  standing: { value: json<HostHealth>(), keep: LATEST },
} as const satisfies Schema;

export interface CrawlTables {
  readonly db: Database;
  readonly frontier: Table<typeof FRONTIER>;
  readonly verdicts: VerdictTable;
  readonly rendering: RenderingTable;
}

export async function openCrawlTables(db: Database): Promise<CrawlTables> {
  return {
    db,
    frontier: await db.table('webtable.frontier', FRONTIER),
    verdicts: await db.table('webtable.barren', VERDICTS),
    rendering: await db.table('webtable.rendering', RENDERING),
  };
}
