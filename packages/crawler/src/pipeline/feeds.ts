import { parseHtml, resolveUrl } from '@webtable/content';

interface OpenElement {
  readonly name: string;
  /** What relative URLs in it are resolved against. */
  readonly base: string;
  /** Its text so far, if that is an entry's URL. */
  url?: string;
}

/** The URL of each item of an RSS feed, or of each entry of an Atom feed. */
export function feedEntries(xml: string, url: string): string[] {
  const urls = new Set<string>();
  const open: OpenElement[] = [];
  /** An item's `<guid>` stands in for a link that it lacks. */
  let entry: { link?: string; guid?: string } = {};
  const isEntry = (element: OpenElement | undefined): boolean => element?.name === 'item' || element?.name === 'entry';
  parseHtml(
    xml,
    {
      onopentag(tag, { href, rel = 'alternate', isPermaLink, 'xml:base': ownBase }) {
        const parent = open.at(-1);
        const inherited = parent?.base ?? url;
        const name = tag.replace(/^atom:/, '');
        const element: OpenElement = { name, base: (ownBase && resolveUrl(ownBase, inherited)) || inherited };
        open.push(element);
        if (isEntry(element)) entry = {};
        if (!isEntry(parent)) return;
        if (name === 'link' && rel === 'alternate') element.url = href ?? '';
        if (name === 'guid' && isPermaLink !== 'false') element.url = '';
      },
      ontext(text) {
        const element = open.at(-1);
        if (element?.url !== undefined) element.url += text;
      },
      onclosetag() {
        const element = open.pop();
        const typed = element?.url?.trim();
        if (typed && element?.name === 'link') entry.link ??= resolveUrl(typed, element.base);
        if (typed && element?.name === 'guid') entry.guid ??= resolveUrl(typed, typed);
        const found = isEntry(element) && (entry.link ?? entry.guid);
        if (found) urls.add(found);
      },
    },
    { xmlMode: true },
  );
  return [...urls];
}
