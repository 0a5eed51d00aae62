// Excerpts of a change, for reading at a glance.
import type { Passage, TextRun } from '@webtable/content/diff';
import { MarkedText } from './word-diff.tsx';

/** Text in common that is shorter than this, and than the edits on both sides of it, is there by chance. */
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

/** A rewritten paragraph reads better as the old text and then the new one than as words that take turns. */
export function readable(passage: Passage): Passage {
  const places = [{ same: '', removed: '', added: '' }];
  for (const { kind, text } of passage)
    if (kind === 'same') places.push({ same: text, removed: '', added: '' });
    else (places.at(-1) as Record<TextRun['kind'], string>)[kind] += text;
  const joined: typeof places = [];
  for (const place of places) {
    const last = joined.at(-1);
    const edited = [last, place].map((each) => (each ? each.removed.length + each.added.length : 0));
    if (last && place.same.length < Math.min(CHANCE_CHARS, ...edited)) {
      last.removed += place.same + place.removed;
      last.added += place.same + place.added;
    } else joined.push(place);
  }
  return joined.flatMap((place) =>
    (['same', 'removed', 'added'] as const).flatMap((kind) =>
      place[kind] ? [{ kind, text: kind === 'same' ? place[kind] : shortened(place[kind]) }] : [],
    ),
  );
}

export function MarkedPassage({ passage }: { passage: Passage }) {
  return <MarkedText parts={readable(passage)} />;
}

export function Passages({ passages }: { passages: readonly Passage[] }) {
  if (passages.length === 0) return null;
  return (
    <div class="passages">
      {passages.map((passage) => (
        <p dir="auto">
          <MarkedPassage passage={passage} />
        </p>
      ))}
    </div>
  );
}
