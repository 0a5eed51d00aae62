import { createHash } from 'node:crypto';
import { type Analysis, analyserName } from '@webtable/content';
import { type Passage, passagesOf, splitWords, withoutSpace } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { limits } from '../../limits.ts';
import { analyseVersion, unlessLost } from '../../record/bodies.ts';
import type { Store } from '../../record/store.ts';
import type { Difference, PagePart, WeighedEdit } from '../../schema/feed.ts';
import { type Version, weightOf, withTime } from '../../schema/model.ts';

export interface ChangedPart {
  readonly part: PagePart;
  /** Lines of text, the title, URLs, or a line with the body's digest. */
  readonly before: readonly string[];
  readonly after: readonly string[];
}

const differs = ({ before, after }: ChangedPart): boolean =>
  withoutSpace(before.join('')) !== withoutSpace(after.join(''));

const titled = ({ title }: Version): string[] => (title ? [title] : []);

const described = ({ size, digest }: Version): string[] => [`${size} bytes, ${digest}`];

async function firstDiffering(
  read: (version: Version) => Promise<Analysis>,
  [from, to]: readonly [Version, Version],
  knownLines?: (version: Version) => Promise<readonly string[] | undefined>,
): Promise<ChangedPart> {
  const analyses = new Map<Version, Analysis>();
  const analysisOf = async (version: Version): Promise<Analysis> => {
    const analysis = analyses.get(version) ?? (await read(version));
    analyses.set(version, analysis);
    return analysis;
  };
  const linesOf = async (version: Version): Promise<readonly string[]> =>
    (await knownLines?.(version)) ?? (isSuccess(version.status) ? (await analysisOf(version)).lines : []);
  const worded: ChangedPart[] = [
    { part: 'text', before: await linesOf(from), after: await linesOf(to) },
    { part: 'title', before: titled(from), after: titled(to) },
  ];
  const reworded = worded.find(differs);
  if (reworded) return reworded;
  const [old, now] = [(await analysisOf(from)).watched, (await analysisOf(to)).watched];
  const targets = (['links', 'images'] as const).map(
    (part): ChangedPart => ({ part, before: old?.[part] ?? [], after: now?.[part] ?? [] }),
  );
  return targets.find(differs) ?? { part: 'bytes', before: described(from), after: described(to) };
}

/**
 * The first part that differs between two versions with content, or undefined if a lost body hides it. `knownLines` may
 * know their text without parsing it.
 */
export function changedPart(...asked: Parameters<typeof firstDiffering>): Promise<ChangedPart | undefined> {
  return unlessLost(firstDiffering(...asked));
}

/** The word or mark next to an edit. All numbers count as equal, since a footer may show a page number. */
function neighbour(text: string, end: 0 | -1): string {
  const words = splitWords(text).filter((word) => word.trim());
  return (words.at(end) ?? '').replace(/\d[\d.,:]*/g, '0');
}

function cut(passage: Passage): Passage {
  return passage.slice(0, limits.passageRuns).map(({ kind, text }) => ({
    kind,
    text: text.length > limits.runChars ? `${text.slice(0, limits.runChars).toWellFormed()}…` : text,
  }));
}

function summarise(part: PagePart, passages: Iterable<Passage>): Difference {
  const hash = createHash('sha1').update(part);
  const shown: Passage[] = [];
  const edits: WeighedEdit[] = [];
  let count = 0;
  for (const passage of passages) {
    if (++count <= limits.passages) shown.push(cut(passage));
    const own = createHash('sha1').update(part);
    for (const [index, { kind, text }] of passage.entries()) {
      if (kind === 'same') continue;
      const [before, after] = [passage[index - 1], passage[index + 1]];
      const left = before?.kind === 'same' ? neighbour(before.text, -1) : '';
      const right = after?.kind === 'same' ? neighbour(after.text, 0) : '';
      for (const each of [hash, own]) each.update(`\0${kind}\0${left}\0${text}\0${right}`);
    }
    if (count <= limits.editsKept)
      edits.push({ part, passage: cut(passage), digest: own.digest('base64url'), ...weightOf({ kind: 'changed' }) });
  }
  return { part, passages: shown, more: count - shown.length, digest: hash.digest('base64url'), edits };
}

function* listed(before: readonly string[], after: readonly string[]): Generator<Passage> {
  const [old, now] = [new Set(before), new Set(after)];
  for (const text of old) if (!now.has(text)) yield [{ kind: 'removed', text }];
  for (const text of now) if (!old.has(text)) yield [{ kind: 'added', text }];
}

/** Compares a page's version at a time with the one before it, under the rules that its site has now. */
export async function differenceAt(store: Store, key: string, time: number): Promise<Difference> {
  const { tables, sites } = store;
  const bare = (part: Difference['part']): Difference => ({ part, passages: [], more: 0, digest: `${time} ${key}` });
  const [now, old] = await tables.pages.versions(key, 'version', '', { at: time, limit: 2 }).map(withTime).toArray();
  if (!now || !old) return bare('unknown');
  const analyser = analyserName(await sites.rulesFor(key));
  // The search index holds most texts, so they need not be parsed again.
  const indexedLines = async (version: Version): Promise<readonly string[] | undefined> => {
    const indexed = version.analyser === analyser && (await tables.search.value(key, 'text', version.fingerprint));
    return indexed ? indexed.split('\n') : undefined;
  };
  const changed = await changedPart((version) => analyseVersion(store, key, version), [old, now], indexedLines);
  if (!changed) return { ...bare('unknown'), lost: true };
  const { part, before, after } = changed;
  if (part === 'bytes') return bare(part);
  const passages = part === 'links' || part === 'images' ? listed(before, after) : passagesOf(before, after);
  return summarise(part, passages);
}

/** The stored difference, or else one worked out now. */
export async function readDifference(store: Store, key: string, time: number): Promise<Difference> {
  return (await store.tables.feed.value(key, 'difference', time)) ?? differenceAt(store, key, time);
}
