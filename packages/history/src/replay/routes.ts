// A browser never sends a fragment, so in the address of a replay a route's "#" is written "%23".
import { routeOf } from '@webtable/engine/web';

/** How many "%23/" in one address are tried as the start of a route. */
const TRIED = 4;

/** A page's URL as it ends the address of its replay: `https://example.org/#/fees?a` is `https://example.org/%23/fees%3Fa`. */
export function escapeRoute(url: string): string {
  const route = routeOf(url);
  if (!route) return url;
  return url.slice(0, url.indexOf('#')) + route.replace(/[^\w/!.~=&:@,+-]/g, encodeURIComponent);
}

/** The URLs with a route that `escapeRoute` may have made this from. */
export function unescapeRoutes(address: string): string[] {
  return Array.from(address.matchAll(/%23!?\//g), ({ index }) => index)
    .slice(-TRIED)
    .map((index) => address.slice(0, index) + address.slice(index).replace(/%[2-7][\da-f]/gi, decodeURIComponent));
}
