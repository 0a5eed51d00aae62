import { invalid, quote } from '@webtable/content/input';
import type { Page } from '@webtable/engine';

/** The cursor of a list that is held in memory is an offset in it. */
export function offsetOf(cursor: string | undefined): number {
  if (cursor !== undefined && !/^\d{1,9}$/.test(cursor))
    throw invalid(`${quote(cursor)} is not a cursor of this list.`);
  return Number(cursor ?? 0);
}

export function pageOf<T>(all: readonly T[], { cursor, limit }: { cursor?: string; limit: number }): Page<T> {
  const start = offsetOf(cursor);
  return {
    items: all.slice(start, start + limit),
    cursor: start + limit < all.length ? String(start + limit) : undefined,
  };
}
