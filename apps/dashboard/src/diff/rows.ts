import { type Edit, hunksOf } from '@webtable/content/diff';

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
}

/** How far ahead a line's rewording is looked for, how much of a line is compared, and how alike the two must be. */
const REACH = 6;
const COMPARED_CHARS = 600;
const ALIKE = 0.4;
/** Longer stretches of replaced lines are paired in order. */
const MATCHED_LINES = 400;

function wordsOf(line: string): Set<string> {
  return new Set(line.slice(0, COMPARED_CHARS).match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu));
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}

/** The places of removed lines and of the added lines that reword them, in order on both sides. */
function rewordings(removed: readonly string[], added: readonly string[]): [number, number][] {
  if (removed.length + added.length > MATCHED_LINES) return [];
  const [before, after] = [removed.map(wordsOf), added.map(wordsOf)];
  const pairs: [number, number][] = [];
  for (const [i, words] of before.entries()) {
    const start = (pairs.at(-1)?.[1] ?? -1) + 1;
    const scores = after.slice(start, start + REACH).map((other) => likeness(words, other));
    const best = Math.max(...scores);
    const j = start + scores.indexOf(best);
    const rival = before[i + 1];
    if (best >= ALIKE && !(rival && likeness(rival, after[j] as Set<string>) > best)) pairs.push([i, j]);
  }
  return pairs;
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
    let [i, j] = [0, 0];
    for (const [nextI, nextJ] of [...rewordings(removed, added), [removed.length, added.length] as const]) {
      while (i < nextI || j < nextJ) add(i < nextI ? removed[i++] : undefined, j < nextJ ? added[j++] : undefined);
      if (i < removed.length) add(removed[i++], added[j++]);
    }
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
