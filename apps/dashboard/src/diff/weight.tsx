// How much the change between two versions matters, and why.
import type { Passage } from '@webtable/content/diff';
import { pageKey } from '@webtable/engine/web';
import type { History, VersionPair, Weighed, WeighedEdit } from '@webtable/history';
import { capitalised, formatCount, plural, UnweighedNotice, WeightBadge } from '../components/index.ts';
import { Passages } from './passages.tsx';

export interface Weighing extends Weighed {
  readonly unweighed?: true;
  /** Those of a single change, with the major ones first. */
  readonly edits?: readonly WeighedEdit[];
}

const VERSIONS_READ = 200;
const PASSAGES_SHOWN = 10;

/** Undefined if the two are not in order, or if no change or too many versions lie between them. */
export async function weighingOf(
  history: History,
  url: string,
  { from, to }: VersionPair,
): Promise<Weighing | undefined> {
  if (!from || from.time >= to.time) return undefined;
  const limit = VERSIONS_READ + 1;
  const versions = await history.pages.versions(url, { since: from.time + 1, at: to.time, limit }).toArray();
  if (versions.length === limit) return undefined;
  const under = [{ from: pageKey(url), to: pageKey(url) }];
  const found = versions.map(({ time, change }) =>
    change ? history.changes({ under, since: time, until: time, kinds: [change], limit: 1 }).toArray() : [],
  );
  const changes = (await Promise.all(found)).flat();
  const [only] = changes;
  if (!only) return undefined;
  const unweighed = changes.find((change) => change.unweighed)?.unweighed;
  if (changes.length === 1) {
    const weighed = only.kind === 'changed' && !unweighed;
    const edits = weighed ? (await history.difference(url, only.time)).edits : undefined;
    return { weight: only.weight, reason: only.reason, unweighed, edits };
  }
  const major = changes.filter(({ weight }) => weight === 'major').length;
  const reason = `${formatCount(changes.length)} changes lie between these versions, ${major || 'none'} of them major`;
  return { weight: major > 0 ? 'major' : 'minor', reason, unweighed };
}

interface WeightProps {
  readonly weighing: Weighing;
  readonly passages: boolean;
  readonly ignoreHref?: (passage: Passage) => string | undefined;
}

/** With `passages`, the edits that made a change major are shown, if the diff has minor ones among which to find them. */
export function Weight({ weighing, passages, ignoreHref }: WeightProps) {
  const { weight, reason, unweighed, edits = [] } = weighing;
  if (unweighed) return <UnweighedNotice changes={[weighing]} />;
  const major = edits.filter((edit) => edit.weight === 'major');
  const minor = edits.filter((edit) => edit.weight === 'minor');
  return (
    <section class="card weighing">
      <p>
        <WeightBadge weight={weight} reason={reason} /> {capitalised(reason)}
      </p>
      {passages && major.length > 0 && minor.length > 0 && (
        <>
          <Passages passages={major.slice(0, PASSAGES_SHOWN).map(({ passage }) => passage)} ignoreHref={ignoreHref} />
          <p class="muted">
            The whole diff, below, also has{' '}
            {major.length > PASSAGES_SHOWN && `${plural(major.length - PASSAGES_SHOWN, 'more major edit')}, and `}minor
            edits: {[...new Set(minor.map((edit) => edit.reason))].join(' · ')}
          </p>
        </>
      )}
    </section>
  );
}
