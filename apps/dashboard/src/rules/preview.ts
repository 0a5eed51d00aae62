import { type BodySummary, type Rules, summariseOnAnyThread } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { pageKey } from '@webtable/engine/web';
import {
  type Area,
  type Change,
  type History,
  isLostBody,
  type Version,
  type Weighed,
  type WeighedEdit,
} from '@webtable/history';
import { uniteRules } from '@webtable/history/sites';
import { limits } from './limits.ts';

export interface Preview {
  /** The changes that would be none, newest first. */
  readonly hidden: readonly (Change & Weighed)[];
  /** The changes that would stay, but lose a passage that made them major. */
  readonly shortened: readonly (Change & Weighed)[];
  readonly tried: number;
  /** Set if there are older changes that were not tried. */
  readonly partial: boolean;
}

/** Whether any of an edit's words are on lines that still differ. A long run is stored cut short, so its start is sought. */
function stillShows({ passage }: WeighedEdit, differing: Readonly<Record<'removed' | 'added', string>>): boolean {
  return passage.some(({ kind, text }) => {
    const start = text.trim().split('\n', 1)[0]?.slice(0, limits.soughtChars) ?? '';
    return kind !== 'same' && differing[kind].includes(start);
  });
}

function linesBeyond(text: Uint8Array, other: Uint8Array): string {
  const linesOf = (bytes: Uint8Array): string[] => new TextDecoder().decode(bytes).split('\n');
  const shared = new Set(linesOf(other));
  return linesOf(text)
    .filter((line) => !shared.has(line))
    .join('\n');
}

/** What one more rule would do to a page's change at a time. */
export async function effectOn(
  history: History,
  url: string,
  time: number,
  more: Rules,
): Promise<'hidden' | 'shortened' | 'kept'> {
  const { pages, sites } = history;
  const pair = await pages.versions(url, { at: time, limit: 2 }).toArray();
  // A replaced image is a change at a time when the page itself has no version.
  if (pair.length < 2 || pair[0]?.time !== time || !pair.every(({ status }) => isSuccess(status))) return 'kept';
  const rules = await sites.rulesFor(pageKey(url));
  const [from, to] = await pages.comparable(url, pair[1] as Version, pair[0]);
  const read = (under: Rules) =>
    Promise.all(
      [to, from].map(async (version) => summariseOnAnyThread(await pages.source(url, version), under)),
    ) as Promise<[BodySummary, BodySummary]>;
  const shown = (edits: readonly WeighedEdit[], [now, old]: readonly [BodySummary, BodySummary]): number => {
    const differing = { added: linesBeyond(now.text, old.text), removed: linesBeyond(old.text, now.text) };
    return edits.filter((edit) => stillShows(edit, differing)).length;
  };
  try {
    const ruled = await read(uniteRules([rules, more]));
    if (ruled[0].fingerprint === ruled[1].fingerprint) return 'hidden';
    const { edits = [] } = await history.difference(url, time);
    const major = edits.filter(({ part, weight }) => part === 'text' && weight === 'major');
    const left = shown(major, ruled);
    // A line that only moved differs on neither side, with the rule or without it.
    return left < major.length && left < shown(major, await read(rules)) ? 'shortened' : 'kept';
  } catch (error) {
    if (isLostBody(error)) return 'kept';
    throw error;
  }
}

/** Tries a rule on the latest changes in some areas. With `seed`, only on the pages that belong to that site. */
export async function previewRule(
  history: History,
  under: readonly Area[],
  rule: Rules,
  seed?: string,
): Promise<Preview> {
  const endMs = performance.now() + limits.previewMs;
  const found: Record<'hidden' | 'shortened', (Change & Weighed)[]> = { hidden: [], shortened: [] };
  let tried = 0;
  for await (const change of history.changes({ under, kinds: ['changed'] })) {
    if (tried >= limits.previewChanges || performance.now() > endMs) return { ...found, tried, partial: true };
    if (seed && !(await history.sites.ownersOf(pageKey(change.url))).some((owner) => owner.seed === seed)) continue;
    tried++;
    const effect = await effectOn(history, change.url, change.time, rule);
    if (effect !== 'kept') found[effect].push(change);
  }
  return { ...found, tried, partial: false };
}
