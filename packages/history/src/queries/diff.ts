import {
  METADATA_FIELDS,
  type Metadata,
  type MetadataField,
  metadataValues,
  NO_OUTLINKS,
  type Outlinks,
} from '@webtable/content';
import { diffLines, diffOutlinks, type Edit, type LinkEdit } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { pageKey } from '@webtable/engine/web';
import type { Version } from '../schema/model.ts';
import type { Sites } from '../sites/sites.ts';
import type { ComparedPage } from './compare.ts';
import type { Links } from './links.ts';
import type { Pages } from './pages.ts';
import { describeTarget, type RedirectTarget, targetOf } from './redirect-target.ts';

export { describeTarget, type RedirectTarget };

export interface VersionPair {
  /** Undefined if the page had no earlier version. */
  readonly from: Version | undefined;
  readonly to: Version;
}

/** For a version that is a redirect, the page whose text is compared in its place. */
export interface RedirectTargets {
  readonly fromTarget?: RedirectTarget;
  readonly toTarget?: RedirectTarget;
}

export interface TextDiff extends VersionPair, RedirectTargets {
  readonly edits: Edit[];
}

export interface DiffOptions {
  readonly from?: number;
  readonly to?: number;
}

/** The versions in force at two times. Without `from`, they are the two sides of the last change up to `to`. */
export async function chooseVersions(pages: Pages, url: string, times: DiffOptions): Promise<VersionPair> {
  const newest = await pages.requireVersion(url, times.to);
  if (times.from !== undefined) return { from: await pages.version(url, times.from), to: newest };
  let to = newest;
  for await (const version of pages.versions(url, { at: newest.time })) {
    if (!version.change) continue;
    if (version.change !== 'new') to = version;
    break;
  }
  return { from: await pages.version(url, to.time - 1), to };
}

/** Like for like, where a page starts or stops being drawn. */
async function comparablePair(pages: Pages, url: string, pair: VersionPair): Promise<VersionPair> {
  if (!pair.from) return pair;
  const [from, to] = await pages.comparable(url, pair.from, pair.to);
  return { from, to };
}

/** A version's own lines. A page that is gone or redirects has none, whatever its server sent instead. */
export async function visibleLines(
  pages: Pick<Pages, 'read'>,
  url: string,
  version: Version | undefined,
): Promise<readonly string[]> {
  return version && isSuccess(version.status) ? (await pages.read(url, version)).lines : [];
}

/**
 * The lines that a diff compares. A redirect has those of its target, as of the last visit up to its time in `times`, or
 * else of its first. If the target of the later version has no text, there is nothing to compare, and both sides are empty.
 */
export async function comparedLines(
  pages: Pages,
  url: string,
  pair: VersionPair,
  times: DiffOptions = {},
): Promise<RedirectTargets & { before: readonly string[]; after: readonly string[] }> {
  const { from, to } = await comparablePair(pages, url, pair);
  const fromTarget = from && (await targetOf(pages, url, from, times.from ?? to.time - 1));
  const toTarget = await targetOf(pages, url, to, times.to ?? to.time);
  const targets = { ...(fromTarget && { fromTarget }), ...(toTarget && { toTarget }) };
  if (describeTarget(toTarget)) return { before: [], after: [], ...targets };
  return {
    before: await visibleLines(pages, fromTarget?.url ?? url, fromTarget ? fromTarget.version : from),
    after: await visibleLines(pages, toTarget?.url ?? url, toTarget ? toTarget.version : to),
    ...targets,
  };
}

export async function diffText(pages: Pages, url: string, times: DiffOptions): Promise<TextDiff> {
  const { from, to } = await chooseVersions(pages, url, times);
  // Without `from`, the diff is of the move itself, and not of what the target has become since.
  const until = times.from === undefined ? {} : { from: times.from, to: times.to ?? Number.MAX_SAFE_INTEGER };
  const { before, after, ...targets } = await comparedLines(pages, url, { from, to }, until);
  return { from, to, edits: diffLines(before, after), ...targets };
}

/** How the links and resources of two versions differ, apart from tokens and what the site's rules leave out. */
export async function diffLinks(
  { links, pages, sites }: { links: Links; pages: Pages; sites: Sites },
  page: string,
  pair: VersionPair,
): Promise<LinkEdit[]> {
  const rules = await sites.rulesFor(pageKey(page));
  const outlinksOf = async (version: Version | undefined): Promise<Outlinks> => {
    if (!version) return NO_OUTLINKS;
    const selects =
      (rules.ignore?.length || rules.only?.length) && version.kind === 'html' && isSuccess(version.status);
    const isStored = version === pair.from || version === pair.to;
    const read = selects || !isStored ? await pages.read(page, version) : undefined;
    return read?.watchedOutlinks ?? (isStored ? undefined : read?.outlinks) ?? links.outlinks(page, version.time);
  };
  const { from, to } = await comparablePair(pages, page, pair);
  return diffOutlinks(await outlinksOf(from), await outlinksOf(to), rules);
}

export interface MetadataEdit {
  readonly field: MetadataField;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

/** The fields of metadata in which two versions differ. There are none unless both have content. */
export async function diffMetadata(
  history: { metadata(url: string, version: Version): Promise<Metadata | undefined> },
  url: string,
  { from, to }: VersionPair,
): Promise<MetadataEdit[]> {
  const [old, now] = [from && (await history.metadata(url, from)), await history.metadata(url, to)];
  if (!old || !now) return [];
  return METADATA_FIELDS.map((field) => ({
    field,
    before: metadataValues(old, field),
    after: metadataValues(now, field),
  })).filter(({ before, after }) => before.join('\n') !== after.join('\n'));
}

/** A URL's version at a time or, if that is a redirect, the page that it leads to. */
export async function pageToCompare(pages: Pages, url: string, at?: number): Promise<ComparedPage> {
  const version = await pages.requireVersion(url, at);
  const target = await targetOf(pages, url, version, at ?? Number.MAX_SAFE_INTEGER);
  return target?.version && !target.version.location ? { url: target.url, version: target.version } : { url, version };
}
