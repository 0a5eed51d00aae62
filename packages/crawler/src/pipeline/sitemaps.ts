import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { decodeText, parseFeed, parseXml, resolveUrl, rootOf } from '@webtable/content';
import { limits } from '../limits.ts';

export interface Sitemap {
  /** Whether its URLs are further sitemaps. */
  readonly isIndex: boolean;
  /** Whether it is RSS or Atom. */
  readonly isFeed?: boolean;
  readonly urls: readonly string[];
}

const gunzip = promisify(zlib.gunzip);

/** The text of each `<loc>` that is directly in an entry. Those of images and videos lie deeper. */
function locations(xml: string): string[] | undefined {
  const found: string[] = [];
  let depth = 0;
  let text: string | undefined;
  const whole = parseXml(xml, {
    onopentag(name) {
      if (++depth === 3 && /^(?:\w+:)?loc$/i.test(name)) text = '';
    },
    ontext(part) {
      if (text !== undefined) text += part;
    },
    onclosetag() {
      if (depth-- === 3 && text) found.push(text);
      text = undefined;
    },
  });
  return whole ? found : undefined;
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
  const feed = parseFeed(text, url);
  if (feed) return { isIndex: false, isFeed: true, urls: feed.items.flatMap(({ link }) => link ?? []) };
  const listed =
    root === 'urlset' || root === 'sitemapindex'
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
