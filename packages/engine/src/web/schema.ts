import type { Schema } from '../schema/definition.ts';
import { json } from '../schema/json.ts';

/** The links from one page to another. */
export interface Anchor {
  /** Their distinct texts, in document order. A link without text adds none. */
  readonly texts: readonly string[];
  /** The element of the first. */
  readonly kind: 'a' | 'area';
  /** The `rel` words that all of them carry, if any. */
  readonly rel?: readonly string[];
}

/**
 * The two families of the Bigtable paper's webtable. Add your own beside them.
 *
 * @example
 * const pages = await db.table('webtable', webtableSchema);
 */
export const webtableSchema = {
  /** One column, `''`: the body as served, without transfer or content encoding. */
  contents: { value: 'bytes', compression: 'brotli', blockBytes: 1536 * 1024 },
  /** A column for each page that links here, named by its row key. `null` marks the time when its links went. */
  anchor: { value: json<Anchor | null>(), compression: 'brotli', blockBytes: 128 * 1024 },
} as const satisfies Schema;
