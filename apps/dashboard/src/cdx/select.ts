import { setImmediate } from 'node:timers/promises';
import type { Pages } from '@webtable/history';
import { indexedCaptures, type StoredCapture } from '@webtable/history/replay';
import { type Row, rowMaker } from './fields.ts';
import { passing } from './filters.ts';
import { cdxLimits } from './limits.ts';
import type { CdxQuery } from './query.ts';

export interface Line extends Pick<StoredCapture, 'url' | 'time'> {
  readonly row: Row;
}

async function* filtered(pages: Pages, query: CdxQuery, signal: AbortSignal): AsyncGenerator<Line> {
  const rowOf = rowMaker();
  const batch: Line[] = [];
  let size = 4;
  for await (const capture of indexedCaptures(pages, query)) {
    if (batch.push({ url: capture.url, time: capture.time, row: rowOf(capture) }) < size) continue;
    yield* passing(batch.splice(0), query.filters);
    size = Math.min(2 * size, cdxLimits.batchRows);
    // A filter may pass nothing for a long time, in which other requests need their turn and the client may leave.
    await setImmediate();
    if (signal.aborted) return;
  }
  yield* passing(batch, query.filters);
}

/** The lines that the filters and collapses leave, in the order of the index or its reverse. */
export async function* selectLines(
  pages: Pages | undefined,
  query: CdxQuery,
  signal: AbortSignal,
): AsyncGenerator<Line> {
  if (!pages) return;
  const { collapses, from, reverse } = query;
  let neighbour: Line | undefined;
  for await (const line of filtered(pages, query, signal)) {
    const other = neighbour;
    neighbour = line;
    const repeats = other !== undefined && collapses.some((part) => part(other.row) === part(line.row));
    // Of two lines that repeat, the later one goes. The line that a query resumes after is read only to compare with.
    const later = reverse ? other : line;
    if (later && !repeats && !(later.url === from?.url && later.time === from.time)) yield later;
  }
  if (reverse && neighbour) yield neighbour;
}
