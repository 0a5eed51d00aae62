import { routeOf } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import type { Reference } from '../links/references.ts';
import type { RouteReader } from '../links/routes.ts';
import { resolveUrl } from '../links/urls.ts';

/** What a reference is for: to be followed, framed, applied as styles, or otherwise made part of the page. */
export type Purpose = 'link' | 'frame' | 'stylesheet' | 'asset';

/** Gives the address in the archive of an absolute, normalised URL. That of a drawn page's link may have a route. */
export type Locate = (url: string, purpose: Purpose) => string;

/** The anchor within a route: `#/guide#install`, or `#/guide?id=install` if the route leaves that parameter out. */
function anchorIn(fragment: string, route: string): string {
  const heading = /[?&]id=/.test(route) ? undefined : /[?&]id=([^&#]+)/.exec(fragment)?.[1];
  return /^#[^#]*(#.*)/s.exec(fragment)?.[1] ?? (heading ? `#${heading}` : '');
}

/** Turns one document's references into addresses in the archive. */
export class Addresses {
  readonly #url: string;
  readonly #route: string;
  readonly #locate: Locate;
  readonly #routes: RouteReader | undefined;
  #base: string;
  #chars = 0;

  /** Without `routes`, every fragment is an anchor. */
  constructor(url: string, locate: Locate, routes?: RouteReader) {
    this.#route = routeOf(url);
    this.#url = url.slice(0, url.length - this.#route.length);
    this.#base = this.#url;
    this.#locate = locate;
    this.#routes = routes;
  }

  /** Does some work under the reference of a `<base>`, if there is one. */
  withBase<T>(reference: string | undefined, work: () => T): T {
    const outer = this.#base;
    if (reference !== undefined) this.#base = resolveUrl(reference, outer) ?? outer;
    const result = work();
    this.#base = outer;
    return result;
  }

  /** Undefined for what can have no place in a replay, such as a `javascript:` link. */
  of(reference: string, purpose: Purpose): string | undefined {
    const text = reference.trim();
    const embedded = purpose === 'asset' || purpose === 'stylesheet';
    if (embedded && /^(?:data:|#)/i.test(text)) return text;
    if ((!text && purpose !== 'link') || this.#chars > limits.addressChars) return undefined;
    const url = resolveUrl(text, this.#base);
    if (!url) return undefined;
    const fragment = text.includes('#') ? text.slice(text.indexOf('#')) : '';
    const route = purpose === 'link' ? this.#routes?.(text) : undefined;
    const anchor = route === undefined ? fragment : anchorIn(fragment, route);
    const isHere = url === this.#url && (route ?? this.#route) === this.#route;
    this.#chars += url.length;
    return (isHere && anchor && purpose !== 'frame' ? '' : this.#locate(url + (route ?? ''), purpose)) + anchor;
  }
}

/** The text with each reference replaced, and the stretches between them passed through `between`. */
export function replaceReferences(
  text: string,
  references: Iterable<Reference>,
  replace: (reference: Reference) => string,
  between: (text: string) => string = (same) => same,
): string {
  let [result, at] = ['', 0];
  for (const reference of references) {
    result += between(text.slice(at, reference.start)) + replace(reference);
    at = reference.end;
  }
  return result + between(text.slice(at));
}
