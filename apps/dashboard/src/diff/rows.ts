import { type Edit, hunksOf, pairLines } from '@webtable/content/diff';

/** One line of a diff. It is on both sides, or on one, or was reworded; a `gap` stands for lines that are left out. */
export interface DiffRow {
  readonly kind: 'same' | 'removed' | 'added' | 'changed' | 'gap';
  readonly before?: string;
  readonly after?: string;
  /** Counted from 1. */
  readonly beforeLine?: number;
  readonly afterLine?: number;
  /** For a gap. */
  readonly lines?: number;
  /** Set if it is a row of a table, so that its bars part cells. */
  readonly inTable?: true;
}

/** The rows of a diff, with `context` unchanged lines around each edit. */
export function diffRows(edits: readonly Edit[], context: number): DiffRow[] {
  const rows: DiffRow[] = [];
  let [beforeLine, afterLine] = [1, 1];
  const add = (before: string | undefined, after: string | undefined): void => {
    rows.push({
      kind: before === after ? 'same' : before === undefined ? 'added' : after === undefined ? 'removed' : 'changed',
      before,
      after,
      beforeLine: before === undefined ? undefined : beforeLine++,
      afterLine: after === undefined ? undefined : afterLine++,
    });
  };
  const replace = (removed: readonly string[], added: readonly string[]): void => {
    for (const part of pairLines(removed, added))
      for (let at = 0; at < Math.max(part.removed.length, part.added.length); at++)
        add(part.removed[at], part.added[at]);
  };
  const skipTo = (line: number): void => {
    const lines = line - beforeLine;
    if (lines > 0) rows.push({ kind: 'gap', lines });
    [beforeLine, afterLine] = [line, afterLine + lines];
  };
  const hunks = hunksOf(edits, context);
  for (const hunk of hunks) {
    skipTo(hunk.fromLine);
    for (const [index, { kind, items }] of hunk.edits.entries()) {
      const next = hunk.edits[index + 1];
      if (kind === 'same') for (const line of items) add(line, line);
      else if (kind === 'removed') replace(items, next?.kind === 'added' ? next.items : []);
      else if (hunk.edits[index - 1]?.kind !== 'removed') replace([], items);
    }
  }
  if (hunks.length > 0) skipTo(edits.reduce((sum, { kind, items }) => sum + (kind === 'added' ? 0 : items.length), 1));
  return rows;
}
