// What RSS 1.0, RSS 2.0 and Atom have in common.
import { resolveUrl } from '../links/urls.ts';
import { localName } from '../xml/parse-xml.ts';
import { startsLikeFeed } from '../xml/root.ts';
import { elementsIn, textIn, type XmlElement, xmlTree } from '../xml/xml-tree.ts';

export interface FeedItem {
  readonly link: string | undefined;
  /** What it holds. Atom's own elements have no prefix here. */
  readonly parts: readonly XmlElement[];
}

export interface Feed {
  readonly isAtom: boolean;
  readonly title: XmlElement | undefined;
  readonly language: string | undefined;
  readonly items: readonly FeedItem[];
}

const baseOf = ({ attributes }: XmlElement, inherited: string): string =>
  (attributes['xml:base'] && resolveUrl(attributes['xml:base'], inherited)) || inherited;

export const isAlternateLink = ({ name, attributes: { rel = 'alternate' } }: XmlElement): boolean =>
  name === 'link' && rel === 'alternate';

/** A `<guid>` or an `rdf:about` stands in for a link that an item lacks. */
function linkOf(item: XmlElement, parts: readonly XmlElement[], base: string): string | undefined {
  const links = parts.filter(isAlternateLink);
  const isPage = ({ attributes: { type = 'html' } }: XmlElement): boolean => type.includes('html');
  for (const link of [...links.filter(isPage), ...links]) {
    const typed = (link.attributes.href ?? textIn(link)).trim();
    const url = typed && resolveUrl(typed, baseOf(link, base));
    if (url) return url;
  }
  const guid = parts.find(({ name, attributes }) => name === 'guid' && attributes.isPermaLink !== 'false');
  const id = (guid ? textIn(guid) : item.attributes['rdf:about'])?.trim();
  return id && /^https?:/i.test(id) ? resolveUrl(id, base) : undefined;
}

/** Undefined if the text is not a feed. */
export function parseFeed(xml: string, url: string): Feed | undefined {
  const root = startsLikeFeed(xml) ? xmlTree(xml) : undefined;
  if (!root) return undefined;
  const isAtom = localName(root.name) === 'feed';
  const prefix = isAtom && root.name !== 'feed' ? root.name.slice(0, -'feed'.length) : 'atom:';
  const partsOf = (element: XmlElement): XmlElement[] =>
    elementsIn(element).map((part) => (part.name.startsWith(prefix) ? { ...part, name: localName(part.name) } : part));
  const top = partsOf(root);
  const channel = top.find(({ name }) => name === 'channel');
  const about = channel ? partsOf(channel) : top;
  const base = baseOf(channel ?? { ...root, attributes: {} }, baseOf(root, url));
  const items = (channel ? [...about, ...top] : top)
    .filter(({ name }) => name === (isAtom ? 'entry' : 'item'))
    .map((item) => {
      const parts = partsOf(item);
      return { parts, link: linkOf(item, parts, baseOf(item, base)) };
    });
  // Other kinds of XML have the same roots, and would seem to be feeds that never change.
  const isKnown = /\/(?:2005\/Atom|rss\/1\.0\/)$/.test(root.attributes.xmlns ?? '') || (root.name === 'rss' && channel);
  if (items.length === 0 && !isKnown) return undefined;
  const language = about.find(({ name }) => localName(name) === 'language');
  return {
    isAtom,
    title: about.find(({ name }) => name === 'title'),
    language: (language ? textIn(language) : root.attributes['xml:lang'])?.trim().slice(0, 35) || undefined,
    items,
  };
}
