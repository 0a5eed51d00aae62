import { limits } from '../limits.ts';
import { LinkCollector, type RawLink, tidy } from '../links/link-collector.ts';
import { tokenRemover } from '../links/tokens.ts';
import { urlCleaner } from '../links/urls.ts';
import { type Reading, readPlainText } from '../reading.ts';
import type { Rules } from '../rules.ts';
import { itemLines, linesIn } from './item-lines.ts';
import { parseFeed } from './parse-feed.ts';

/** Only its items count, in any order. Undefined if the text is not RSS or Atom. */
export async function readFeed(url: string, xml: string, rules: Rules): Promise<Reading | undefined> {
  const feed = parseFeed(xml, url);
  if (!feed) return undefined;
  const { isAtom, language } = feed;
  const [clean, withoutTokens] = [urlCleaner(rules), tokenRemover(rules)];
  const cleanUrl = (each: string): string => withoutTokens(clean(each), false);
  const [texts, links]: [string[], RawLink[]] = [[], []];
  for (const item of feed.items) {
    const { title, lines } = await itemLines(item, { isAtom, url, cleanUrl });
    texts.push(lines.join('\n'));
    if (item.link) links.push({ href: item.link, kind: 'a', rel: undefined, text: title });
  }
  const title = feed.title && tidy((await linesIn(feed.title, isAtom, url)).join(' '), limits.titleChars);
  return {
    ...readPlainText(texts.join('\n'), rules),
    title: title || undefined,
    language,
    outlinks: { links: new LinkCollector(url, undefined, 'UTF-8', clean).links(links), resources: [] },
    noticed: readPlainText(texts.sort().join('\n'), rules).noticed,
  };
}
