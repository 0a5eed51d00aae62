import { NO_OUTLINKS, type Outlinks } from '@webtable/content';
import { diffLines, diffOutlinks, type Edit, type LinkEdit } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { rowKey } from '@webtable/engine/web';
import type { Version } from '../schema/model.ts';
import type { Sites } from '../sites/sites.ts';
import type { Links } from './links.ts';
import type { Pages } from './pages.ts';

export interface VersionPair {
  /** Undefined if the page had no earlier version. */
  readonly from: Version | undefined;
  readonly to: Version;
}

export interface TextDiff extends VersionPair {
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

/** The lines that a diff compares. A page that is gone or redirects has none, whatever its server sent instead. */
export async function visibleLines(
  pages: Pick<Pages, 'read'>,
  url: string,
  version: Version | undefined,
): Promise<readonly string[]> {
  return version && isSuccess(version.status) ? (await pages.read(url, version)).lines : [];
}

export async function diffText(pages: Pages, url: string, times: DiffOptions): Promise<TextDiff> {
  const { from, to } = await chooseVersions(pages, url, times);
  return { from, to, edits: diffLines(await visibleLines(pages, url, from), await visibleLines(pages, url, to)) };
}

/** How the links and resources of two versions differ, apart from tokens and what the site's rules leave out. */
export async function diffLinks(
  { links, pages, sites }: { links: Links; pages: Pages; sites: Sites },
  page: string,
  pair: VersionPair,
): Promise<LinkEdit[]> {
  const rules = await sites.rulesFor(rowKey(page));
  const outlinksOf = async (version: Version | undefined): Promise<Outlinks> => {
    if (!version) return NO_OUTLINKS;
    const selects =
      (rules.ignore?.length || rules.only?.length) && version.kind === 'html' && isSuccess(version.status);
    const watched = selects ? (await pages.read(page, version)).watchedOutlinks : undefined;
    return watched ?? links.outlinks(page, version.time);
  };
  return diffOutlinks(await outlinksOf(pair.from), await outlinksOf(pair.to), rules);
}
