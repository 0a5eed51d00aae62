// Weighs the changes in what a page tells search engines. They are major when they decide whether it can be found.
import { isSameSite } from '../links/urls.ts';
import { METADATA_FIELDS, type Metadata, type MetadataField, metadataLines } from '../metadata.ts';
import type { Block, Outline } from './blocks.ts';
import type { BlockEdit } from './edits.ts';
import { MAJOR, MINOR } from './reasons.ts';
import type { Weighed } from './weight.ts';

const minor = (reason: string): Weighed => ({ weight: 'minor', reason });
const major = (reason: string): Weighed => ({ weight: 'major', reason });

const pathOf = (url: string): string => new URL(url).pathname.replace(/\/(?:index\.\w+)?$/, '');

function weighCanonical(page: string, old = page, now = page): Weighed {
  if (old === now) return minor(MINOR.canonical);
  if (!isSameSite(now, page) && !isSameSite(now, old)) return major(MAJOR.canonicalLeaves);
  if (!isSameSite(old, page) && isSameSite(now, page)) return major(MAJOR.canonicalReturns);
  return pathOf(old) === pathOf(page) && pathOf(now) !== pathOf(page)
    ? major(MAJOR.canonicalOther)
    : minor(MINOR.canonical);
}

function weighField(field: MetadataField, old: Metadata, now: Metadata, page: string | undefined): Weighed {
  if (field === 'canonical' && page) return weighCanonical(page, old.canonical, now.canonical);
  if (field !== 'noindex') return minor(MINOR[field]);
  return old.noindex && now.noindex ? minor(MINOR.noindex) : major(now.noindex ? MAJOR.noindex : MAJOR.indexable);
}

/** One edit for each field that differs. */
export function* metadataEdits({ metadata: old }: Outline, after: Outline): Generator<readonly [BlockEdit, Weighed]> {
  const { metadata: now, url } = after;
  if (!old || !now) return;
  const onlyIn = (own: string[], other: string[]): Block[] =>
    own.filter((text) => !other.includes(text)).map((text) => ({ text, region: 'content' }));
  for (const field of METADATA_FIELDS) {
    const [was, is] = [metadataLines(old, [field]), metadataLines(now, [field])];
    const [removed, added] = [onlyIn(was, is), onlyIn(is, was)];
    if (removed.length + added.length > 0)
      yield [{ part: 'metadata', removed, added }, weighField(field, old, now, url)];
  }
}
