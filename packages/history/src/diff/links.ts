import { NO_OUTLINKS, type Outlinks } from '@webtable/content';
import { diffOutlinks, type LinkEdit } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { rowKey } from '@webtable/engine/web';
import type { History } from '../history.ts';
import type { Version } from '../model.ts';
import type { VersionPair } from './versions.ts';

/** How the links and resources of two versions differ, apart from tokens and what the site's rules leave out. */
export async function diffLinks(
  { links, pages, sites }: History,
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
