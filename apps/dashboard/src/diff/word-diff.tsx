import { diffSequences, runsOf, splitWords, type TextRun } from '@webtable/content/diff';
import type { Child } from 'hono/jsx';
import { Link, plural } from '../components/index.ts';
import { limits } from '../limits.ts';
import type { DiffRow } from './rows.ts';

/** Below this share of text in common, marking single words only makes two passages hard to read. */
const RELATED = 0.3;

/** The words that went and came between two texts. Undefined if they are too long or too unlike for that to help. */
export function diffWords(before: string, after: string): TextRun[] | undefined {
  if (before.length + after.length > limits.wordDiffChars) return undefined;
  const parts = runsOf(diffSequences(splitWords(before), splitWords(after)));
  const shared = parts.reduce((sum, { kind, text }) => sum + (kind === 'same' ? text.length : 0), 0);
  return shared >= RELATED * Math.min(before.length, after.length) ? parts : undefined;
}

/** Text with what went struck out and what came marked. */
export function MarkedText({ parts }: { parts: readonly TextRun[] }) {
  return (
    <>
      {parts.map(({ kind, text }, index) => {
        if (kind === 'same') return text;
        if (kind === 'removed') return <del>{text}</del>;
        return <ins class={parts[index - 1]?.kind === 'removed' ? 'instead' : undefined}>{text}</ins>;
      })}
    </>
  );
}

interface LineProps {
  readonly kind: DiffRow['kind'] | 'absent';
  readonly number?: number;
  /** Where to write a rule against this change. */
  readonly ignore?: string;
  readonly children?: Child;
}

function Line({ kind, number, ignore, children }: LineProps) {
  return (
    <div class={`diff-line ${kind}`} data-line={number}>
      <div dir="auto">{children}</div>
      {ignore && (
        <Link to={ignore} class="ignore">
          Ignore changes like this
        </Link>
      )}
    </div>
  );
}

/** One side of a row. Without parts, a line that differs is marked as a whole. */
function Side({
  row,
  side,
  parts,
  ignore,
}: {
  row: DiffRow;
  side: 'removed' | 'added';
  parts: readonly TextRun[] | undefined;
  ignore: string | undefined;
}) {
  const [text, number] = side === 'removed' ? [row.before, row.beforeLine] : [row.after, row.afterLine];
  if (text === undefined) return <Line kind="absent" />;
  if (row.kind === 'same')
    return (
      <Line kind="same" number={number}>
        {text}
      </Line>
    );
  return (
    <Line kind={side} number={number} ignore={side === 'added' || row.after === undefined ? ignore : undefined}>
      <span class={parts ? undefined : 'whole'}>
        <MarkedText parts={parts?.filter(({ kind }) => kind === 'same' || kind === side) ?? [{ kind: side, text }]} />
      </span>
    </Line>
  );
}

export interface WordDiffProps {
  /** From `diffRows`. */
  readonly rows: readonly DiffRow[];
  readonly layout?: 'inline' | 'split';
  /** Source code keeps its spaces and has line numbers. */
  readonly code?: boolean;
  /** Where a gap leads. */
  readonly wholeHref?: string;
  /** Where to write a rule against a row's change. */
  readonly ignoreHref?: (row: DiffRow) => string;
}

/** Lines with the words that differ marked within them. */
export function WordDiff({ rows, layout = 'inline', code, wholeHref, ignoreHref }: WordDiffProps) {
  let spentMs = 0;
  const partsOf = ({ kind, before = '', after = '' }: DiffRow): TextRun[] | undefined => {
    if (kind !== 'changed' || spentMs > limits.wordDiffMs) return undefined;
    const start = performance.now();
    const parts = diffWords(before, after);
    spentMs += performance.now() - start;
    return parts;
  };
  const lines: Child[] = [];
  /** Inline, lines that came wait until all that they replace have been drawn. */
  const waiting: Child[] = [];
  for (const row of rows) {
    const parts = partsOf(row);
    const ignore = row.kind === 'same' || row.kind === 'gap' ? undefined : ignoreHref?.(row);
    const [before, after] = (['removed', 'added'] as const).map((side) => (
      <Side row={row} side={side} parts={parts} ignore={ignore} />
    ));
    if (row.kind === 'gap') {
      const label = plural(row.lines ?? 0, code ? 'unchanged line' : 'unchanged paragraph');
      lines.push(waiting.splice(0), <div class="diff-gap">{wholeHref ? <a href={wholeHref}>{label}</a> : label}</div>);
    } else if (layout === 'split') lines.push(before, after);
    else if (row.kind === 'same') lines.push(waiting.splice(0), after);
    else if (parts)
      lines.push(
        waiting.splice(0),
        <Line kind="changed" number={row.afterLine} ignore={ignore}>
          <MarkedText parts={parts} />
        </Line>,
      );
    else {
      if (row.before !== undefined) lines.push(before);
      if (row.after !== undefined) waiting.push(after);
    }
  }
  return <div class={`diff ${layout}${code ? ' code' : ''}`}>{[lines, waiting]}</div>;
}
