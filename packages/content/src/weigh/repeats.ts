import { type Block, isFrame, LABEL_BYTES, type Outline } from './blocks.ts';
import type { BlockEdit } from './edits.ts';
import { limits } from './limits.ts';

/** The lines of one other page of the site. */
export type SitePage = ReadonlySet<string>;

/** A page that has most of this one's content is a copy, such as a printable one, and says nothing about the site. */
export function withoutCopies(own: Outline, pages: readonly SitePage[]): SitePage[] {
  const content = own.lines.filter(({ region }) => !isFrame(region)).map(({ text }) => text);
  const sizeOf = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length, 0);
  const most = limits.copyShare * sizeOf(content);
  return pages.filter((page) => sizeOf(content.filter((line) => page.has(line))) < most);
}

/** A headline that every page lists is still news on the page that is there to list it. */
export const mayBeRepeated = ({ removed, added }: BlockEdit): boolean =>
  ![...removed, ...added].some(({ text, isLink }) => isLink && Buffer.byteLength(text) > LABEL_BYTES);

/**
 * Whether most pages have an edit's lines, and a line next to them. A crawl may be under way, so above the heading it is
 * enough that they have the lines as they were. Below it, one page may have changed alone, so others must have made the edit.
 */
export function isRepeated({ removed, added, previous, next }: BlockEdit, pages: readonly SitePage[]): boolean {
  const has = (page: SitePage, side: readonly Block[]): boolean =>
    side.length > 0 && side.every(({ text }) => page.has(text));
  const near = pages.filter((page) => [previous, next].some((text) => text !== undefined && page.has(text)));
  const sharing = near.filter((page) => has(page, removed) || has(page, added)).length;
  if (sharing < limits.repeats || sharing <= limits.repeatShare * pages.length) return false;
  const isLeading = [...removed, ...added].every((block) => block.isLeading);
  return isLeading || near.filter((page) => has(page, added)).length >= limits.repeats;
}
