// In a drawn page, a link may lead to a route: a page of its own that is named in the fragment.
import { routeOf } from '@webtable/engine/web';

/** The route of a link, with its `#`. It is `''` for the page without a route, and undefined for an anchor or no fragment. */
export type RouteReader = (href: string) => string | undefined;

/** A route without its `id` parameter, which some routers use to name a heading. */
export function withoutHeading(route: string): string {
  const mark = route.indexOf('?');
  if (mark < 0) return route;
  const others = route
    .slice(mark + 1)
    .split('&')
    .filter((parameter) => !parameter.startsWith('id='));
  return routeIn(`${route.slice(0, mark)}?${others.join('&')}`) as string;
}

function routeIn(href: string): string | undefined {
  const fragment = /^[^#]*(#!?\/.*)/s.exec(href)?.[1];
  return fragment && routeOf(`http://page.invalid/${fragment}`);
}

/**
 * `#/guide?id=install` may be a heading of one page, and `#/item?id=3` a page by itself. A site is taken to mean headings
 * if its page links in that way to an element of its own.
 */
export function routeReader(url: string, html: string, links: readonly { href: string }[]): RouteReader {
  const own = routeOf(url);
  let ids: ReadonlySet<string> | undefined;
  const meansHeadings = links.some(({ href }) => {
    const route = href.includes('id=') ? routeIn(href) : undefined;
    if (!route || route === own || withoutHeading(route) !== own) return false;
    ids ??= new Set(Array.from(html.matchAll(/\sid="([^"]*)"/g), ([, id]) => id as string));
    return ids.has(new URLSearchParams(route.slice(route.indexOf('?'))).get('id') ?? '');
  });
  return (href) => {
    const route = routeIn(href);
    return route && meansHeadings ? withoutHeading(route) : route;
  };
}
