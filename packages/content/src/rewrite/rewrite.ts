import { charsetOf, decodeText, encodeQuery } from '../http/charsets.ts';
import { essence } from '../http/content-kind.ts';
import { limits } from '../limits.ts';
import { type RouteReader, routeReader } from '../links/routes.ts';
import { Addresses, type Locate, type Purpose } from './addresses.ts';
import { rewriteCss } from './rewrite-css.ts';
import { rewriteHtml } from './rewrite-html.ts';

interface Served {
  readonly url: string;
  /** The `Content-Type` as served. */
  readonly type: string;
  readonly body: Buffer;
  /** In a page that a browser drew, links may lead to routes. */
  readonly role?: 'drawn' | 'loaded';
}

/** Spells each query as analysis does, so that it finds what the crawler stored. */
class EncodedAddresses extends Addresses {
  readonly #charset: string;

  constructor({ url, type, body }: Served, locate: Locate, routes?: RouteReader) {
    super(url, locate, routes);
    this.#charset = charsetOf(body, type);
  }

  override of(reference: string, purpose: Purpose): string | undefined {
    return super.of(encodeQuery(reference, this.#charset), purpose);
  }
}

/** A drawn page is written by a browser, so its attributes are all spelled one way. */
function routesOf(url: string, drawn: string): RouteReader {
  const links = Array.from(drawn.matchAll(/ href="([^"]*)"/g), ([, href = '']) => ({
    href: href.replaceAll('&amp;', '&'),
  }));
  return routeReader(url, drawn, links);
}

/** As much of a body as a replay shows. */
export function replayedText({ type, body }: Served): string {
  return decodeText(body.subarray(0, limits.rewrittenBytes), type);
}

/**
 * A page as HTML to be served in UTF-8, with no script, and with every reference replaced by what `locate` gives.
 *
 * @example
 * rewritePage({ url, type, body }, (target) => `/web/2024/${target}`);
 */
export function rewritePage(page: Served, locate: Locate): string {
  const xhtml = essence(page.type) === 'application/xhtml+xml';
  const text = replayedText(page);
  const routes = page.role === 'drawn' ? routesOf(page.url, text) : undefined;
  const html = rewriteHtml(text, new EncodedAddresses(page, locate, routes), { xhtml });
  // XHTML is never shown in quirks mode.
  return xhtml ? `<!doctype html>${html}` : html;
}

/** Likewise, for a stylesheet. */
export function rewriteStylesheet(sheet: Served, locate: Locate): string {
  return rewriteCss(replayedText(sheet), new EncodedAddresses(sheet, locate));
}
