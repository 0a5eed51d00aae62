// An item of a feed as text: its title, its link, what else it states, and then what it says.
import { decodeHTMLStrict, escapeAttribute, escapeText } from 'entities';
import { readHtml } from '../html/read-html.ts';
import { tidy } from '../links/link-collector.ts';
import { localName } from '../xml/parse-xml.ts';
import { elementsIn, textIn, type XmlElement } from '../xml/xml-tree.ts';
import { type FeedItem, isAlternateLink } from './parse-feed.ts';

const BODIES = new Set(['description', 'summary', 'content', 'content:encoded']);
const DATES = new Set(['pubDate', 'published', 'issued', 'dc:date']);
/** Identifiers, counters, and times that many servers set whenever they build the feed. */
const BOOKKEEPING =
  /^(?:guid|id|post-id|comments|(?:\w+:)?(?:updated|modified|edited)|(?:slash|thr|wfw):.*|media:community)$/;

/** Markup that is written as XML, as HTML. */
function markupOf(node: XmlElement | string, escaped: (text: string) => string): string {
  if (typeof node === 'string') return escaped(node);
  const name = localName(node.name);
  const attributes = Object.entries(node.attributes).map(([key, value]) => ` ${key}="${escapeAttribute(value)}"`);
  const inner = node.children.map((child) => markupOf(child, escaped)).join('');
  return `<${name}${attributes.join('')}>${inner}${name === 'br' ? '' : `</${name}>`}`;
}

/** RSS does not say what is HTML. By custom a description is, and a title is text that may have HTML's entities. */
export async function linesIn(part: XmlElement, isAtom: boolean, url: string): Promise<readonly string[]> {
  const type = part.attributes.type ?? (!isAtom && BODIES.has(part.name) ? 'html' : 'text');
  if (!type.includes('html')) return [tidy(isAtom ? textIn(part) : decodeHTMLStrict(textIn(part)))];
  const html = part.children.map((child) => markupOf(child, type.includes('xhtml') ? escapeText : String)).join('');
  return /[<&]/.test(html) ? (await readHtml(url, Buffer.from(html), 'UTF-8', {})).lines : [tidy(html)];
}

/** In UTC. One that does not name its zone stays as it is, since it would be read in that of this machine. */
function dateOf(text: string): string {
  const time = /\d\d:\d\d.*(?:Z|UTC?|GMT|[ECMP][SD]T|[+-]\d\d:?\d\d)$/.test(text.slice(0, 64))
    ? Date.parse(text)
    : Number.NaN;
  return Number.isNaN(time) ? text : new Date(time).toISOString().replace('.000', '');
}

/** Any other element, such as an author, an enclosure or a shop's price, as `name: value`. */
function factsIn(part: XmlElement, cleanUrl: (url: string) => string, parent = ''): string[] {
  if (BOOKKEEPING.test(part.name) || part.attributes.rel === 'replies') return [];
  const text = tidy(part.children.filter((child) => typeof child === 'string').join(' '));
  if (DATES.has(part.name)) return [`published: ${dateOf(text)}`];
  const name = `${parent}${localName(part.name)}`;
  const cleaned = (value: string): string => (/^https?:\/\/\S+$/.test(value) ? cleanUrl(value) : value);
  const attributes = Object.entries(part.attributes)
    .filter(([key]) => !key.startsWith('xml'))
    .map(([key, value]) => `${key}=${cleaned(value)}`);
  const value = tidy([cleaned(text), ...attributes.sort()].join(' '));
  const inner = elementsIn(part).flatMap((child) => factsIn(child, cleanUrl, `${localName(part.name).slice(0, 40)} `));
  return value ? [`${name}: ${value}`, ...inner] : inner;
}

export async function itemLines(
  { link, parts }: FeedItem,
  { isAtom, url, cleanUrl }: { isAtom: boolean; url: string; cleanUrl: (url: string) => string },
): Promise<{ title: string; lines: string[] }> {
  const [titles, facts, bodies]: [string[], string[][], string[]] = [[], [], []];
  for (const part of parts) {
    if (part.name === 'title') titles.push((await linesIn(part, isAtom, url)).join(' '));
    else if (BODIES.has(part.name) && !part.attributes.src) bodies.push((await linesIn(part, isAtom, url)).join('\n'));
    else if (!(link && isAlternateLink(part))) facts.push(factsIn(part, cleanUrl));
  }
  const title = titles[0] ?? '';
  const lines = [title, link ? cleanUrl(link) : '', ...new Set(facts.flat().sort()), ...new Set(bodies)];
  return { title, lines: lines.filter(Boolean) };
}
