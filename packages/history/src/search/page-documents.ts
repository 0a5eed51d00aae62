// The documents that a page should have. Each has a name, which stays the same for as long as its words and start do.

import { isSuccess } from '@webtable/content/http';
import { limits } from '../limits.ts';
import { isAsset, type Version } from '../model.ts';
import type { Tables } from '../tables.ts';
import { overlaps, type Span, unite } from './spans.ts';

export interface OwnText extends Span {
  readonly name: string;
  readonly version: Version;
}

export interface AnchorText extends Span {
  readonly name: string;
  readonly text: string;
  readonly links: number;
}

/** The fingerprint in the name of a page's own text. */
export const fingerprintIn = (name: string): string => name.split(' ', 2)[1] as string;

/** The words in the name of an anchor. */
export const anchorTextIn = (name: string): string => name.slice(name.indexOf(' ') + 1);

/** Oldest first. Versions in a row that read the same are one document, and a page that is gone or has moved has none. */
export async function ownTexts({ pages }: Tables, key: string): Promise<OwnText[]> {
  const texts: (OwnText & { until: number })[] = [];
  for await (const { timestamp: time, value } of pages.versions(key, 'version', '', { reverse: true })) {
    const open = texts.at(-1)?.until === Infinity ? texts.at(-1) : undefined;
    const { fingerprint, title = '' } = value;
    const readable = isSuccess(value.status) && !isAsset(value);
    if (readable && open?.version.fingerprint === fingerprint && open.version.title === value.title) continue;
    if (open) open.until = time;
    if (readable)
      texts.push({ name: `${time} ${fingerprint} ${title}`, from: time, until: Infinity, version: { ...value, time } });
  }
  return texts;
}

/** Each text of the links to a page, for each span in which some link had it and the page had content. */
export async function anchorTexts({ pages }: Tables, key: string, lives: readonly Span[]): Promise<AnchorText[]> {
  const spans = new Map<string, Span[]>();
  let [source, until] = ['', Infinity];
  for await (const { qualifier, timestamp: from, value } of pages.columns(key, 'anchor', { versions: 'all' })) {
    if (qualifier !== source) [source, until] = [qualifier, Infinity];
    for (const text of value?.texts ?? []) {
      const known = spans.get(text);
      if (known) known.push({ from, until });
      else if (spans.size < limits.anchorTextsRead) spans.set(text, [{ from, until }]);
    }
    until = from;
  }
  return [...spans]
    .flatMap(([text, all]) =>
      unite(all)
        .flatMap((span) => overlaps(span, lives))
        .map(({ from, until, count }) => ({ name: `${from} ${text}`, from, until, text, links: count })),
    )
    .sort((a, b) => b.links - a.links || b.from - a.from)
    .slice(0, limits.anchorTextsIndexed);
}
