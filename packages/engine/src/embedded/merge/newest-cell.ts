import type { CellPage, ReadRequest } from '../../backend.ts';
import type { Binary } from '../../keys/binary.ts';
import { cellKey, isInColumn, LATEST, timestampOf } from '../../keys/cell-key.ts';
import { countedVersions, keeps } from '../../schema/retention.ts';
import { type Cursor, type Layer, NO_VALUE } from '../layer.ts';
import { Deletions } from './deletions.ts';

/** Whether the request is for one cell, and the rule can judge it without counting the newer ones. */
export function wantsOneCell({ column, versions: { count, oldest, until }, store }: ReadRequest): boolean {
  return column !== undefined && count === 1 && !oldest && (until === LATEST || countedVersions(store.keep) === 0);
}

/** A column's newest chosen version. Layers with nothing newer than one already found are not read at all. */
export function readNewest(layers: readonly Layer[], request: ReadRequest, now: number): CellPage {
  const column = request.column as Binary;
  const { since, until } = request.versions;
  const start = until === LATEST ? column : cellKey(column, until);
  let deletions: Deletions | undefined;
  let best: Cursor | undefined;
  let newest = since - 1;
  for (let depth = 0; depth < layers.length; depth++) {
    const layer = layers[depth] as Layer;
    if (layer.timestamps && (layer.timestamps[1] <= newest || layer.timestamps[0] > until)) continue;
    if (!layer.cells?.mayHold(request.row as Binary, start)) continue;
    deletions ??= new Deletions(layers);
    const cursor = layer.cells.cursor(request.keysOnly ? 'keys' : 'brief');
    cursor.seek(start);
    while (cursor.key !== undefined && isInColumn(cursor.key, column)) {
      const hidden = deletions.hiding(cursor.key, depth);
      if (hidden && hidden.end >= request.span.end) break;
      if (hidden) {
        cursor.seek(hidden.end);
        continue;
      }
      const timestamp = timestampOf(cursor.key);
      if (timestamp > newest) {
        best = cursor;
        newest = timestamp;
      }
      break;
    }
  }
  if (!best || !keeps(request.store.keep, 0, newest, now))
    return { keys: [], values: [], rest: undefined, copied: false };
  const value = request.keysOnly ? NO_VALUE : best.value();
  return { keys: [best.key as Binary], values: [value], rest: undefined, copied: best.copiesValue === true };
}
