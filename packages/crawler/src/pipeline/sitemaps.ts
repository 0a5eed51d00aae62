import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { decodeText, parseHtml, resolveUrl } from '@webtable/content';
import { limits } from '../limits.ts';
import { feedEntries } from './feeds.ts';

export interface Sitemap {
  /** Whether its URLs are further sitemaps. */
  readonly isIndex: boolean;
  /** Whether it is RSS or Atom. */
  readonly isFeed?: boolean;
  readonly urls: readonly string[];
}

const gunzip = promisify(zlib.gunzip);
const ROOT =
  /^(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->|<!doctype[^>]*>)*<(?:\w+:)?(urlset|sitemapindex|rss|feed|rdf)[\s>/]/i;

const FEED_ROOTS = new Set(['rss', 'feed', 'rdf']);

const rootOf = (xml: string): string => ROOT.exec(xml.slice(0, 2048))?.[1]?.toLowerCase() ?? '';

/** The text of each `<loc>` that is directly in an entry. Those of images and videos lie deeper. */
function locations(xml: string): string[] {
  const found: string[] = [];
  let depth = 0;
  let text: string | undefined;
  parseHtml(
    xml,
    {
      onopentagname(name) {
        if (++depth === 3 && /^(?:\w+:)?loc$/i.test(name)) text = '';
      },
      ontext(part) {
        if (text !== undefined) text += part;
      },
      onclosetag() {
        if (depth-- === 3 && text) found.push(text);
        text = undefined;
      },
    },
    { xmlMode: true },
  );
  return found;
}

/**
 * Reads a body as a sitemap, or gives undefined if it is not one. XML is known by its root. Gzip and plain lists are
 * tried only if it is `expected` to be one, or its name says so.
 */
export async function readSitemap(url: string, body: Buffer, expected: boolean): Promise<Sitemap | undefined> {
  const likely = expected || /sitemap[^/]*$/i.test(url);
  const zipped = likely && body[0] === 0x1f && body[1] === 0x8b;
  const bytes = zipped
    ? await gunzip(body, { maxOutputLength: limits.sitemapBytes, finishFlush: zlib.constants.Z_SYNC_FLUSH }).catch(
        () => undefined,
      )
    : body;
  if (!bytes || bytes.length > limits.sitemapBytes) return undefined;
  if (!likely && !/urlset|sitemapindex/i.test(bytes.toString('latin1', 0, 2048))) return undefined;
  const text = decodeText(bytes);
  const root = rootOf(text);
  if (FEED_ROOTS.has(root)) return { isIndex: false, isFeed: true, urls: feedEntries(text, url) };
  const listed = root
    ? locations(text)
    : likely && /^\s*https?:\/\/\S+\s*(?:\n|\r|$)/i.test(text)
      ? (text.match(/^[ \t]*https?:\/\/.+/gim) ?? [])
      : undefined;
  return (
    listed && {
      isIndex: root === 'sitemapindex',
      urls: listed.flatMap((each) => resolveUrl(each.trim(), url) ?? []),
    }
  );
}

/** The pages that a body lists, if it is RSS or Atom. */
export function readFeed(url: string, body: Buffer, contentType: string): string[] | undefined {
  const text = decodeText(body.subarray(0, limits.sitemapBytes), contentType);
  return FEED_ROOTS.has(rootOf(text)) ? feedEntries(text, url) : undefined;
}
