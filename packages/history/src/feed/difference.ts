import { createHash } from 'node:crypto';
import { analyserName } from '@webtable/content';
import { type Passage, passagesOf, splitWords } from '@webtable/content/diff';
import { urlOf } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import type { Version } from '../model.ts';
import type { Parts } from '../settling/settler.ts';
import { type ChangedPart, changedPart } from './changed-part.ts';

/** A short account of one change to a page. */
export interface Difference {
  /** The first of these that differs. It is `unknown` once retention has removed the earlier version, or if a body is lost. */
  readonly part: ChangedPart['part'] | 'unknown';
  /** The first few, cut short if they are long. */
  readonly passages: readonly Passage[];
  /** How many more there are. */
  readonly more: number;
  /** Equal for one edit on two pages: the same words went and came, between the same two words. */
  readonly digest: string;
  /** Set if the body of either version is lost. */
  readonly lost?: true;
}

/** The word or mark at one end of the text beside an edit. Numbers are all alike, since a footer may count its pages. */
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

function summarise(part: Difference['part'], passages: Iterable<Passage>): Difference {
  const hash = createHash('sha1').update(part);
  const shown: Passage[] = [];
  let count = 0;
  for (const passage of passages) {
    if (++count <= limits.passages) shown.push(cut(passage));
    for (const [index, { kind, text }] of passage.entries()) {
      if (kind === 'same') continue;
      const [before, after] = [passage[index - 1], passage[index + 1]];
      const left = before?.kind === 'same' ? neighbour(before.text, -1) : '';
      const right = after?.kind === 'same' ? neighbour(after.text, 0) : '';
      hash.update(`\0${kind}\0${left}\0${text}\0${right}`);
    }
  }
  return { part, passages: shown, more: count - shown.length, digest: hash.digest('base64url') };
}

function* listed(before: readonly string[], after: readonly string[]): Generator<Passage> {
  const [old, now] = [new Set(before), new Set(after)];
  for (const text of old) if (!now.has(text)) yield [{ kind: 'removed', text }];
  for (const text of now) if (!old.has(text)) yield [{ kind: 'added', text }];
}

/** Compares a page's version at a time with the one before it, under the rules that its site has now. */
export async function differenceAt(parts: Parts, key: string, time: number): Promise<Difference> {
  const { tables, sites, pages } = parts;
  const url = urlOf(key);
  const bare = (part: Difference['part']): Difference => ({ part, passages: [], more: 0, digest: `${time} ${key}` });
  const [now, old] = await pages.versions(url, { at: time, limit: 2 }).toArray();
  if (!now || !old) return bare('unknown');
  const analyser = analyserName(await sites.rulesFor(key));
  // The index has most texts, which spares parsing them.
  const indexedLines = async (version: Version): Promise<readonly string[] | undefined> => {
    const indexed = version.analyser === analyser && (await tables.search.value(key, 'text', version.fingerprint));
    return indexed ? indexed.split('\n') : undefined;
  };
  const changed = await changedPart(pages, url, [old, now], indexedLines);
  if (!changed) return { ...bare('unknown'), lost: true };
  const { part, before, after } = changed;
  if (part === 'bytes') return bare(part);
  const passages = part === 'links' || part === 'images' ? listed(before, after) : passagesOf(before, after);
  return summarise(part, passages);
}
