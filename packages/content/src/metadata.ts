// What a page tells search engines about itself.

export interface Alternate {
  readonly language: string;
  readonly url: string;
}

export interface Metadata {
  /** What keeps the page out of search engines, if anything does. */
  readonly noindex?: 'meta' | 'header' | 'both';
  readonly canonical?: string;
  readonly description?: string;
  /** Sorted by language. */
  readonly hreflang?: readonly Alternate[];
}

export const METADATA_LABELS = {
  noindex: 'Indexable',
  canonical: 'Canonical',
  description: 'Description',
  hreflang: 'hreflang',
} as const;

export type MetadataField = keyof typeof METADATA_LABELS;

export const METADATA_FIELDS = Object.keys(METADATA_LABELS) as readonly MetadataField[];

const NOINDEX = {
  meta: 'no (robots meta tag)',
  header: 'no (X-Robots-Tag header)',
  both: 'no (robots meta tag and X-Robots-Tag header)',
} as const;

/** Adds what a response's header says to what its body says. */
export function withNoindexHeader(metadata: Metadata | undefined, noindexHeader: boolean | undefined): Metadata {
  return noindexHeader ? { ...metadata, noindex: metadata?.noindex ? 'both' : 'header' } : { ...metadata };
}

/** One field in words. It has no value if the page does not set it, and one for each alternate. */
export function metadataValues(metadata: Metadata | undefined, field: MetadataField): string[] {
  const { noindex, hreflang = [] } = metadata ?? {};
  if (field === 'noindex') return [noindex ? NOINDEX[noindex] : 'yes'];
  if (field === 'hreflang') return hreflang.map(({ language, url }) => `${language} ${url}`);
  const value = metadata?.[field];
  return value ? [value] : [];
}

/** Lines such as `Canonical: https://example.org/`, which is how metadata is compared. */
export function metadataLines(metadata: Metadata | undefined, fields = METADATA_FIELDS): string[] {
  return fields.flatMap((field) => metadataValues(metadata, field).map((text) => `${METADATA_LABELS[field]}: ${text}`));
}
