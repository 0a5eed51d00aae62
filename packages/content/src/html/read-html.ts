import { fragmentsOf } from '../links/fragments.ts';
import { LinkCollector } from '../links/link-collector.ts';
import { routeReader } from '../links/routes.ts';
import { tokenRemover } from '../links/tokens.ts';
import { urlCleaner } from '../links/urls.ts';
import { metadataLines } from '../metadata.ts';
import { type Reading, readLines, readTitle, type Source } from '../reading.ts';
import { isJsonPath, type Rules } from '../rules.ts';
import { scanPage } from './html-scanner.ts';
import type { PageReading } from './tree-reading.ts';

async function readPage(html: string, rules: Rules): Promise<PageReading> {
  const { ignore = [], only = [], fields = {} } = rules;
  const needsTree = ![...ignore, ...only, ...Object.values(fields)].every(isJsonPath);
  const whole = needsTree ? undefined : scanPage(html);
  // Cheerio takes a while to load, and many crawls never need it.
  return whole ? { whole } : (await import('./tree-reading.ts')).readTree(html, rules);
}

export async function readHtml(
  url: string,
  html: string,
  charset: string,
  rules: Rules,
  role?: Source['role'],
): Promise<Reading> {
  const { whole, selected = whole, hasOnly, isCut, fields, unmatched } = await readPage(html, rules);
  const routes = role === 'drawn' ? routeReader(url, html, whole.links) : undefined;
  const collector = new LinkCollector(url, whole.base, charset, urlCleaner(rules), routes);
  const resources = collector.resources(whole.resources);
  const links = collector.links(whole.links);
  const withoutTokens = tokenRemover(rules);
  const targets = (hrefs: readonly string[], embedded: boolean): string[] =>
    hrefs
      .map((href) => collector.resolve(href))
      .filter((target) => target !== undefined)
      .map((target) => withoutTokens(target, embedded));
  const distinct = (urls: readonly string[]): string[] => [...new Set(urls)].sort();
  const hrefOf = ({ href }: { href: string }): string => href;
  const framed = selected.resources.filter(({ role }) => role !== 'asset');
  const metadata = whole.metadata.finish(url, collector, rules);
  const watched = {
    metadata: selected === whole ? metadata : selected.metadata.finish(url, collector, rules),
    links: distinct([...targets(selected.links.map(hrefOf), false), ...targets(framed.map(hrefOf), true)]),
    images: distinct(targets(selected.images, true)),
  };
  const { lines, text, noticed } = readLines(selected.lines, rules);
  return {
    text,
    title: whole.title || undefined,
    language: whole.language,
    metadata,
    ids: whole.ids,
    lines,
    wholeLines: hasOnly ? whole.lines : undefined,
    outlinks: {
      links,
      resources,
      fragments: fragmentsOf(url, whole, collector),
      nofollow: whole.nofollow || undefined,
    },
    watchedOutlinks:
      selected === whole
        ? undefined
        : () => ({ links: collector.links(selected.links), resources: collector.resources(selected.resources) }),
    watched,
    fields,
    unmatched,
    noticed: [
      readTitle(selected.title, rules),
      ...noticed,
      watched.links.join(' '),
      watched.images.join(' '),
      metadataLines(watched.metadata).join('\n'),
      isCut ? html : '',
    ],
  };
}
