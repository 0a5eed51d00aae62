import { domainRanges, rowKey } from '@webtable/engine/web';
import type { Area } from '@webtable/history';
import { getDomain } from 'tldts';
import type { Scope } from './settings.ts';

/** The name that its owner registered, so `a.github.io` and `b.github.io` differ. An address is its own. */
export function domainOf(hostname: string): string {
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

/** The rows that a seed's scope holds. Under `any` they are those that it owns, and the crawl goes beyond them. */
export function areasOf(seed: string, scope: Scope = 'prefix'): Area[] {
  const { hostname, host, pathname } = new URL(seed);
  if (scope === 'page') return [{ from: rowKey(seed), to: rowKey(seed) }];
  if (scope === 'domain') return domainRanges(domainOf(hostname));
  const folder = scope === 'prefix' ? pathname.slice(0, pathname.lastIndexOf('/') + 1) : '/';
  return ['https', 'http'].map((scheme) => ({ prefix: rowKey(`${scheme}://${host}${folder}`) }));
}

/** Those of `more` that are not among `areas`. */
export function newAreas(areas: readonly Area[], more: readonly Area[]): Area[] {
  const known = new Set(areas.map((area) => JSON.stringify(area)));
  return more.filter((area) => !known.has(JSON.stringify(area)));
}

/** Whether a link's name says that it leads to a document, which is fetched wherever it is hosted. */
export function isDocument(url: string): boolean {
  const query = url.indexOf('?');
  return /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|tsv|epub)$/i.test(query < 0 ? url : url.slice(0, query));
}
