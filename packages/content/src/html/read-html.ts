import { comparableLines } from '../diff/spacing.ts';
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

async function readPage(html: Buffer, rules: Rules): Promise<PageReading> {
  const { ignore = [], only = [], fields = {} } = rules;
  const needsTree = ![...ignore, ...only, ...Object.values(fields)].every(isJsonPath);
  const whole = needsTree ? undefined : scanPage(html);
  // Cheerio takes a while to load, and many crawls never need it.
  return whole ? { whole } : (await import('./tree-reading.ts')).readTree(html.toString(), rules);
}

/** `html` is valid UTF-8, whatever `charset` the page was served in. */
export async function readHtml(
  url: string,
  html: Buffer,
  charset: string,
  rules: Rules,
  role?: Source['role'],
): Promise<Reading> {
  const { whole, selected = whole, hasOnly, isCut, fields, unmatched } = await readPage(html, rules);
  const routes = role === 'drawn' ? routeReader(url, html.toString(), whole.links) : undefined;
  const collector = new LinkCollector(url, whole.base, charset, urlCleaner(rules), routes);
  const resources = collector.resources(whole.resources);
  const linked = collector.targets(whole.links);
  const links = collector.links(whole.links, linked);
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
  const selectedLinks =
    selected === whole ? links.map(({ to }) => withoutTokens(to, false)) : targets(selected.links.map(hrefOf), false);
  const watched = {
    metadata: selected === whole ? metadata : selected.metadata.finish(url, collector, rules),
    links: distinct([...selectedLinks, ...targets(framed.map(hrefOf), true)]),
    images: distinct(targets(selected.images, true)),
  };
  const kept = rules.ignoreText?.length ? readLines(selected.lines, rules) : undefined;
  const text = kept?.text ?? selected.written;
  return {
    text,
    title: whole.title || undefined,
    language: whole.language,
    metadata,
    ids: whole.ids,
    get lines() {
      return kept?.lines ?? selected.lines;
    },
    wholeLines: hasOnly ? whole.lines : undefined,
    outlinks: {
      links,
      resources,
      fragments: fragmentsOf(url, whole, linked, collector),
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
      () => comparableLines(text),
      watched.links.join(' '),
      watched.images.join(' '),
      metadataLines(watched.metadata).join('\n'),
      isCut ? html : '',
    ],
  };
}
