import type { Edit } from './sequences.ts';

/** Edits close to one another, with a few unchanged lines around them. Lines count from 1. */
export interface Hunk {
  readonly fromLine: number;
  readonly toLine: number;
  readonly edits: Edit[];
}

export function hunksOf(edits: readonly Edit[], context = 3): Hunk[] {
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let lead: string[] = [];
  let [fromLine, toLine] = [1, 1];
  for (const [index, edit] of edits.entries()) {
    const { kind, items } = edit;
    if (kind !== 'same') {
      if (!open) {
        open = {
          fromLine: fromLine - lead.length,
          toLine: toLine - lead.length,
          edits: lead.length > 0 ? [{ kind: 'same', items: lead }] : [],
        };
        hunks.push(open);
      }
      open.edits.push(edit);
    } else if (open && index < edits.length - 1 && items.length <= 2 * context) open.edits.push(edit);
    else {
      if (context > 0) open?.edits.push({ kind, items: items.slice(0, context) });
      open = undefined;
      lead = items.slice(Math.max(0, items.length - context));
    }
    if (kind !== 'added') fromLine += items.length;
    if (kind !== 'removed') toLine += items.length;
  }
  return hunks;
}

const MARKS = { same: ' ', removed: '-', added: '+' } as const;

/** The lines of a unified diff, as `patch` reads them. There are none if nothing differs. */
export function* unifiedLines(hunks: readonly Hunk[], fromName: string, toName: string): Generator<string> {
  if (hunks.length > 0) yield* [`--- ${fromName}`, `+++ ${toName}`];
  for (const { fromLine, toLine, edits } of hunks) {
    const range = (start: number, without: Edit['kind']): string => {
      const count = edits.reduce((sum, { kind, items }) => sum + (kind === without ? 0 : items.length), 0);
      return `${count === 0 ? start - 1 : start},${count}`;
    };
    yield `@@ -${range(fromLine, 'added')} +${range(toLine, 'removed')} @@`;
    for (const { kind, items } of edits) for (const item of items) yield MARKS[kind] + item;
  }
}
