// Excerpts of a change, for reading at a glance.
import type { Passage, TextRun } from '@webtable/content/diff';
import { Link } from '../components/index.ts';
import { cellsOf } from './columns.ts';
import { diffPhrases, MarkedText } from './word-diff.tsx';

/** Text in common that is shorter than this, and than the edits on both sides of it, is there by chance, unless a line ends in it. */
const CHANCE_CHARS = 24;
/** How much is shown of what went, and of what came, at one place. */
const RUN_CHARS = 240;

function shortened(text: string): string {
  return text.length > RUN_CHARS
    ? `${text
        .slice(0, RUN_CHARS)
        .replace(/\s\S{0,30}$/, '')
        .toWellFormed()}…`
    : text;
}

/** A table's row cell by cell, if its words alone would show a bar as moved when it is a value that has. */
function byCell(passage: Passage): Passage | undefined {
  if (!passage.some(({ kind, text }) => kind !== 'same' && text.includes('|'))) return undefined;
  const [before = [], after = []] = ['added', 'removed'].map((other) =>
    cellsOf(passage.flatMap(({ kind, text }) => (kind === other ? [] : text)).join('')),
  );
  const isRow = before.length > 1 && before.length === after.length && !passage.some(({ text }) => text.includes('\n'));
  if (!isRow) return undefined;
  return before.flatMap((cell, index) => [
    ...(index > 0 ? [{ kind: 'same', text: ' | ' } as const] : []),
    ...diffPhrases(cell, after[index] ?? ''),
  ]);
}

/** A rewritten paragraph reads better as the old text and then the new one than as words that take turns. */
export function readable(passage: Passage): Passage {
  const row = byCell(passage);
  if (row) return row;
  const places = [{ same: '', removed: '', added: '' }];
  for (const { kind, text } of passage)
    if (kind === 'same') places.push({ same: text, removed: '', added: '' });
    else (places.at(-1) as Record<TextRun['kind'], string>)[kind] += text;
  const joined: typeof places = [];
  for (const place of places) {
    const last = joined.at(-1);
    const edited = [last, place].map((each) => (each ? each.removed.length + each.added.length : 0));
    if (last && !place.same.includes('\n') && place.same.length < Math.min(CHANCE_CHARS, ...edited)) {
      last.removed += place.same + place.removed;
      last.added += place.same + place.added;
    } else joined.push(place);
  }
  // What follows a text that is cut short would seem to go on from it.
  const endsUnchanged = passage.at(-1)?.kind === 'same';
  if (endsUnchanged && (joined.at(-2)?.added.length ?? 0) > RUN_CHARS) joined.pop();
  return joined.flatMap((place) =>
    (['same', 'removed', 'added'] as const).flatMap((kind) =>
      place[kind] ? [{ kind, text: kind === 'same' ? place[kind] : shortened(place[kind]) }] : [],
    ),
  );
}

export function MarkedPassage({ passage }: { passage: Passage }) {
  return <MarkedText parts={readable(passage)} />;
}

interface PassagesProps {
  readonly passages: readonly Passage[];
  /** Where to write a rule against a passage's change. */
  readonly ignoreHref?: (passage: Passage) => string | undefined;
}

export function Passages({ passages, ignoreHref }: PassagesProps) {
  if (passages.length === 0) return null;
  return (
    <div class="passages">
      {passages.map((passage) => {
        const ignore = ignoreHref?.(passage);
        return (
          <p dir="auto">
            <MarkedPassage passage={passage} />
            {ignore && (
              <Link to={ignore} class="ignore">
                Ignore changes like this
              </Link>
            )}
          </p>
        );
      })}
    </div>
  );
}
