// Scripts may show different pages at one URL, and tell them apart by a route in the fragment: `#/fees` or `#!/fees`.
import { normaliseUrl, rowKey } from './row-keys.ts';

/**
 * The route in a URL's fragment with its `#`, or `''` if it has none. `#/` is the page itself, and so is no route. A second
 * `#` starts an anchor within the route, which is left out.
 *
 * @example
 * routeOf('https://example.org/#/fees?year=2024#top'); // '#/fees?year=2024'
 */
export function routeOf(url: string | URL): string {
  if (typeof url === 'string' && !url.includes('#')) return '';
  const route = /^#!?\/[^#]*/.exec(URL.parse(String(url))?.hash ?? '')?.[0].replace(/\?$/, '') ?? '';
  return /^#!?\/$/.test(route) ? '' : route.replace(/%[\da-f]{2}/gi, (escaped) => escaped.toUpperCase());
}

/** As `normaliseUrl`, but keeps a route. */
export function pageUrl(url: string | URL): string {
  return normaliseUrl(url) + routeOf(url);
}

/**
 * As `rowKey`, but keeps a route. `urlOf` is its inverse.
 *
 * @example
 * pageKey('https://example.org/docs/#/fees'); // 'org.example/docs/#/fees'
 */
export function pageKey(url: string | URL): string {
  return rowKey(url) + routeOf(url);
}
