// Compares two URLs, such as a page on staging and the same page in production.
import { analyse, decodeText, metadataLines, type Rules, withNoindexHeader } from '@webtable/content';
import { isSameText } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { pageKey } from '@webtable/engine/web';
import { noindexHeaderOf } from '../record/noindex-header.ts';
import { requireSource } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import { isAsset, type Version } from '../schema/model.ts';

export interface ComparedPage {
  readonly url: string;
  readonly version: Version;
}

export const COMPARED_PARTS = ['status', 'text', 'title', 'metadata', 'links', 'images', 'bytes'] as const;
export type ComparedPart = (typeof COMPARED_PARTS)[number];

/** One part in which two pages differ, as lines. */
export interface PartDifference {
  readonly part: ComparedPart;
  readonly first: readonly string[];
  readonly second: readonly string[];
}

type Parts = Partial<Record<ComparedPart, readonly string[]>>;

/** Returns a function that shortens the URLs on either page's host to their paths, wherever they stand in a text. */
function hostRemover(urls: readonly string[]): (text: string) => string {
  const hosts = urls.map((url) => new URL(url).host.replace(/^www\./, '').replace(/[^a-z\d]/g, '\\$&'));
  const origin = new RegExp(`(?:https?:)?//(?:www\\.)?(?:${hosts.join('|')})(?:/|(?![\\w:-]|\\.\\w))`, 'g');
  return (text) => text.replace(origin, '/');
}

/** Both pages are read alike, or the rules themselves would make a difference. What either site ignores is ignored. */
function joinRules(first: Rules, second: Rules): Rules {
  const both = (name: Exclude<keyof Rules, 'fields'>): string[] => [...(first[name] ?? []), ...(second[name] ?? [])];
  return {
    ignore: both('ignore'),
    only: both('only'),
    ignoreText: both('ignoreText'),
    dropParams: both('dropParams'),
    keepParams: both('keepParams'),
  };
}

async function partsOf(
  { tables }: Store,
  { url, version }: ComparedPage,
  rules: Rules,
  withoutHosts: (text: string) => string,
): Promise<Parts> {
  const status = [withoutHosts(`${version.status} ${version.location ?? ''}`.trim())];
  if (!isSuccess(version.status)) return { status };
  const key = pageKey(url);
  const source = await requireSource(tables, key, version);
  const { lines, title, watched, fingerprint } = await analyse(source, rules);
  const metadata = withNoindexHeader(watched?.metadata, await noindexHeaderOf(tables, key, version));
  const isCode = version.kind === 'stylesheet' || /script/i.test(version.type);
  const targets = (urls: readonly string[] = []): string[] => [...new Set(urls.map(withoutHosts))].sort();
  return {
    status,
    text: (isCode ? decodeText(source.body, source.type).split(/\r?\n/) : lines).map(withoutHosts),
    title: title ? [withoutHosts(title)] : [],
    metadata: metadataLines(metadata).map(withoutHosts),
    links: targets(watched?.links),
    images: targets(watched?.images),
    bytes: !isCode && (isAsset(version) || (!watched && lines.length === 0)) ? [fingerprint] : [],
  };
}

/** The parts in which two versions differ. A URL on either one's host counts only by its path. */
export async function comparePages(store: Store, first: ComparedPage, second: ComparedPage): Promise<PartDifference[]> {
  const { sites } = store;
  const rules = joinRules(await sites.rulesFor(pageKey(first.url)), await sites.rulesFor(pageKey(second.url)));
  const withoutHosts = hostRemover([first.url, second.url]);
  const one = await partsOf(store, first, rules, withoutHosts);
  const other = await partsOf(store, second, rules, withoutHosts);
  const described = ({ version }: ComparedPage): string[] => [`${version.size} bytes, ${version.digest}`];
  // Where one has no content, the status says all.
  const parts = one.text && other.text ? COMPARED_PARTS : (['status'] as const);
  return parts
    .map((part) => ({ part, first: one[part] ?? [], second: other[part] ?? [] }))
    .filter((each) => !isSameText(each.first, each.second))
    .map((each) => (each.part === 'bytes' ? { ...each, first: described(first), second: described(second) } : each));
}
