import { hunksOf } from './hunks.ts';
import { diffLines } from './lines.ts';
import { pairLines, type Replacement } from './pairs.ts';
import { appendEdit, type Edit } from './sequences.ts';
import { comparableText } from './spacing.ts';
import { diffWords } from './words.ts';

/** Text that both sides have, or only one. */
export interface TextRun {
  readonly kind: Edit['kind'];
  readonly text: string;
}

const SLIGHT = /^[^\p{L}\p{N}\n]{1,2}$/u;

/** Edits of words as text. Those that only a space or a mark separates become one, which is easier to read. */
export function runsOf(edits: readonly Edit[]): TextRun[] {
  const runs: TextRun[] = [];
  let [removed, added] = ['', ''];
  const flush = (): void => {
    if (removed) runs.push({ kind: 'removed', text: removed });
    if (added) runs.push({ kind: 'added', text: added });
    [removed, added] = ['', ''];
  };
  for (const [index, { kind, items }] of edits.entries()) {
    const text = items.join('');
    if (kind === 'same' && !(index > 0 && index < edits.length - 1 && SLIGHT.test(text))) {
      flush();
      runs.push({ kind, text });
      continue;
    }
    if (kind !== 'added') removed += text;
    if (kind !== 'removed') added += text;
  }
  flush();
  return runs;
}

/** Words that went and came close together, with a few around them. */
export type Passage = readonly TextRun[];

/** In words and the spaces between them. */
const CONTEXT = 20;
/** Unrelated lines share some words by chance, so a comparison across lines must mark clearly less to be chosen. */
const WORTH_UNPAIRING = 0.7;

/** The text of one side of some edits. */
const textWithout = (edits: readonly Edit[], other: Edit['kind']): string =>
  comparableText(edits.flatMap(({ kind, items }) => (kind === other ? [] : items)).join(''));

/** The word edits of each replacement in turn, each starting on a line of its own. */
function joinedEdits(parts: readonly Replacement[]): Edit[] {
  const edits: Edit[] = [];
  for (const [index, { removed, added }] of parts.entries()) {
    if (index > 0) appendEdit(edits, 'same', ['\n']);
    for (const { kind, items } of diffWords(removed.join('\n'), added.join('\n'))) appendEdit(edits, kind, items);
  }
  return edits;
}

const markedChars = (edits: readonly Edit[]): number =>
  edits.reduce((sum, { kind, items }) => sum + (kind === 'same' ? 0 : items.join('').length), 0);

/** Each line is compared with its rewording, unless that marks more text, as it does where lines were split or joined. */
function wordEdits(removed: readonly string[], added: readonly string[]): Edit[] {
  const parts = pairLines(removed, added);
  const paired = joinedEdits(parts);
  if (parts.every((part) => part.removed.length === part.added.length) || parts.length === 1) return paired;
  const whole = joinedEdits([{ removed, added }]);
  return markedChars(whole) < WORTH_UNPAIRING * markedChars(paired) ? whole : paired;
}

/** Where two texts differ in more than spacing and wrapping, in order. */
export function* passagesOf(before: readonly string[], after: readonly string[]): Generator<Passage> {
  for (const { edits } of hunksOf(diffLines(before, after), 0)) {
    const side = (kind: Edit['kind']): string[] => edits.flatMap((edit) => (edit.kind === kind ? edit.items : []));
    const words = wordEdits(side('removed'), side('added'));
    for (const hunk of hunksOf(words, CONTEXT))
      if (textWithout(hunk.edits, 'added') !== textWithout(hunk.edits, 'removed')) yield runsOf(elided(hunk.edits));
  }
}

/** With an ellipsis where the context stops short of the line. */
function elided(edits: readonly Edit[]): Edit[] {
  return edits.map(({ kind, items }, index) => {
    if (kind !== 'same' || items.length < CONTEXT) return { kind, items };
    if (index === 0) return { kind, items: ['…', items.join('').trimStart()] };
    return { kind, items: index === edits.length - 1 ? [items.join('').trimEnd(), '…'] : items };
  });
}
