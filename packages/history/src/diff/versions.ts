import { diffLines, type Edit } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import type { Version } from '../model.ts';
import type { Pages } from '../queries/pages.ts';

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
