import { hasDirective, SEARCH_ENGINES } from '../http/robots-tags.ts';
import { textRemover } from '../ignored-text.ts';
import { limits } from '../limits.ts';
import { type LinkCollector, tidy } from '../links/link-collector.ts';
import { tokenRemover } from '../links/tokens.ts';
import type { Alternate, Metadata } from '../metadata.ts';
import type { Rules } from '../rules.ts';
import type { Attributes } from './elements.ts';

/** Gathers a page's metadata from its `<meta>` and `<link>` elements. */
export class MetadataReader {
  noindex = false;
  description: string | undefined;
  canonicals: string[] = [];
  readonly alternates: { language: string; href: string }[] = [];

  meta({ name, content }: Attributes): void {
    if (!name || !content) return;
    const lower = name.trim().toLowerCase();
    if (lower === 'description') this.description ??= tidy(content, limits.descriptionChars);
    else if (lower === 'robots' || SEARCH_ENGINES.includes(lower)) this.noindex ||= hasDirective(content, 'noindex');
  }

  link({ rel = '', href, hreflang }: Attributes): void {
    if (href === undefined) return;
    if (/(?:^|\s)canonical(?:\s|$)/i.test(rel)) this.canonicals.push(href);
    else if (hreflang && /(?:^|\s)alternate(?:\s|$)/i.test(rel) && this.alternates.length < limits.alternatesPerPage)
      this.alternates.push({ language: tidy(hreflang, 35).toLowerCase(), href });
  }

  /** Takes another reading's word on whether the page is indexed, and under which URL. */
  takeIndexing({ noindex, canonicals }: MetadataReader): void {
    this.noindex = noindex;
    this.canonicals = canonicals;
  }

  /** Undefined if the page sets nothing. Of several canonicals, one that names another page matters most. */
  finish(page: string, collector: LinkCollector, rules: Rules): Metadata | undefined {
    const { noindex, description, canonicals, alternates } = this;
    if (!noindex && !description && canonicals.length + alternates.length === 0) return undefined;
    const withoutTokens = tokenRemover(rules);
    const resolve = (href: string): string[] => {
      const url = collector.absolute(href);
      return url ? [withoutTokens(url, false)] : [];
    };
    const named = canonicals.flatMap(resolve);
    const hreflang = alternates
      .flatMap(({ language, href }) => resolve(href).map((url): Alternate => ({ language, url })))
      .sort((a, b) => (`${a.language} ${a.url}` < `${b.language} ${b.url}` ? -1 : 1));
    return {
      noindex: noindex ? 'meta' : undefined,
      canonical: named.find((url) => url !== page) ?? named[0],
      description: (description && textRemover(rules)(description)) || undefined,
      hreflang: hreflang.length > 0 ? hreflang : undefined,
    };
  }
}
