import { type Analysis, metadataLines, withNoindexHeader } from '@webtable/content';
import { isSameText } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { unlessLost } from '../../record/bodies.ts';
import type { PagePart } from '../../schema/feed.ts';
import type { Version } from '../../schema/model.ts';

export interface ChangedPart {
  readonly part: PagePart;
  /** Lines of text, the title, URLs, metadata, or a line with the body's digest. */
  readonly before: readonly string[];
  readonly after: readonly string[];
}

type Read = (version: Version) => Promise<Analysis>;

async function partsOf(read: Read, version: Version): Promise<Record<PagePart, readonly string[]>> {
  const { status, title, size, digest } = version;
  const { lines, watched } = await read(version);
  return {
    text: isSuccess(status) ? lines : [],
    title: title ? [title] : [],
    links: watched?.links ?? [],
    images: watched?.images ?? [],
    metadata: metadataLines(withNoindexHeader(watched?.metadata, version.noindexHeader)),
    bytes: [`${size} bytes, ${digest}`],
  };
}

async function firstDiffering(read: Read, [from, to]: readonly [Version, Version]): Promise<ChangedPart> {
  const [old, now] = [await partsOf(read, from), await partsOf(read, to)];
  const part =
    (['text', 'title', 'links', 'images', 'metadata'] as const).find((each) => !isSameText(old[each], now[each])) ??
    'bytes';
  return { part, before: old[part], after: now[part] };
}

/** The first part that differs between two versions with content, or undefined if a lost body hides it. */
export function changedPart(read: Read, versions: readonly [Version, Version]): Promise<ChangedPart | undefined> {
  return unlessLost(firstDiffering(read, versions));
}
